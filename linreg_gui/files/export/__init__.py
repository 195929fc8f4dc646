"""Tables and models written out for other programs."""
