"""Recipes: the steps that shape a table before it is modelled, such as a computed column or a roll-up."""
