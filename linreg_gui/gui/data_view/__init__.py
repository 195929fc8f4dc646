"""The Data tab: the table, to read, sort and edit."""
