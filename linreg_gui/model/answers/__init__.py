"""The questions that people bring to a fitted model, answered from its predictions."""
