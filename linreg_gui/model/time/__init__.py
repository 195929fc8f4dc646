"""Time in a table: which column it is, and its periods."""
