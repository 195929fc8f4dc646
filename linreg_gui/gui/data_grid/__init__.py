"""The table of cells that the Data view and the import settings both show."""
