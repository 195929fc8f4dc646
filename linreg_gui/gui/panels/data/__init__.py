"""The data panel: what is open."""
