"""Things to do in the Fit view. Each is driven by view settings and the Document, and by nothing else."""

from __future__ import annotations

from .base import Activity
from .curves import Curves
from .degree import Degree
from .game import Game
from .guess import Guess
from .loss import LossSurface
from .move import Move
from .products import Products
from .sampling import Sampling
from .shuffling import Shuffling
from .side_by_side import SideBySide
from .squares import Squares
from .working import Working

BY_KEY: dict[str, type[Activity]] = {
    "move": Move,
    "guess": Guess,
    "squares": Squares,
    "products": Products,
    "game": Game,
    "working": Working,
    "loss": LossSurface,
    "sampling": Sampling,
    "shuffle": Shuffling,
    "degree": Degree,
    "curves": Curves,
    "side_by_side": SideBySide,
}
