import numpy as np
import pytest
from sklearn import calibration, metrics
from statsmodels.stats.proportion import proportion_confint

from linreg_gui.model import Split, Table, fit
from linreg_gui.model.checks.binning import binned, equal_cuts, even_cuts, wilson
from linreg_gui.model.checks.calls import Scored, calls, scored_rows
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.formulas.spec import Spec, WeightKind

RNG = np.random.default_rng(0)
X = RNG.normal(size=400).round(1)
Y = (RNG.uniform(size=400) < 1 / (1 + np.exp(-X))).astype(float)
W = RNG.integers(1, 6, 400).astype(float)


def fitted(**options):
    table = Table.from_mapping({"x": X, "y": Y, "w": W})
    return fit_spec(table, Spec(fit(table, "y ~ x").spec.formula, logistic=True, **options))


@pytest.mark.parametrize("weights", [None, "w"])
@pytest.mark.parametrize("split", [None, Split(0.3, 1)])
def test_the_curve_its_area_and_the_counts_are_scikit_learns_on_held_out_rows(weights, split):
    result = fitted(weights=weights, split=split)
    rows = np.flatnonzero(result.row_selection.test) if split else np.arange(400)
    chances, w = result.predict_values(result.table, rows), W[rows] if weights else None
    scored = scored_rows(result)
    found = calls(scored)
    assert scored.held_out == bool(split)
    assert found.area == pytest.approx(metrics.roc_auc_score(Y[rows], chances, sample_weight=w))
    false, true, _ = metrics.roc_curve(Y[rows], chances, sample_weight=w, drop_intermediate=False)
    assert np.array(found.roc) == pytest.approx(np.array([false, true]))
    for threshold in (0, 0.2, 0.5, 0.77, 1):
        expected = metrics.confusion_matrix(Y[rows], chances >= threshold, labels=[1, 0], sample_weight=w)
        assert found.at(threshold) == pytest.approx(expected.ravel())


def test_a_chance_that_equals_the_threshold_is_called_yes():
    found = calls(Scored(np.array([0.5, 0.5, 0.2]), np.array([1.0, 0, 0]), None, False))
    assert found.at(0.5) == (1, 0, 1, 1) and found.area == 0.75


def test_one_outcome_alone_has_no_area():
    assert np.isnan(calls(Scored(np.array([0.4, 0.6]), np.ones(2), None, True)).area)


def test_shares_in_bins_are_scikit_learns_calibration_curve():
    result = fitted()
    bins = binned(result, result.fitted, np.linspace(0, 1, 21)[1:-1], None)
    shares, chances = calibration.calibration_curve(Y, result.fitted, n_bins=20)
    assert (bins.mean(Y), bins.mean(result.fitted)) == (pytest.approx(shares), pytest.approx(chances))
    expected = proportion_confint(shares * bins.sizes, bins.sizes, method="wilson")
    assert np.array(wilson(shares, bins.sizes, 0.95)) == pytest.approx(np.array(expected), abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "size"), [(WeightKind.COUNT, W.sum()), (WeightKind.SURVEY, W.sum() ** 2 / (W @ W))]
)
def test_a_bin_is_worth_as_many_rows_as_its_weights_say(kind, size):
    bins = binned(fitted(weights="w", weight_kind=kind), X, np.empty(0), W)
    assert bins.sizes == pytest.approx([size]) and bins.mean(Y) == pytest.approx([np.average(Y, weights=W)])


@pytest.mark.parametrize("cuts", [even_cuts, equal_cuts])
def test_no_bin_is_left_with_a_row_or_two(cuts):
    x = np.append(RNG.exponential(size=300), 60)
    assert binned(fitted(), x, cuts(x), None).sizes.min() >= 8
