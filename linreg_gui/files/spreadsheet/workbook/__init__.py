"""Workbooks, as sheets of cells.

One library reads the values. It does not give formats, merges or hidden rows, so a small reader for each kind
of file gathers those as `Markup`, and `as_shown` applies them to the finished table a column at a time.
"""
