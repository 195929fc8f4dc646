"""The two exceptions that are part of normal use."""


class Refusal(ValueError):
    """Input that cannot be used. The message names the cause in the user's words and is shown as it is."""

    def __init__(self, message: str, *, code: str = "refused", column: str | None = None) -> None:
        super().__init__(message)
        # Set only where a caller acts on the kind of refusal, or on the doubtful column that caused it.
        self.code = code
        self.column = column


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""
