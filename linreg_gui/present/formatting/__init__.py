"""Numbers, quantities, axes and rows as people read them."""
