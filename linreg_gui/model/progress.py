"""How long work reports on itself without knowing who listens."""

from collections.abc import Callable

# Takes the share done, from 0 to 1. It raises Cancelled once the answer is no longer wanted.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress callback for work that nobody watches."""
