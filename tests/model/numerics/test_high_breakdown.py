import numpy as np
import pytest
from scipy import stats

from linreg_gui.model.numerics.group_means import one_way
from linreg_gui.model.numerics.high_breakdown import mm_fit


def test_the_mm_fit_of_the_stars_is_that_of_lmrob(reference):
    heat, light = np.loadtxt(reference / "verdicts" / "starsCYG.csv", delimiter=",", skiprows=1).T
    x = np.column_stack([np.ones(len(heat)), heat - heat.mean()])
    usual = np.linalg.lstsq(x, light)[0]
    change, scale = mm_fit(x, light - x @ usual)
    assert usual[1] < 0
    assert (usual[1] + change[1], scale) == pytest.approx((2.253, 0.4715), rel=0.01)


def test_one_way_is_the_analysis_of_variance():
    groups = np.arange(60) % 7 * 2
    values = np.random.default_rng(0).normal(groups / 9)
    assert one_way(values, groups).p == pytest.approx(
        stats.f_oneway(*(values[groups == g] for g in set(groups))).pvalue
    )
