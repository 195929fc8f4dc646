"""The model panel: the target, the features and the options."""
