import math
import re

import numpy as np
import pytest

from linreg_gui.model import fit
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import fixed, interval, number, share
from linreg_gui.present.results.equation import equation


def test_numbers_read_as_people_write_them():
    assert [number(v) for v in (12_400.4, 118.24, -0.00012345, 0.0, -0.0, 3e-12, math.nan)] == [
        "12,400", "118.2", "−0.0001234", "0", "0", "3e−12", "–",
    ]  # fmt: skip
    assert fixed(-0.0001, 3) == "0.000"
    assert share(0.99996) == "0.99996"
    assert interval(1.00012, 1.00034) == "1.0001 to 1.0003"


def test_an_exact_fit_shows_no_rounding_dust():
    assert equation(fit({"x": [2, 3, 7], "y": [6, 9, 21]}, "y ~ x")) == "ŷ = 0 + 3x"


@pytest.mark.parametrize("y", [[100, 103, 105, 109, 110.1], [100, 103.3, 105.17, 109.01, 110.123]])
def test_the_equation_as_shown_predicts_what_the_model_does(y):
    x = np.arange(2020, 2025)
    shown = equation(fit({"x": x, "y": y}, "y ~ x")).replace("−", "-").replace(",", "")
    intercept, slope = map(float, re.fullmatch(r"ŷ = (\S+) \+ (\S+)x", shown).groups())
    assert intercept + slope * 2025 == pytest.approx(np.polyval(np.polyfit(x, y, 1), 2025), abs=0.01)


def test_ticks_are_round_and_ranges_are_never_empty():
    assert list(Axis().ticks(-0.25, 0.45, 4).values()) == ["−0.2", "0.0", "0.2", "0.4"]
    assert list(Axis(is_date=True).ticks(19_700, 19_800, 4).values()) == ["Jan 2024", "Feb 2024", "Mar 2024"]
    assert list(Axis().ticks(-450, 450, 4)) == [-400, -200, 0, 200, 400]
    ticks = Axis(log_base=math.e).ticks(math.log(15), math.log(600), 5)
    assert ticks == {math.log(value): str(value) for value in (20, 50, 100, 200, 500)}
    for values in ([], [0.0], [5.0, np.nan], [1e-20, 1e-20]):
        low, high = span(np.array(values))
        assert low < high


def test_a_few_years_have_whole_ticks_and_a_minute_has_seconds():
    assert list(Axis().ticks(2022.85, 2026.15, 8).values()) == ["2023", "2024", "2025", "2026"]
    ticks = Axis(is_date=True).ticks(19_700.5 - 1e-5, 19_700.5 + 50 / 86_400, 4)
    assert list(ticks.values()) == ["12:00:00", "12:00:15", "12:00:30", "12:00:45"]
