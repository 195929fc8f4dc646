"""Results as numbers, sentences and tables, shared by the window and the command line."""
