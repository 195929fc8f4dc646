"""The report: `content` says what is in it, as `blocks`, and `web` and `word` write those out."""
