import datetime
import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from linreg_gui.model import Column, Condition, ErrorKind, Errors, Kind, Refusal, Spec, Split, Table, fit
from linreg_gui.model.formulas.spec import Exclusion

NAN = math.nan


def messages(result):
    return {found.code: found.message for found in result.notices}


def test_ten_points():
    result = fit({"x": range(10, 20), "y": [11, 13, 12, 15, 17, 18, 18, 19, 20, 22]}, "y ~ x")
    assert result.coefficients.estimate == approx([-76 / 165, 193 / 165], rel=1e-13)


def test_a_gap_keeps_rows_in_place_and_can_be_predicted():
    result = fit({"x": [1, 2, 3, 4, 5], "y": [2, None, 5, 9, 10]}, "y ~ x")
    assert result.rows.tolist() == [0, 2, 3, 4]
    assert result.residuals == approx([0.257143, -0.971429, 0.914286, -0.2], abs=1e-6)
    assert messages(result)["missing"] == "1 row left out for a missing value in y."
    found = result.predict(result.table)
    assert (found.fit[1], found.pi_low[1], found.pi_high[1]) == approx((3.857143, -1.136417, 8.850702))


def test_a_category_is_tested_on_all_its_degrees_of_freedom():
    summary = fit({"g": list("aabbcc"), "y": [1, 3, 4, 6, 7, 9]}, "y ~ g").summary
    assert (summary.f, summary.f_df1, summary.f_df2, summary.f_p) == approx((9, 2, 3, 0.053995), abs=1e-6)


def test_zeros_are_values():
    result = fit({"x": [0, 1, 2, 3, 4], "y": [5, 0, 3, 4, 8]}, "y ~ x")
    assert result.n_used == 5
    assert result.coefficients.estimate == approx([2, 1])


@pytest.mark.parametrize("value", [5, 0.1, 0])
def test_flat_target(value):
    result = fit({"x": [1, 2, 3], "y": [value] * 3}, "y ~ x")
    assert result.coefficients.estimate.tolist() == [value, 0]
    assert math.isnan(result.summary.r2)
    assert "flat_target" in messages(result)


@pytest.mark.parametrize("x", [[2, 2, 2], [0, 0, 0], [0.3, 0.1 + 0.2, 0.3]])
def test_constant_feature(x):
    result = fit({"x": x, "y": [1, 4, 6]}, "y ~ x")
    assert result.coefficients.estimate == approx([11 / 3, NAN], nan_ok=True)
    assert list(messages(result)) == ["constant"]


def test_two_points():
    result = fit({"x": [1, 4], "y": [3, 9]}, "y ~ x")
    assert result.coefficients.estimate == approx([1, 2])
    assert np.isnan(
        [result.coefficients.se, result.coefficients.p, result.predict(result.table).ci_low]
    ).all()
    assert "no_spare_rows" in messages(result)


@pytest.mark.parametrize("scale", [1, 0.1, 1e-7, 1e9])
def test_exact_fit(scale):
    x = np.array([2, 3, 7]) * scale
    result = fit({"x": x, "y": 3 * x}, "y ~ x")
    assert result.coefficients.estimate[0] == 0
    assert result.coefficients.estimate[1] == approx(3)
    assert np.isnan([result.coefficients.t, result.coefficients.p]).all()
    assert result.summary.r2 == 1
    assert "exact_fit" in messages(result)


def test_redundant_feature():
    result = fit({"a": [1, 1, 0, 0], "b": [0, 0, 1, 1], "y": [1, 3, 5, 7]}, "y ~ a + b")
    assert result.coefficients.estimate == approx([6, -4, NAN], nan_ok=True)
    assert "b = 1 - a" in messages(result)["redundant"]
    assert result.predict(Table.from_mapping({"a": [1, 1], "b": [0, 1]})).estimable.tolist() == [True, False]


def test_a_copy_that_differs_only_by_rounding_is_redundant():
    rng = np.random.default_rng(1)
    a = rng.normal(size=50_000)
    result = fit({"a": a, "b": a + 1e9, "y": a + rng.normal(size=len(a))}, "y ~ a + b")
    assert result.coefficients.aliased.tolist() == [False, False, True]


def test_timestamps():
    found = fit({"x": 1e9 + np.arange(1, 5), "y": [2, 4, 5, 9]}, "y ~ x").coefficients
    assert (found.estimate[1], found.se[1]) == approx((2.2, 0.424264))


