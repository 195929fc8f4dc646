"""How often 95% forecast intervals hold the truth: python -m tests.benchmarks.forecast_coverage [RUNS]"""

import sys

import numpy as np

from linreg_gui.document import Document, Example
from linreg_gui.model import Table, fit
from linreg_gui.model.predicting.forecast import forecast
from linreg_gui.model.predicting.series import Series

PAST, AHEAD, WARM_UP = 60, 12, 100
# The coefficients of the errors on their own past, and the model.
CASES = {
    "Independent": ((0.0,), "y ~ date"),
    "AR(1), 0.5": ((0.5,), "y ~ date"),
    "AR(1), 0.9": ((0.9,), "y ~ date"),
    "AR(2), 0.5 and 0.3": ((0.5, 0.3), "y ~ date"),
    "Random walk": ((1.0,), "y ~ date"),
    "AR(1), 0.8, with the target's lag": ((0.8,), "y ~ date + before"),
}


def hits(rng, lags, formula):
    """For each period ahead, whether our interval and the ordinary one hold it."""
    y = rng.normal(size=WARM_UP + PAST + AHEAD)
    for i in range(len(lags), len(y)):
        y[i] += np.dot(lags, y[i - len(lags) : i][::-1])
    y = y[WARM_UP:] + 0.1 * np.arange(PAST + AHEAD)
    dates = (np.datetime64("2020-01") + np.arange(PAST)).astype("M8[D]")
    document = Document.opened(Table.from_mapping({"date": dates, "y": y[:PAST]}), Example(""))
    result = fit(document.with_column("before", "lag(y, 1, date)").table, formula)
    found = forecast(result, Series.of(result, "date"), AHEAD, {})
    lagged = Table.from_mapping({"before": np.append(y[PAST - 1], found.found.fit[:-1])})
    plain = result.predict(found.rows.table.with_columns(lagged.columns))
    ends = found.found.figures[3:], (plain.pi_low, plain.pi_high)
    return [(low < y[PAST:]) & (y[PAST:] < high) for low, high in ends]


if __name__ == "__main__":
    runs, rng = int(sys.argv[1]) if sys.argv[1:] else 1_000, np.random.default_rng(1)
    print("| Errors | 1 ahead | 12 ahead | Ordinary, 12 ahead |")
    for name, case in CASES.items():
        ours, ordinary = np.mean([hits(rng, *case) for _ in range(runs)], axis=0)
        print(f"| {name} | {ours[0]:.0%} | {ours[-1]:.0%} | {ordinary[-1]:.0%} |", flush=True)
