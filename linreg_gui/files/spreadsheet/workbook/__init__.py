"""Workbooks, as sheets of cells.

A library reads the values. A small reader for each kind of file gathers the formats, merges and hidden rows
as `Markup`, and `as_shown` applies them to the finished table a column at a time.
"""
