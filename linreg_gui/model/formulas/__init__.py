"""What a model is, apart from its data."""
