import json

import numpy as np
import pytest

from linreg_gui.model import fit
from tests.oracles import read_columns

SETS = ["Norris", "Pontius", "NoInt1", "NoInt2", "Filip", "Longley", *(f"Wampler{i}" for i in range(1, 6))]


def correct_digits(got, certified):
    certified = np.array(certified, dtype=float)
    error = np.abs(got - certified) / np.where(certified == 0, 1, np.abs(certified))
    return float(-np.log10(max(error.max(), 1e-15)))


@pytest.fixture(params=SETS)
def nist(request, reference):
    certified = json.loads((reference / "nist" / "certified.json").read_text())[request.param]
    return certified, read_columns(reference / "nist" / certified["file"])


def test_thirteen_digits_in_any_row_order(nist):
    certified, data = nist
    rng = np.random.default_rng(0)
    for order in [np.arange(certified["n"]), *(rng.permutation(certified["n"]) for _ in range(20))]:
        found = fit({name: values[order] for name, values in data.items()}, certified["formula"]).coefficients
        assert correct_digits(found.estimate, certified["coefficients"]) >= 13
        assert correct_digits(found.se, certified["std_errors"]) >= 13


def test_hard_data_stays_accurate_when_it_is_long(nist):
    certified, data = nist
    result = fit({name: np.tile(values, 1000) for name, values in data.items()}, certified["formula"])
    expected = np.array(certified["coefficients"], dtype=float)
    error = np.abs(result.coefficients.estimate - expected)
    assert (error <= 1e-10 * np.abs(expected) + 1e-6 * result.coefficients.se).all()
