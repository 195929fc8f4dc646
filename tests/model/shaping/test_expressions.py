import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.model import Kind, Refusal, Table
from linreg_gui.model.shaping.functions import FUNCTIONS
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.shaping.parser import Misread, parse_expression
from linreg_gui.model.shaping.recipes import Computed, Rename, read_recipe
from linreg_gui.model.shaping.shaped_table import checked, shaped
from linreg_gui.model.shaping.tokens import spelt_name, with_name

NAN = np.nan
TABLE = Table.from_mapping(
    {
        "a": [1, 2.5, -2.5, NAN],
        "b": [2, 0, 5, 1],
        "unit price": [10, 20, 30, 40],
        "g": ["x", "y", "x", None],
        "d": np.array(["2024-01-31T13:30", "1969-12-31T23:00", "2024-12-29", "NaT"], "M8[s]"),
        "t": [1, 2, 3, 4],
    }
)


def worked(expression, table=TABLE):
    return checked(shaped(table, [Computed("new", expression)]))


def cells(expression):
    column = worked(expression)["new"]
    return " | ".join(column.text(row) for row in range(4))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a / b", "0.5 |  | -0.5 | "),
        ("-b^2 + 2^-1 - 1 - 1", "-5.5 | -1.5 | -26.5 | -2.5"),
        ("2^b^0 * [unit price] / `unit price`", "2 | 2 | 2 | 2"),
        ("a ** 0", "1 | 1 | 1 | "),
        ("a > 1", "FALSE | TRUE | FALSE | "),
        ("-3 < a < 2", "TRUE | FALSE | TRUE | "),
        ("1 < t <= 3 < b + 1 or t = 1", "TRUE | FALSE | TRUE | FALSE"),
        ("a > 0 AND b > 1", "TRUE | FALSE | FALSE | FALSE"),
        ("AND(a > 0, b > 1, t < 9)", "TRUE | FALSE | FALSE | FALSE"),
        ("2 * or(a > 2, b = 1)", "0 | 2 | 0 | 2"),
        ("a > 2 or b = 1", "FALSE | TRUE | FALSE | TRUE"),
        ("not a > 2 and b <> 5", "TRUE | FALSE | FALSE | "),
        ("IF(b == 0, 0, a / b)", "0.5 | 0 | -0.5 | "),
        ("if(a > 0, a, NA)", "1 | 2.5 |  | "),
        ("if(a > 0, 'up', NA)", "up | up |  | "),
        ('if(b > 4, "high", if(b > 1, "mid", g))', "mid | y | high | "),
        ('g = "x"', "TRUE | FALSE | TRUE | "),
        ("Abs(a) + min(b, 1, 3) + MAX(b)", "7 | 7.5 | 8.5 | "),
        ("round(a)", "1 | 3 | -3 | "),
        ("round(b * 0 + 2.675, 2) + round(`unit price` + 5, -1)", "22.68 | 32.68 | 42.68 | 52.68"),
        ("log(b) * 0 + log1p(0)", "0 |  | 0 | 0"),
        ("b - mean(b) + median(b)", "1.5 | -0.5 | 4.5 | 0.5"),
        ("year(d)", "2024 | 1969 | 2024 | "),
        ("quarter(d)", "Q1 | Q4 | Q4 | "),
        ("month(d)", "Jan | Dec | Dec | "),
        ("month(1949 + b / 12)", "Mar | Jan | Jun | Feb"),
        ("weekday(d)", "Wed | Wed | Sun | "),
        ("hour(d) + day(d) / 100", "13.31 | 23.31 | 0.29 | "),
        ('month(d) = 12 and weekday(d) >= "Sat"', "FALSE | FALSE | TRUE | "),
        ('days("2024-01-01", day_start(d))', "30 | -19724 | 363 | "),
        ('d >= "2024-02-01"', "FALSE | FALSE | TRUE | "),
        ("week_start(d) + 1", "2024-01-30 | 1969-12-30 | 2024-12-24 | "),
        ("month_start(d) - quarter_start(d)", "0 | 61 | 61 | "),
        ("date(2023, b, 29 + t)", " |  |  | "),
        ("date(2024, b) + day(date(2024, 2, 29))", "2024-03-01 |  | 2024-05-30 | 2024-01-30"),
        ("bands(b, 1, 5)", "1 to under 5 | under 1 | 5 or more | 1 to under 5"),
        ("equal_bands(`unit price`, 2)", "under 30 | under 30 | 30 or more | 30 or more"),
        ('merge(g, "z", "x")', "z | y | z | "),
        ('merge(b, "low", 0, 1)', "2 | low | 5 | low"),
        ("pool(g, 2)", "x | Other | x | "),
        ("fill(g)", "x | y | x | Missing"),
        ("fill(a)", "1 | 2.5 | -2.5 | 1"),
        ("fill(a, b) + missing(g)", "1 | 2.5 | -2.5 | 2"),
        ("lag(g, 1, t)", " | x | y | x"),
        ("7", "7 | 7 | 7 | 7"),
    ],
)
def test_values(expression, expected):
    assert cells(expression) == expected


