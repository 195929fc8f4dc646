"""The results panel: effects, sentences, checks and tables."""
