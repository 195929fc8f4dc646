"""Predictions in words and tables."""
