"""Files in and out: spreadsheets, projects and exported tables."""
