import numpy as np
import pytest

from linreg_gui.model.numerics.medians import median
from linreg_gui.model.numerics.sorting import stable_order


@pytest.mark.parametrize("n", [1, 2, 7, 1_000, 1_001])
@pytest.mark.parametrize("digits", [0, 12])
def test_the_quick_order_and_median_are_numpys(n, digits):
    values = np.random.default_rng(n).normal(size=n).round(digits)
    values[3::5] = np.inf
    assert stable_order(values).tolist() == np.argsort(values, kind="stable").tolist()
    assert median(values) == np.median(values)


def test_no_keys_have_no_order():
    assert len(stable_order(np.zeros(0))) == 0
