"""Things to do in the Fit view. Each is driven by view settings and the Document, and by nothing else."""

from __future__ import annotations

from .base import Activity
from .degree import Degree
from .guess import Guess
from .loss import LossSurface
from .move import Move
from .sampling import Sampling
from .squares import Squares

BY_KEY: dict[str, type[Activity]] = {
    "move": Move,
    "guess": Guess,
    "squares": Squares,
    "loss": LossSurface,
    "sampling": Sampling,
    "degree": Degree,
}
