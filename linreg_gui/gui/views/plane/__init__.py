"""The 3D plane tab."""
