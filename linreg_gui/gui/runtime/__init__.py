"""What the process needs before there is a window."""
