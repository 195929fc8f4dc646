"""The design matrix: how terms become columns, and passes over its rows."""
