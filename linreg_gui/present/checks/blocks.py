"""A treatment that was given to whole plots or sessions has to be judged by those, and not by their rows."""

from __future__ import annotations

from dataclasses import replace

from linreg_gui.model.checks.blocks import whole_plots
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.numbers import percent

from .check import Check, Status, Topic
from .remedies import averaging


def check_blocks(result: Result) -> Check | None:
    if (found := whole_plots(result)) is None:
        return None
    block, treatment = names = found.block.name, found.treatment.name
    others = [name for name in result.feature_names if name not in names]

    detail = (
        f"Rows of one {block} and {treatment} are alike, as in a split plot: they share "
        f"{percent(found.share, 2)} of what the model misses. Judge {treatment} by their averages."
    )
    if others:
        detail += f" They leave out {listed(others, 3)}: read that from the model as it is now."
    verdict = f"The p-value of {treatment} is too small"
    formula = result.spec.formula.without_feature(*others)
    ways = (
        replace(averaging(f"Average each {block} and {treatment}", names, formula=formula), focus=treatment),
    )
    return Check(Topic.GROUPS, Status.WARNING, verdict, detail, ways, names, is_cause=True)
