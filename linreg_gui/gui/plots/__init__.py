"""The plots, and the canvas and point layer that they share."""
