"""The panels on either side of the plots."""
