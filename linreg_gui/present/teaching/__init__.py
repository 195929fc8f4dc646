"""What the classroom says: the working of a fit by hand, its usual table, and answer keys."""
