"""What every panel and plot shares: the document, its history and its latest result."""
