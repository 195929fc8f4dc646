"""Running every check on a fit. Each has a file here, and what it measures is in model/checks."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from linreg_gui.model.answers.features import estimated_features
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.influence import influential_rows
from linreg_gui.model.checks.trials import enough_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.time.order import time_order
from linreg_gui.model.wording import counted

from .blocks import check_blocks
from .check import Check, Status, Topic, not_judged
from .collinearity import check_collinearity
from .curve import check_curve
from .groups import check_groups
from .influence import check_each_slope, check_influence
from .missing import check_missing
from .normality import check_normality
from .reshaping import Reshaper
from .restatement import check_restatement
from .serial import check_serial
from .size import check_size
from .spread import check_spread
from .target_kind import check_target_kind
from .weights import check_weights

_OF_THE_MODEL = (
    check_target_kind,
    check_restatement,
    check_missing,
    check_weights,
    check_size,
)
_FEWEST_SPARE_ROWS = 4
# With fewer spare rows than this, only a gross fault could show.
_ENOUGH_TO_PASS = 15


def run_checks(diagnostics: Diagnostics, progress: Progress = unwatched) -> tuple[Check, ...]:
    """One check for each Topic, the most pressing first."""
    result = diagnostics.result
    checks = [judge(result) for judge in _OF_THE_MODEL]
    try:
        checks.append(check_collinearity(result))
    except Refusal as refusal:
        checks.append(not_judged(Topic.COLLINEARITY, f"A simpler model was needed to tell. {refusal}"))
    if _can_judge(result):
        checks += _of_the_residuals(diagnostics, progress)
    else:
        few = result.df_resid < _FEWEST_SPARE_ROWS
        why = "There are too few rows to tell." if few else "The fit is exact."
        judged = [check.topic for check in checks]
        checks += [not_judged(topic, why) for topic in Topic if topic not in judged]
    return tuple(sorted(checks, key=lambda check: check.urgency))


def unused_columns_needed(result: Result) -> list[str]:
    """The columns outside the model without which the checks would miss something."""
    order, groups = time_order(result.table), check_groups(result) if _can_judge(result) else None
    grouping = groups.columns if groups and groups.status is not Status.FINE else ()
    timing = [column.name for column in order.columns] if order else []
    if not order and _can_judge(result):
        # Time may be spread over a year and a month.
        timing += check_serial(result).columns
    return [*timing, *grouping]


def _of_the_residuals(diagnostics: Diagnostics, progress: Progress) -> list[Check]:
    result = diagnostics.result
    progress(0.1)
    found = influential_rows(diagnostics)
    progress(0.3)
    reshaper, set_aside = _ordinary_rows(result, found.apart, progress)
    shapes = [check_curve(reshaper, found.named[:1]), check_spread(reshaper), check_normality(reshaper)]
    shapes = [_apart_from(check, set_aside) for check in shapes]
    rows = check_influence(diagnostics, found, reshaper, shapes)
    checks = [*shapes, rows if rows.status is Status.WARNING else check_each_slope(diagnostics) or rows]
    progress(0.7)
    groups = check_groups(result)
    checks.append(groups if groups.status is Status.WARNING else check_blocks(result) or groups)
    progress(0.9)
    checks.append(check_serial(result))
    return checks if result.df_resid >= _ENOUGH_TO_PASS else [_too_few_to_pass(check) for check in checks]


def _can_judge(result: Result) -> bool:
    return result.df_resid >= _FEWEST_SPARE_ROWS and result.dispersion > 0


def _ordinary_rows(result: Result, apart: np.ndarray, progress: Progress) -> tuple[Reshaper, int]:
    """Without the rows that stand apart, so that one mistyped value does not fail every check."""
    if len(apart):
        try:
            rest = enough_of(result, np.delete(np.arange(result.n_used), apart))
        except Refusal:
            rest = result
        # A level can go with its only rows, but a feature that is left with nothing to estimate cannot.
        if rest is not result and _can_judge(rest) and estimated_features(rest) == estimated_features(result):
            reshaper = Reshaper(result, rest, progress)
            # Rows that a logarithm brings into line are the shape of the data, and no slips.
            if not reshaper.that_explains(apart, reshaper.logs()):
                return reshaper, len(apart)
    return Reshaper(result, enough_of(result), progress), 0


def _apart_from(check: Check, rows: int) -> Check:
    """The plots and tables do count those rows, so a tick has to say that it does not."""
    if not rows or check.status is Status.NOT_JUDGED:
        return check
    those = counted(rows, "outlier")
    verdict = f"{check.verdict}, but for {those}" if check.status is Status.FINE else check.verdict
    return replace(check, verdict=verdict, detail=f"{check.detail} Judged without {those}.")


def _too_few_to_pass(check: Check) -> Check:
    if check.status is not Status.FINE or check.topic is Topic.INFLUENCE:
        return check
    return not_judged(check.topic, "Nothing stands out, but there are too few rows to tell.", check.applies)
