import numpy as np
import pytest

from linreg_gui.model import fit
from linreg_gui.model.comparing.candidates import rank_candidates
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.comparing.refitting import enough_rows


@pytest.mark.parametrize("logistic", [False, True])
def test_month_codes_are_tried_as_a_category_and_a_plain_count_is_not(logistic):
    rng = np.random.default_rng(0)
    month, rooms = rng.integers(1, 13, 900), rng.integers(1, 7, 900)
    y = 2 * np.cos(month * np.pi / 6) + (rooms - 3) / 2 + rng.logistic(size=900)
    result = fit({"month": month, "rooms": rooms, "y": y > 0 if logistic else y}, "y ~ 1", logistic=logistic)
    found = rank_candidates(result, Folds())
    assert [(each.variable.text, each.helps) for each in found] == [("C(month)", True), ("rooms", True)]


def test_the_best_of_many_noise_columns_seldom_counts():
    best = []
    for seed in range(40):
        noise = np.random.default_rng(seed).normal(size=(21, 100))
        best.append(rank_candidates(fit({f"x{i}": x for i, x in enumerate(noise)}, "x0 ~ 1"), Folds())[0])
    assert np.mean([each.gain > 0 for each in best]) > 0.8
    assert np.mean([each.helps for each in best]) <= 0.1


def test_a_named_code_is_tried_only_as_a_category_however_many_values_it_has():
    rng = np.random.default_rng(0)
    area = rng.integers(0, 70, 900)
    result = fit({"zipcode": 98_000 + area, "y": rng.normal(size=70)[area] + rng.normal(size=900)}, "y ~ 1")
    assert [(c.variable.text, c.helps) for c in rank_candidates(result, Folds())] == [("C(zipcode)", True)]


def test_a_sample_of_whole_groups_passes_over_unused_codes():
    rows = np.arange(45_000)
    result = fit({"account": 30_000 * (rows % 2), "y": np.sin(rows)}, "y ~ 1")
    assert len(enough_rows(result, groups=result.table["account"])) == 20_000
