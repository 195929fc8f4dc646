"""The three kinds of weights, Newey-West in time, and what clustered errors withhold."""

import json

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.cli import main
from linreg_gui.document import Document, Example
from linreg_gui.model import ErrorKind, Errors, Refusal, Split, Table, fit
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.checks.anova import marginal_anova
from linreg_gui.model.checks.calls import calls, scored_rows
from linreg_gui.model.checks.collinearity import flipped_signs
from linreg_gui.model.checks.dfbetas import largest_dfbetas
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.checks.influence import influential_rows
from linreg_gui.model.checks.residual_tests import breusch_pagan, shapiro_wilk
from linreg_gui.model.comparing.candidates import rank_candidates
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.comparing.huber import fit_huber
from linreg_gui.model.comparing.penalised import Penalty, penalty_path
from linreg_gui.model.fitting.fit import refit
from linreg_gui.present.results.changes import data_changes
from linreg_gui.present.results.misses import median_miss
from linreg_gui.present.tables.explanations import explain_statistic

N = 240


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(4)
    x, row = rng.normal(size=N), np.arange(N)
    y = x + np.sin(row / 3) + rng.normal(size=N)
    shop, week = [f"s{i}" for i in row // 20], np.datetime64("2024-01-01") + 7 * (row % 20)
    sold = np.where(y > 0, "yes", "no")
    return Table.from_mapping(
        {"y": y, "sold": sold, "x": x, "w": rng.integers(1, 6, N), "shop": shop, "week": week}
    )


def oracle(table, weights=1.0):
    return sm.WLS(table["y"].values, sm.add_constant(table["x"].values), weights)


@pytest.mark.parametrize("target", ["y", "sold"])
@pytest.mark.parametrize("kind", [kind for kind in ErrorKind if kind is not ErrorKind.NEWEY_WEST])
def test_counts_give_the_fit_to_the_repeated_rows(table, target, kind):
    errors = Errors(kind, "shop" if kind is ErrorKind.CLUSTER else None)
    counted = fit(table, f"{target} ~ x", weights="w", weight_kind="counts", errors=errors)
    repeated = fit(
        table.take(np.repeat(np.arange(N), table["w"].values.astype(int))), f"{target} ~ x", errors=errors
    )
    assert counted.df_resid == repeated.df_resid
    assert counted.coefficients.ci_low == pytest.approx(repeated.coefficients.ci_low)
    assert vars(counted.summary) == pytest.approx(vars(repeated.summary), nan_ok=True)
    assert counted.predict(table).pi_low == pytest.approx(repeated.predict(table).pi_low, nan_ok=True)


def test_huber_takes_counts_as_repeated_rows(table):
    repeated = fit(table.take(np.repeat(np.arange(N), table["w"].values.astype(int))), "y ~ x")
    counted = fit(table, "y ~ x", weights="w", weight_kind="counts")
    assert fit_huber(counted).estimate == pytest.approx(fit_huber(repeated).estimate, abs=1e-3)


@pytest.mark.parametrize("target", ["y", "sold"])
def test_a_counted_row_is_judged_as_one_of_its_cases(table, target):
    rows = np.repeat(np.arange(N), table["w"].values.astype(int))
    counted = fit(table, f"{target} ~ x + shop", weights="w", weight_kind="counts")
    repeated = fit(table.take(rows), f"{target} ~ x + shop")
    ours, theirs = Diagnostics(counted), Diagnostics(repeated)
    assert counted.leverage[rows] == pytest.approx(repeated.leverage, rel=1e-5)
    for key in ("rstandard", "rstudent", "cooks", "dffits"):
        assert getattr(ours, key)[rows] == pytest.approx(getattr(theirs, key), rel=1e-5)
    assert largest_dfbetas(counted, [1], 1)[1] == pytest.approx(
        largest_dfbetas(repeated, [1], 1)[1], rel=1e-5
    )
    for name, feature in features_of(counted).items():
        assert feature.typical == pytest.approx(features_of(repeated)[name].typical)
    assert median_miss(counted) == median_miss(repeated)
    if counted.has_squares:
        assert ours.press == pytest.approx(theirs.press)
        assert vars(breusch_pagan(counted)) == pytest.approx(vars(breusch_pagan(repeated)))
        assert shapiro_wilk(counted).p == pytest.approx(shapiro_wilk(repeated).p)


def test_a_table_of_counts_is_cross_validated_case_by_case():
    cells = {"won": ["yes", "no"] * 4, "g": list("aabbccdd"), "n": [90, 10, 30, 70, 55, 45, 20, 80]}
    plain, grouped = (fit(cells, f, weights="n", weight_kind="counts") for f in ("won ~ 1", "won ~ g"))
    found = compare(plain.table, {"A": plain.spec, "B": grouped.spec}, Folds())
    losses = [plain.summary.log_loss, grouped.summary.log_loss]
    assert [entry.cv_error for entry in found.entries] == pytest.approx(losses, abs=0.02)
    assert [each.name for each in rank_candidates(plain, Folds()) if each.helps] == ["g"]


CELLS = {"won": [1, 0] * 4, "g": list("aabbccdd"), "n": [90, 10, 30, 70, 55, 45, 1, 80]}
CASES = {name: np.repeat(values, CELLS["n"]) for name, values in CELLS.items()}


@pytest.mark.parametrize("logistic", [False, True])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_split_of_counts_is_that_of_the_repeated_rows(logistic, seed):
    options = {"split": Split(0.4, seed), "logistic": logistic}
    ours = fit(CELLS, "won ~ g", weights="n", weight_kind="counts", **options)
    theirs = fit(CASES, "won ~ g", **options)
    assert ours.coefficients.se == pytest.approx(theirs.coefficients.se)
    assert (ours.test.cases, ours.test.explained) == pytest.approx((theirs.test.n, theirs.test.explained))
    assert calls(scored_rows(ours)).area == pytest.approx(calls(scored_rows(theirs)).area)
    assert refit(ours).n_cases == theirs.n_used
    assert compare(ours.table, {"A": ours.spec}, Folds()).entries[0].result.n_cases == theirs.n_used


@pytest.mark.parametrize("times", [1, 10**7])
def test_ridge_deals_counted_cases_to_its_folds(times):
    result = fit(CELLS | {"n": np.multiply(CELLS["n"], times)}, "won ~ g", weights="n", weight_kind="counts")
    error = np.average(result.residuals**2, weights=result.counts) ** 0.5
    assert penalty_path(result, Penalty.RIDGE, Folds()).cv_error.min() == pytest.approx(error, rel=0.03)


def test_a_survey_weight_counts_in_full_in_a_rows_influence(table):
    ours = Diagnostics(fit(table, "y ~ x", weights="w", weight_kind="survey"))
    model = oracle(table, table["w"].values)
    theirs = sm.OLS(model.wendog, model.wexog).fit().get_influence()
    rows, dfbetas = largest_dfbetas(ours.result, [0, 1], 5)
    assert dfbetas == pytest.approx(theirs.dfbetas[rows])
    assert ours.dffits == pytest.approx(theirs.dffits[0])
    assert ours.cooks == pytest.approx(theirs.cooks_distance[0])


@pytest.mark.parametrize("kind", ["precisions", "survey", "counts"])
def test_a_flipped_sign_is_judged_with_the_weights(kind):
    rng = np.random.default_rng(0)
    x, w = rng.normal(size=400), np.tile([1, 30], 200)
    z = np.where(w > 1, x, -x) + rng.normal(size=400) / 2
    y = 2 * z - x + rng.normal(size=400) / 2
    (flip,) = flipped_signs(fit({"y": y, "x": x, "z": z, "w": w}, "y ~ x + z", weights="w", weight_kind=kind))
    assert flip.correlation == pytest.approx(np.corrcoef(np.repeat(x, w), np.repeat(y, w))[0, 1])


def test_the_test_rows_are_explained_as_they_were_chosen(table):
    result = fit(table, "y ~ x", weights="w", weight_kind="counts", split=Split(0.25, time=("week",)))
    cases = round(table["w"].values[result.row_selection.test].sum())
    assert explain_statistic(result, "test_n").formula == f"{cases} cases, the last by week"
    assert f" / {cases} = " in explain_statistic(result, "test_mse").formula


def test_new_data_under_a_logistic_fit_is_told_by_its_own_measure(table):
    old = Document(table, Example("old"), fit(table, "sold ~ x").spec)
    new = old.with_data(table.take(np.arange(100)), Example("new"))
    assert data_changes(old, new)[-1].startswith("McFadden's R² 0.")


@pytest.mark.parametrize("kind", ["survey", "counts"])
def test_a_heavy_row_is_no_outlier_but_a_slip_is(kind):
    alarms = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x, w = rng.normal(size=300), np.ceil(rng.lognormal(1.5, 1, 300))
        data = {"x": x, "y": x + rng.normal(size=300), "w": w}
        alarms += bool(
            len(influential_rows(Diagnostics(fit(data, "y ~ x", weights="w", weight_kind=kind))).apart)
        )
        data["y"][7] += 30
        found = influential_rows(Diagnostics(fit(data, "y ~ x", weights="w", weight_kind=kind)))
        assert found.apart.tolist() == [7]
    assert alarms == 0


def test_counts_must_be_whole(table):
    with pytest.raises(Refusal, match="Counts must be whole numbers, but v is not on row 2"):
        fit({"y": [1, 2, 4], "x": [1, 2, 3], "v": [1.5, 1, 1]}, "y ~ x", weights="v", weight_kind="counts")


def test_survey_weights_bring_robust_errors_and_their_scale_is_nothing(table):
    larger = table.with_columns(Table.from_mapping({"w": 1_000 * table["w"].values}).columns)
    ours, scaled = (fit(data, "y ~ x", weights="w", weight_kind="survey") for data in (table, larger))
    assert ours.coefficients.se == pytest.approx(oracle(table, table["w"].values).fit(cov_type="HC1").bse)
    assert vars(ours.summary) == pytest.approx(vars(scaled.summary), nan_ok=True)
    widths = ours.predict(table).pi_high - ours.fitted
    assert np.ptp(widths) < 0.05 * widths.mean()


def test_newey_west_keeps_within_a_panel_whatever_the_order_of_the_file(table):
    shuffled = table.take(np.random.default_rng(0).permutation(N))
    result = fit(shuffled, "y ~ x", errors=Errors(ErrorKind.NEWEY_WEST, lag=3))
    options = {"maxlags": 3, "groups": table["shop"].values, "use_correction": False}
    assert (result.spec.errors.time, result.spec.errors.panel) == (("week",), "shop")
    assert result.coefficients.se == pytest.approx(
        oracle(table).fit(cov_type="hac-panel", cov_kwds=options).bse
    )


def test_newey_west_on_the_command_line_follows_time_unless_told_otherwise(table, tmp_path, capsys):
    order, path = np.random.default_rng(0).permutation(N), tmp_path / "series.csv"
    rows = (f"{np.datetime64('2024-01-01') + i},{table['x'].values[i]},{table['y'].values[i]}" for i in order)
    path.write_text("\n".join(["when,x,y", *rows]))
    for flags, data in (([], table), (["--time", ""], table.take(order))):
        main(
            ["fit", str(path), "--formula", "y ~ x", "--errors", "newey-west", "--lag", "4", "--json", *flags]
        )
        expected = oracle(data).fit(cov_type="HAC", cov_kwds={"maxlags": 4}).bse
        assert json.loads(capsys.readouterr().out)["coefficients"]["se"] == pytest.approx(expected)


def test_what_rests_on_one_cluster_is_withheld_everywhere(table):
    result = fit(table, "y ~ x + shop", errors=Errors(ErrorKind.CLUSTER, "shop"))
    found, predicted = result.coefficients, result.predict(table)
    assert list(np.isfinite(found.se)) == list(np.isfinite(found.p)) == [False, True, *[False] * 11]
    assert np.isfinite(found.estimate).all() and np.isnan(predicted.ci_low).all()
    assert np.isfinite(predicted.pi_low).all()
    assert np.isnan(result.contrasts(np.eye(13)[[2]] - np.eye(13)[[3]]).se)
    assert list(np.isnan(marginal_anova(result).p)) == [False, True]
    assert [notice.code for notice in result.notices] == ["withheld"]


def test_only_that_is_withheld_even_with_fewer_clusters_than_coefficients(table):
    rng, row = np.random.default_rng(0), np.arange(N)
    extra = {f"z{j}": rng.normal(size=N) for j in range(6)} | {
        "third": row % 3,
        "treated": (row % 3 == 0) * 1.0,
    }
    wide, errors = table.with_columns(Table.from_mapping(extra).columns), Errors(ErrorKind.CLUSTER, "third")
    formula = "y ~ z0 + z1 + z2 + z3 + z4 + z5"
    assert np.isfinite(fit(wide, formula, errors=errors).coefficients.se).all()
    assert list(np.isnan(fit(wide, f"{formula} + treated", errors=errors).coefficients.se)) == [
        *[False] * 7,
        True,
    ]
