"""What each plot shows, ready to draw."""
