"""Reading the reference answers without any of the product's own file code."""

import csv
import json

import numpy as np

R_MODELS = [
    "aliased_empty_cells", "aliased_numeric", "categorical_missing", "clustered", "interaction_factors",
    "interaction_mixed", "interaction_numeric", "leverage_one", "log_polynomial", "multiple", "newey_west",
    "no_intercept", "no_intercept_factor", "simple", "weighted",
]  # fmt: skip


def read_columns(path):
    with path.open(encoding="utf-8", newline="") as file:
        names, *rows = csv.reader(file)
    columns = {}
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        cells = [None if cell in ("", "NA") else cell for cell in cells]
        try:
            columns[name] = np.array([np.nan if cell is None else float(cell) for cell in cells])
        except ValueError:
            columns[name] = np.array(cells, dtype=object)
    return columns


def r_model(reference, name):
    """R's answers for a model, and its data."""
    golden = json.loads((reference / "r" / f"{name}.json").read_text(encoding="utf-8"))
    return golden, read_columns(reference / "r" / golden["dataset"])


def assert_agrees(got, expected, rtol=1e-8, of_largest=False):
    """Compare with R's numbers, where null stands for our NaN."""
    expected = np.array(expected, dtype=float)
    atol = rtol * np.nanmax(np.abs(expected), initial=0) if of_largest else 1e-300
    np.testing.assert_allclose(np.asarray(got, dtype=float), expected, rtol=rtol, atol=atol)
