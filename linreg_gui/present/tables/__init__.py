"""A fit as tables, and what each figure in them means."""
