"""Another file met with the open model: new cases, new data, or the same file again."""