def test_through_the_origin():
    result = fit({"x": [1, 2, 3], "y": [3, 2, 1]}, "y ~ x - 1")
    assert (result.coefficients.estimate[0], result.summary.r2) == approx((0.714286, 0.510204))
    assert "uncentred" in messages(result)


def test_a_level_lost_with_its_rows():
    result = fit({"g": list("aaaab"), "x": [1, 2, 3, 4, None], "y": [2, 4, 5, 9, 7]}, "y ~ g + x")
    assert result.coefficients.estimate == approx([-0.5, 2.2])
    assert "every b row lacks x" in messages(result)["lost_level"]


def test_a_stray_word_is_missing_as_a_number_and_a_level_as_a_category():
    cylinders = Column("cyl", Kind.NUMBER, np.array([4, 4, 6, 6, NAN, 8, 8]), unparsed={4: "rotary"})
    table = Table((cylinders, Column.from_values("y", [1, 2, 4, 3, 9, 5, 7])))
    assert fit(table, "y ~ cyl").n_used == 6
    assert fit(table, "y ~ C(cyl)").coefficients.names[1:] == ("C(cyl)[6]", "C(cyl)[8]", "C(cyl)[rotary]")


def test_more_features_than_rows():
    result = fit({"a": [1, 2], "b": [5, 3], "c": [1, 7], "y": [1, 4]}, "y ~ .")
    assert result.rank == 2
    assert "b and c cannot be estimated" in messages(result)["crowded"]


def test_the_dot_passes_over_ids():
    data = {"name": list("abcdef"), "Staff ID": range(6), "x": [1, 3, 2, 5, 4, 8], "y": [2, 3, 5, 4, 7, 9]}
    result = fit(data, "y ~ .")
    assert result.coefficients.names == ("Intercept", "x")
    assert "name and Staff ID" in messages(result)["skipped"]


def test_filters_exclusions_and_references():
    data = {"g": list("aabbccc"), "x": [1, 2, 3, 4, 5, 6, 7], "y": [1, 3, 4, 6, 7, 9, 90]}
    result = fit(
        data,
        "y ~ g",
        conditions=(Condition("x", ">", ("2",)), Condition("g", "!=", ("a",))),
        exclusions=(Exclusion(np.array([6])),),
        references=(("g", "c"),),
    )
    assert result.rows.tolist() == [2, 3, 4, 5]
    assert result.coefficients.estimate == approx([8, -3])
    assert result.points.residual[-1] == approx(82)


def test_excluding_a_row_does_not_reshuffle_the_split():
    data = {"x": np.arange(20.0), "y": np.arange(20.0) ** 1.5}
    before = fit(data, "y ~ x", split=Split())
    after = fit(data, "y ~ x", split=Split(), exclusions=(Exclusion(before.rows[:1]),))
    assert (after.row_selection.test == before.row_selection.test).all()


@pytest.mark.parametrize(
    ("data", "formula", "options", "cause"),
    [
        ({"x": [], "y": []}, "y ~ x", {}, "no rows"),
        ({"x": [1, None], "y": [None, 2]}, "y ~ x", {}, "missing value in y"),
        ({"x": [0, 1, 2], "y": [1, 2, 4]}, "y ~ log(x)", {}, "row 2, where x is 0"),
        ({"x": [1, 2, 3], "y": list("abc")}, "y ~ x", {}, "y is a category"),
        ({"x": list("abcde"), "y": range(5)}, "y ~ x", {}, "x is an ID"),
        ({"Area": [1, 2], "y": [1, 2]}, "y ~ area", {}, "Did you mean Area"),
        ({"x": [1, 2], "y": [1, 2]}, "y ~ y", {}, "both the target"),
        ({"x": [1, 2], "y": [1, 2]}, "y ~ 0", {}, "empty"),
        ({"x": [1e200, 2e200, 5e200], "y": [1, 2, 4]}, "y ~ x", {}, "values of x are too large"),
        ({"x": [1, 2, 3], "y": [1, 2, 4], "w": [1e300] * 3}, "y ~ x", {"weights": "w"}, "of the weights"),
        ({"x": [[1], [2, 3]], "y": [1, 2]}, "y ~ x", {}, "x must be one column"),
        ({"x": [1, 2], "y": [1, 2], "w": [1, -1]}, "y ~ x", {"weights": "w"}, "negative"),
        ({"x": np.arange(9e4), "y": np.arange(9e4)}, "y ~ C(x)", {}, "too many levels"),
    ],
)
def test_refusals_name_the_cause(data, formula, options, cause):
    with pytest.raises(Refusal, match=cause):
        fit(data, formula, **options)


