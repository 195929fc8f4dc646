"""What plots draw: the averaged prediction along a feature, and the rows adjusted to match."""

from __future__ import annotations

import numpy as np

from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import typical_table

from .averages import ROWS_FOR_A_PLOT, averaged_linear, averages
from .cases import Settings
from .features import features_of


def averaged_prediction(result: Result, settings: Settings) -> Prediction:
    """Its prediction interval is for one new row of average weight, adjusted as the points are."""
    features = features_of(result)
    if features.keys() <= settings.keys():
        return result.predict(typical_table(features, settings))
    averaged = averages(result, settings, ROWS_FOR_A_PLOT)
    found, estimable = averaged.estimates(hide=False), averaged.estimable
    scatter = result.scatter / (1 if result.precisions is None else result.precisions.mean())
    fit, reach = averaged.value, result.critical_t * np.sqrt(found.se**2 + scatter)
    leverage = np.full(len(fit), np.nan)
    return Prediction(fit, found.ci_low, found.ci_high, fit - reach, fit + reach, leverage, estimable)


def averaged_values(result: Result, settings: Settings) -> np.ndarray:
    """The line alone. It may be of another fit of the same model, such as one without some rows."""
    features = features_of(result)
    if features.keys() <= settings.keys():
        return result.predict_values(typical_table(features, settings))
    if result.link.curved:
        return averages(result, settings, ROWS_FOR_A_PLOT).value
    return averaged_linear(result, settings)


def adjusted_points(result: Result, kept: list[str]) -> np.ndarray:
    """Each of `result.points`: the averaged prediction at its own values of `kept`, plus its residual."""
    features, points = features_of(result), result.points
    # A yes or a no cannot be adjusted.
    if len(kept) == len(features) or result.link.curved:
        return points.actual
    return (
        averaged_linear(result, {name: points.of(features[name].column) for name in kept}) + points.residual
    )
