"""A fit as an equation and sentences."""
