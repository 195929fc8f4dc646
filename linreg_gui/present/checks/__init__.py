"""The checks as verdicts, with their remedies."""
