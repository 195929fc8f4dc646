"""CSV and other text files, as sheets of cells."""
