"""What a fitted model says of other cases."""
