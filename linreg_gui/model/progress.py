"""How long work reports on itself without knowing who listens."""

from collections.abc import Callable

# Takes the share done, from 0 to 1. It raises Cancelled once the answer is no longer wanted.
Progress = Callable[[float], None]


def unwatched(share: float) -> None:
    """The progress callback for work that nobody watches."""


def stage(progress: Progress, done: int, total: int, size: int = 1) -> Progress:
    """The callback for the next `size` of `total` equal parts, after `done` of them."""
    return lambda share: progress((done + share * size) / total)
