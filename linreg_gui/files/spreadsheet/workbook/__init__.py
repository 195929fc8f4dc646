"""Workbooks, as sheets of cells."""
