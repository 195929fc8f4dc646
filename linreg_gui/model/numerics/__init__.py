"""Arithmetic and distributions that know nothing of tables."""
