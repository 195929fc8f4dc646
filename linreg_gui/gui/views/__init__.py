"""The Fit, Residuals and 3D plane tabs."""
