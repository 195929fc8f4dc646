import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_gui.model import Refusal, fit
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.parser import parse_formula


def parse(text):
    return parse_formula(text, lambda target: [Expr.column(name) for name in "abc" if name not in target])


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("y~a*b", "y ~ a + b + a:b"),
        ("y ~ a*b:c", "y ~ a + b:c + a:b:c"),
        ("y ~ b:a + a:b + a + a", "y ~ a + b:a"),
        ("y ~ b + a:b", "y ~ b + b:a"),
        ("y ~ (a + b + c)^2", "y ~ a + b + c + a:b + a:c + b:c"),
        ("a ~ .**2 - 1", "a ~ b + c + b:c - 1"),
        ("y ~ c:(a + b)^2", "y ~ c:a + c:b + c:a:b"),
        ("y ~ (a + b):c", "y ~ a:c + b:c"),
        ("a ~ . - b", "a ~ c"),
        ("y ~ -1 + a", "y ~ a - 1"),
        ("y ~ 0 + a", "y ~ a - 1"),
        ("y ~ 1", "y ~ 1"),
        ("ln(y) ~ I(x^2) + I(a/b) + factor(g)", "log(y) ~ I(x**2) + I(a/b) + C(g)"),
        ("np.log2(y) ~ log1p(a*b) + as.factor(g)", "log2(y) ~ log(a*b + 1) + C(g)"),
        ("y ~ I(-(a-b)**2) + log(a + 1)", "y ~ I(-(a - b)**2) + log(a + 1)"),
        ("yield ~ Sepal.Length + class + µ + C + log", "yield ~ Sepal.Length + class + µ + C + log"),
        ("`2022` ~ `a ~ b` + `it``s`", "`2022` ~ `a ~ b` + `it``s`"),
    ],
)
def test_meaning(text, meaning):
    assert parse(text).text == meaning


@pytest.mark.parametrize(
    "text",
    [
        "", "y", "y ~", "~ x", "y ~ a ~ b", "y ~ a b", "y ~ x**2", "y ~ a/b", "y ~ 2", "a + b ~ c",
        "y ~ log()", "y ~ log(x)^2", "y ~ (a + b)^2.5", "y ~ (a + b)^c", "y ~ (a + b)^99", "y ~ (a + b)^",
        "y ~ __import__('os')", "y ~ a[0]",
        "y ~ I(x**99999)", "y ~ I(1e999*x)", "y ~ `open", "y ~ (a)(b)",
        "y ~ " + "(" * 5_000 + "x" + ")" * 5_000, "y ~ " + "-" * 50_000 + "x", "y ~ " + "x+" * 50_000 + "x",
        "y ~ " + "*".join(f"x{i}" for i in range(30)), "y ~ I(" + "x**" * 500 + "x)",
        "y ~ " + "1" * 150_000 + "x", "y ~ " + "+".join(["*".join("abcdefghij")] * 900),
        "y ~ I(" + "+".join(["(" + "+".join("x" * 20) + ")"] * 20) + ")",
    ],
    ids=lambda text: text[:20],
)  # fmt: skip
def test_refused(text):
    with pytest.raises(Refusal):
        parse(text)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("poly(`a {b}`, degree = 3)", "Write `a {b}` + I(`a {b}`^2) + I(`a {b}`^3),"),
        ("poly(log(a), 2)", "Write x + I(x^2),"),
        ("a/b", "I(a/b). For b within a, write a + a:b."),
        ("b %in% a", "a + a:b"),
        ("I(a>3)", "cannot contain >. Make that a column"),
        ("log(a, base=2)", "log2(x)"),
        ("C(g, Treatment(1))", "reference level"),
        ("scale(age)", "Write age alone"),
        ("a + (1|g)", "cluster the standard errors"),
    ],
)
def test_what_r_accepts_is_refused_with_what_to_type(typed, advice):
    with pytest.raises(Refusal) as refused:
        parse(f"y ~ {typed}")
    assert advice in str(refused.value)


def test_a_long_sum():
    assert len(parse("y ~ " + " + ".join(f"x{i}" for i in range(1_500))).terms) == 1_500


@given(st.lists(st.text(min_size=1), min_size=2, max_size=4, unique=True))
def test_any_names_survive_being_written_out(names):
    formula = Formula.of(names[0], names[1:])
    assert parse(formula.text) == formula


PIECES = [
    "a",
    "b",
    "g",
    "`a`",
    "+",
    "-",
    "*",
    ":",
    "**",
    "^2",
    "/",
    "(",
    ")",
    "log(",
    "I(",
    "C(",
    ".",
    "0",
    "1",
    "9.5",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_text_gives_a_fit_or_a_refusal(pieces):
    data = {"y": [1, 4, 2, 8, 5, 7], "a": [0, 1, 2, 3, 4, 6], "b": [3, 1, 4, 1, 5, 9], "g": list("uvuvuv")}
    with contextlib.suppress(Refusal):
        result = fit(data, "y ~ " + " ".join(pieces))
        again = fit(data, result.spec.formula.text)
        assert again.fitted == pytest.approx(result.fitted)
