"""Linear regression on numpy and the standard library alone."""
