"""Generated data, and the numbers behind the classroom pictures."""
