"""Progress for work that has several stages."""

from .progress import Progress


def stage(progress: Progress, done: int, total: int, size: int = 1) -> Progress:
    """The callback for the next `size` of `total` equal parts, after `done` of them."""
    return lambda share: progress((done + share * size) / total)