def test_standardising_uses_the_sample_deviation():
    b = pd.Series(TABLE["b"].values)
    assert worked("standardize(b)")["new"].values == pytest.approx((b - b.mean()) / b.std())


def test_levels_keep_their_order():
    assert worked("weekday(d)")["new"].levels == ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
    column = worked('fill(order(g, "y"), "a")')["new"]
    assert (column.levels, column.ordered) == (("y", "x", "a"), True)


def test_division_by_zero_is_counted_unless_it_is_guarded():
    assert worked("a / b").stages[0].remarks == (
        "Missing on 1 row through division by zero, first on row 3.",
    )
    assert not worked("if(b = 0, 0, a / b)").stages[0].remarks


@pytest.mark.parametrize(
    ("expression", "words", "place"),
    [
        ("a + bb", "Did you mean b", "bb"),
        ("a + new", "from itself", "new"),
        ("unit price * 2", "backticks", "price"),
        ("(a + b", "bracket is missing", ""),
        ("a + b)", "closes nothing", ")"),
        ("a * * b", "cannot stand here", "*"),
        ("1 + moth(d)", r"month\(\)", "moth"),
        ("1 + month(a)", "needs a date", "month(a)"),
        ("1 + if(a > 1, 2)", r"if\(test, a, b\)", "if(a > 1, 2)"),
        ("b + g * 2", "g is text", "g * 2"),
        ('g = "X"', "no level", '"X"'),
        ('g > "x"', "no order", 'g > "x"'),
        ("d > 2024-01-01", "in quotes", "d > 2024-01-01"),
        ("0 < (1 < a < 3) <= 2", "with and", "<="),
        ("a and b", "not true or false", "a and b"),
        ("a * 1,5", "1.5", ","),
        ('g = "x', "never closed", '"'),
        ("bands(a, 3, 1)", "must rise", "bands(a, 3, 1)"),
        ("lag(a, 1.5, t)", "whole number", "lag(a, 1.5, t)"),
        ("__import__('os')", "no function", "__import__"),
    ],
)
def test_errors_point_at_the_place(expression, words, place):
    with pytest.raises(Misread, match=words) as caught:
        worked(expression)
    assert expression[caught.value.start : caught.value.end] == place


@pytest.mark.parametrize("expression", ["(" * 5_000, "a" + "+a" * 5_000, "-" * 5_000 + "a", "a" * 200_000])
def test_huge_expressions_are_refused(expression):
    with pytest.raises(Refusal, match=r"too|longer"):
        parse_expression(expression)


def test_definitions():
    assert read_recipe("Net margin=a == b") == Computed("Net margin", "a == b")
    assert read_recipe("`a=b` = rename(`unit price`)") == Rename("a=b", "unit price")
    for text in ("a + b", "= 1", "a >= 1", "a == 1"):
        with pytest.raises(Refusal, match="Name the column"):
            read_recipe(text)


PIECES = [
    *TABLE.names,
    *(f"{name}(" for name in FUNCTIONS),
    *"()),,+-*/^<=>`'[\"",
    "and",
    "not",
    "0",
    "2",
    "1e308",
]
LEAVES = st.sampled_from(
    ["a", "b", "g", "d", "t", "0", "1", "2", "-3", "1e308", "NA", '"x"', '""', '"2024-01-01"']
)
TREES = st.recursive(
    LEAVES,
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from([*"+-*/^<=", "and", "or"]), inner)
        | st.builds(
            lambda name, args: f"{name}({', '.join(args)})",
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, min_size=1, max_size=1) | st.lists(inner, min_size=2, max_size=4),
        )
    ),
    max_leaves=6,
)


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=9).map(" ".join) | TREES)
def test_any_text_gives_a_sound_column_or_a_refusal(text):
    try:
        table = worked(text)
    except Refusal:
        return
    column = table["new"]
    assert column.values.dtype == (np.int32 if column.is_category else np.float64)
    assert column.kind is not Kind.BOOLEAN or set(column.values[~column.missing]) <= {0, 1}
    again = CaseRecipes.for_file(table, ["new"]).shaped(TABLE)["new"]
    assert [again.text(row) for row in range(4)] == [column.text(row) for row in range(4)]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(min_size=1, max_size=8) | st.sampled_from(["and", "NA", "Not", "log", "1"]))
def test_any_name_can_be_spelt_and_written_in(name):
    assert parse_expression(spelt_name(name)).columns == (name,)
    assert parse_expression(with_name('if(a > 1, "a", abs(a))', "a", name)).columns == (name,)