def test_settings_out_of_range_are_refused():
    for make in (lambda: Split(1.5), lambda: Split(0.2, -1), lambda: Spec(None, level=95)):
        with pytest.raises(Refusal):
            make()


def test_true_or_false_is_coded_as_a_category_is():
    data = {"x": [1, 2, 3, 1, 2, 3], "flag": [False] * 3 + [True] * 3, "y": [3, 5, 7, 6, 11, 16]}
    slopes = fit(data, "y ~ x:flag").coefficients
    assert slopes.names == ("Intercept", "x:flag[FALSE]", "x:flag[TRUE]")
    assert slopes.estimate == approx([1, 2, 5])
    assert fit(data, "y ~ flag - 1").coefficients.estimate == approx([5, 11])
    assert fit(data, "y ~ x*flag").coefficients.names == ("Intercept", "x", "flag", "x:flag")


@pytest.mark.parametrize(
    ("first", "second", "features"),
    [
        ("Column A", "x", ("x",)),
        ("rownames", "x", ("x",)),
        ("Unnamed: 0", "x", ("x",)),
        ("Column A", "Column B", ("Column A", "Column B")),
    ],
)
def test_the_dot_passes_over_exported_row_numbers(first, second, features):
    data = {first: range(1, 7), second: [3, 1, 4, 1, 5, 9], "y": [2, 7, 1, 8, 2, 8]}
    assert fit(data, "y ~ .").spec.formula.features == features


def test_only_the_levels_that_pass_the_filter_count():
    data = {"k": np.arange(9_000) % 3_000, "y": np.arange(9_000) % 7}
    assert fit(data, "y ~ C(k)", conditions=(Condition("k", "<", ("4",)),)).rank == 4


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (pd.array(["a", None, "b"], dtype="string"), Kind.CATEGORY),
        (pd.array([True, None, False], dtype="boolean"), Kind.BOOLEAN),
        ([datetime.date(2024, 1, 1), None, datetime.date(2024, 3, 1)], Kind.DATE),
    ],
)
def test_python_values_with_gaps(cells, kind):
    column = Column.from_values("x", cells)
    assert (column.kind, column.missing.tolist()) == (kind, [False, True, False])


@pytest.mark.parametrize("kind", ErrorKind)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e90, 1e90), (1e-90, 1e-90), (1e90, 1e-90), (1e-90, 1e90)])
def test_t_does_not_depend_on_the_units(kind, x_unit, y_unit):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    errors = Errors(kind, "g" if kind is ErrorKind.CLUSTER else None)
    plain, scaled = (
        fit({"x": x * a, "y": y * b, "g": np.arange(40) % 8}, "y ~ x", errors=errors).coefficients.t
        for a, b in ((1, 1), (x_unit, y_unit))
    )
    assert scaled == approx(plain)


@pytest.mark.parametrize(("span", "degree"), [(2.5, 3), (25, 4)])
def test_a_curve_in_years_that_varies_with_another_feature(span, degree):
    u, z, y = np.random.default_rng(0).uniform(-0.5, 0.5, (3, 40))
    powers = " + ".join(f"I(year**{k})" for k in range(2, degree + 1))
    result = fit({"year": 2023 + span * u, "z": 5 + 8 * z, "y": y}, f"y ~ (year + {powers})*z")
    centred = np.hstack([np.vander(u, degree + 1), np.vander(u, degree + 1) * z[:, None]])
    assert result.fitted == pytest.approx(centred @ np.linalg.lstsq(centred, y)[0], abs=1e-6)


def test_closely_overlapping_columns_do_not_make_small_scatter_an_exact_fit():
    random = np.random.default_rng(0)
    u, v, e = random.uniform(-1, 1, 200), random.normal(size=200), random.normal(0, 1e-3, 200)
    x, z = 2000 + 10 * u, 1e5 + 4 * v
    centred = np.array([u**k * factor for k in range(4) for factor in (1, v)]).T
    y = centred @ (random.normal(size=8) * 4) + e
    result = fit({"x": x, "z": z, "y": y}, "y ~ (x + I(x**2) + I(x**3)) * z")
    assert result.summary.rss == pytest.approx(np.linalg.lstsq(centred, y)[1][0], rel=1e-4)
