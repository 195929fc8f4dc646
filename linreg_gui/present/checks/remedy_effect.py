"""Saying what a remedy changed."""

from __future__ import annotations

from linreg_gui.model.checks.trials import shifts
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.wording import sentence
from linreg_gui.present.formatting.numbers import fixed, number

from .check import Check, Status


def what_changed(before: Result, was: Check, after: Result, now: Check) -> str:
    """What a remedy did to the check that offered it, and to the model."""
    since = "" if now.status is Status.NOT_JUDGED else f" Now: {sentence(now.verdict)}"
    return f"Was: {sentence(was.verdict)}{since} {_to_the_model(before, after)}".strip()


def _to_the_model(before: Result, after: Result) -> str:
    target, name = after.target, after.family.explained_name
    if before.family is not after.family:
        return "Effects are now changes in the chance."
    if target != before.target:
        effects = "percentages" if target.log_base else f"those on {target.label}"
        return f"Effects are now {effects}, and {name} cannot be compared with before."
    moved = [shift for shift in shifts(before, after) if shift.se_after > 0]
    same_rows = before.overall.n_used == after.overall.n_used
    # Clustering may also lose a few rows that are in no cluster.
    if before.spec.formula == after.spec.formula and (same_rows or before.spec.errors != after.spec.errors):
        most = max(moved, key=lambda shift: abs(shift.se_before / shift.se_after - 1), default=None)
        return _moved("standard error", most.label, most.se_before, most.se_after) if most else ""
    # On other rows R² says nothing: dropping those that fit worst always raises it.
    old, new = before.summary.explained, after.summary.explained
    said = [f"{name} {fixed(old, 3)} → {fixed(new, 3)}."] if same_rows else []
    if most := max(moved, key=lambda shift: abs(shift.after - shift.before) / shift.se_after, default=None):
        said.append(_moved("coefficient", most.label, most.before, most.after))
    return " ".join(said)


def _moved(what: str, label: str, before: float, after: float) -> str:
    """Empty if the change is too small to show."""
    old, new = number(before, 3), number(after, 3)
    return "" if old == new else f"The {what} of {label} moved most: {old} → {new}."
