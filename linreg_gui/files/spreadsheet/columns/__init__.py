"""What the cells of a column mean: numbers, dates or labels."""
