"""Models against each other, and other estimators."""
