"""The next periods of a series or a panel, with intervals that allow for linked errors."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from linreg_gui.model.design.matrix import evaluate
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import DAYS, Table

from .back_transform import original_units
from .future_rows import FutureRows, Plans, future_rows
from .linked_errors import LinkedErrors
from .predictor import Predictions, Predictor, Trouble
from .series import Series, forecast_recipes

MOST_PERIODS, _MOST_ROWS = 1_000, 1_000_000
_FEWEST_SPARE_ROWS = 3
# A series whose neighbours correlate by this much wanders or trends: it has no level to come back to.
WANDERING = 0.8


@dataclass(frozen=True, eq=False)
class Forecast:
    """Each group's periods in turn."""

    series: Series
    rows: FutureRows
    found: Predictions
    # How much of one period's error carries into the next. NaN where that was not estimated.
    rho: float
    # Whether forecasts stand in for the target in its own lags.
    feeds_back: bool
    # It says what the figures are of. For a model of changes, that is the `level` which they add up to.
    predictor: Predictor
    level: Expr | None
    # For one series in plain units, half the width of the interval for the sum of its periods. Else NaN.
    total_margin: float
    # Whether the series is slow to come back to the model's line, and the model does not allow for that.
    wanders: bool
    # Whether it starts from the latest value, and not from the model's line.
    carries_over: bool


def forecast(
    result: Result,
    series: Series,
    count: int,
    plans: Plans,
    last_rows: np.ndarray | None = None,
    progress: Progress = unwatched,
    from_latest: bool = True,
) -> Forecast:
    """`last_rows` picks some of `series.last_rows`, to forecast only those groups.

    Rows that were held out are fitted too. Without `from_latest`, even a series that wanders gets the line.
    """
    if result.spec.split:
        result = fit_spec(result.table, replace(result.spec, split=None))
    last_rows = series.last_rows if last_rows is None else last_rows
    if count > (most := min(MOST_PERIODS, _MOST_ROWS // len(last_rows))):
        raise Refusal(f"A forecast of this data can run for up to {most:,} periods.")
    predictor = Predictor(result, forecast_recipes(result))
    rows = future_rows(result, series, predictor.recipes, last_rows, count, plans)
    if series.time.is_date and rows.times.max() >= DAYS[1]:
        raise Refusal("That forecast would run past the year 9999.")
    cases, nudged = _cases(predictor, rows.table, count, progress)
    found, ordinary, rho, total_margin = predictor.predict(cases), result.predict(cases), np.nan, np.nan
    if level := series.level(result):
        predictor = Predictor(result, predictor.recipes, original_units(result, level))
        ordinary = _summed(ordinary, evaluate(level, result.table, last_rows))

    wanders = carries_over = False
    if linked := _linked_errors(result, series, stage(progress, 2, 3)):
        rho = linked.rho
        wanders = rho >= WANDERING and not (level or nudged)
        carries_over = wanders and from_latest
        margins = partial(linked.margins, cases, last_rows, nudged, carry_over=carries_over)
        shift, for_average, for_one = margins(summed=level is not None)
        if carries_over:
            # The model's own intervals and scatter are about its line, and no longer apply.
            found = replace(found, scatter=for_one.ravel() / result.critical_t)
            fit = ordinary.fit + shift.ravel()
            ordinary = replace(ordinary, fit=fit, ci_high=fit, pi_high=fit)
        ordinary = _widened(ordinary, for_average, for_one)
        if len(last_rows) == 1 and not (level or predictor.units.steps):
            total_margin = margins(summed=True)[-1][0, -1]
    found = _remarked(found, predictor.restored(ordinary), rows)
    return Forecast(
        series, rows, found, rho, bool(nudged), predictor, level, total_margin, wanders, carries_over
    )


def _linked_errors(result: Result, series: Series, progress: Progress) -> LinkedErrors | None:
    """None unless each period has one row with an error of its own, and there are a few to spare."""
    order = series.history[result.row_selection.train[series.history]]
    enough = len(order) - result.rank >= _FEWEST_SPARE_ROWS
    if result.scatter > 0 and series.one_a_period and enough:
        return LinkedErrors(result, series, order, progress)
    return None


def _cases(
    predictor: Predictor, rows: Table, count: int, progress: Progress
) -> tuple[Table, tuple[Table, float] | None]:
    """The shaped rows to come. If the target feeds its own lags, also the same after a small first error."""
    target = predictor.result.plain_column(predictor.units.quantity)
    if target is None or target.name not in rows or target.is_category:
        return predictor.shaped(rows), None
    nudge = 0.01 * float(np.std(predictor.result.residuals))
    cases = _stepped(predictor, rows, count, 0.0, stage(progress, 0, 3))
    return cases, (_stepped(predictor, rows, count, nudge, stage(progress, 1, 3)), nudge)


def _remarked(plain: Predictions, figures: np.ndarray, rows: FutureRows) -> Predictions:
    """Every forecast lies beyond the data in time, so only the free columns are remarked on."""
    beyond = (Trouble.OUTSIDE, Trouble.UNUSUAL, Trouble.FILTERED)
    flags = tuple(flag for flag in plain.flags if flag.trouble not in beyond or flag.subject in rows.free)
    return replace(plain, figures=np.where(np.isnan(plain.fit), np.nan, figures), flags=flags)


def _stepped(predictor: Predictor, cases: Table, count: int, nudge: float, progress: Progress) -> Table:
    """The shaped cases, with each period's forecast as its target. `nudge` is an error in the first."""
    result, target = predictor.result, cases[predictor.units.quantity.name]
    path = np.full((cases.n_rows // count, count), np.nan)
    for period in range(count):
        progress(period / count)
        path[:, period] = result.predict_values(
            predictor.shaped(cases), np.arange(period, cases.n_rows, count)
        )
        path[:, period] += 0.0 if period else nudge
        cases = cases.with_columns([replace(target, values=predictor.units.restore(path.ravel()).copy())])
    return predictor.shaped(cases)


def _summed(changes: Prediction, starts: np.ndarray) -> Prediction:
    """Each group's running total from its start. The intervals move along, and have yet to be widened."""
    fit = changes.fit
    shift = (starts[:, None] + np.cumsum(fit.reshape(len(starts), -1), axis=1)).ravel() - fit
    moved = ("fit", "ci_low", "ci_high", "pi_low", "pi_high")
    return replace(changes, **{name: getattr(changes, name) + shift for name in moved})


def _widened(found: Prediction, for_average: np.ndarray, for_one: np.ndarray) -> Prediction:
    """Never narrower than the model's own intervals, which follow its kind of errors."""
    fit = found.fit
    average = np.fmax(for_average.ravel(), found.ci_high - fit)
    one = np.fmax(for_one.ravel(), found.pi_high - fit)
    return replace(found, ci_low=fit - average, ci_high=fit + average, pi_low=fit - one, pi_high=fit + one)
