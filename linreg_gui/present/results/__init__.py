"""A fit as an equation, tables and sentences."""
