"""Where the table lies in a sheet, and which of its rows are cases."""
