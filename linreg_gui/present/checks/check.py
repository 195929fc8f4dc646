"""What a check says: its topic, its status, its grounds and the ways out."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.checks.finding import Finding
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import YEARS
from linreg_gui.model.wording import sentence


class Topic(StrEnum):
    """Causes come before the symptoms that they can produce."""

    TARGET_KIND = "Kind of target"
    RESTATEMENT = "Restated target"
    MISSING = "Missing values"
    WEIGHTS = "Weights"
    INFLUENCE = "Influential rows"
    GROUPS = "Groups"
    SERIAL = "Independence over time"
    COLLINEARITY = "Overlapping features"
    CURVE = "Straightness"
    SPREAD = "Even spread"
    NORMALITY = "Normal residuals"
    SIZE = "Enough data"

    @property
    def key(self) -> str:
        """For programs."""
        return "overlap" if self is Topic.COLLINEARITY else self.name.lower()


class Status(StrEnum):
    WARNING = "Needs attention"
    # The trouble is there, but the model allows for it or it does little harm.
    ALLOWED = "Allowed for"
    FINE = "Fine"
    NOT_JUDGED = "Not judged"


@dataclass(frozen=True, eq=False)
class Remedy:
    """An edit of the document, or rows to select (positions in the table)."""

    label: str
    edit: Callable[[Document], Document] | None = None
    rows: np.ndarray | None = None
    # The feature to look at afterwards.
    focus: str | None = None


@dataclass(frozen=True, eq=False)
class Check:
    topic: Topic
    status: Status
    # The verdict in a few words, and its grounds in a sentence or two.
    verdict: str
    detail: str
    remedies: tuple[Remedy, ...] = ()
    # What is responsible. Rows are positions in the table, worst first.
    columns: tuple[str, ...] = ()
    rows: np.ndarray = field(default_factory=lambda: np.empty(0, dtype=int))
    # The variable along which a plot shows it best. None stands for the fitted values.
    variable: Expr | None = None
    # Whether its first remedy changes what is modelled, and so may clear other checks too.
    is_cause: bool = False
    # False where the model or the table has nothing of the kind, so that people need not be told of it.
    applies: bool = True
    # What only the user can know, and must weigh before taking the first remedy.
    proviso: str = ""

    @property
    def message(self) -> str:
        return f"{sentence(self.verdict)} {self.detail}"

    @property
    def urgency(self) -> tuple[int, ...]:
        """Sorts the most pressing first."""
        mendable = any(remedy.edit for remedy in self.remedies)
        return list(Status).index(self.status), not self.is_cause, not mendable, list(Topic).index(self.topic)


def not_judged(topic: Topic, why: str, applies: bool = True) -> Check:
    return Check(topic, Status.NOT_JUDGED, f"{topic} not judged", why, applies=applies)


def place(found: Finding) -> str:
    if (variable := found.variable) is None:
        return "the fitted values"
    # A column is the same place whether it is counted in years or follows a curve.
    return (variable.args[0] if variable.operator is YEARS or variable.is_spline else variable).label
