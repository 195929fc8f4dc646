import numpy as np
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.model import Condition, Spec, Table, fit, fit_spec
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.formulas.parser import parse_formula
from linreg_gui.present.comparison import comparison_notes, comparison_table, measures
from linreg_gui.present.model_names import describe, named_specs
from linreg_gui.present.report.content import ReportDraft
from linreg_gui.view_settings import DEFAULT_VIEW

rng = np.random.default_rng(1)
a, b = rng.uniform(1, 5, (2, 50))
TABLE = Table.from_mapping(
    {
        "a": a,
        "b": np.where(np.arange(50) < 5, np.nan, b),
        "y": np.exp(a + b + rng.normal(0, 0.05, 50)),
        "w": a,
    }
)


def compared(first, second, **options):
    pinned, current = (parse_formula(text, lambda _: []) for text in (first, second))
    return compare(TABLE, named_specs([Spec(pinned)], Spec(current, **options)), Folds())


@pytest.mark.parametrize(
    ("second", "options", "ranked"),
    [
        ("y ~ a + b", {}, ["Cross-validated error", "Adjusted R²", "AIC"]),
        ("y ~ a + b - 1", {}, ["Cross-validated error", "AIC"]),
        ("log(y) ~ a + b", {}, ["… in y"]),
        ("b ~ a", {}, []),
        ("y ~ a + b", {"weights": "w"}, []),
        ("y ~ a", {"level": 0.9}, []),
    ],
)
def test_only_comparable_figures_are_ranked(second, options, ranked):
    assert [m.label for m in measures(compared("y ~ a", second, **options)) if m.best is not None] == ranked


def test_the_table_lines_up_terms_and_the_notes_name_the_rows():
    comparison = compared("y ~ a", "y ~ b + a")
    table = comparison_table(comparison)
    assert table.header[1:] == ("A", "Current")
    assert [(row[0], bool(row[1])) for row in table.rows[1:4]] == [
        ("Intercept", True),
        ("a", True),
        ("b", False),
    ]
    rows, test = comparison_notes(comparison)
    assert rows.startswith("Both models are fitted on the same 45 rows. Fitted alone, A has 50")
    assert test.startswith("Current adds 1 coefficient to A and fits better")


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("y ~ a + b + c + log(d)", "A + log(d)"),
        ("y ~ a + b", "A without c"),
        ("y ~ a + b + c + B", "y ~ a + b + c + B"),
    ],
)
def test_a_step_from_an_earlier_model_is_named_as_one(formula, text):
    earlier, later = (Spec(parse_formula(each, lambda _: [])) for each in ("y ~ a + b + c", formula))
    assert describe(later, {"A": earlier}) == text


GROUPS = Table.from_mapping({"g": list("aabbcc"), "x": [1, 2, 4, 7, 8, 9], "y": [0, 2, 10, 12, 30, 32]})


def test_gaps_from_different_levels_do_not_share_a_row():
    formula = parse_formula("y ~ g", lambda _: [])
    specs = named_specs([Spec(formula)], Spec(formula, references=(("g", "b"),)))
    rows = {label: cells for label, *cells in comparison_table(compare(GROUPS, specs, Folds())).rows}
    assert (rows["g: c vs a"], rows["g: c vs b"]) == (["30 (1.4)", ""], ["", "20 (1.4)"])


def test_a_report_is_written_though_its_models_share_no_rows():
    formula = parse_formula("y ~ x", lambda _: [])
    pinned, spec = (Spec(formula, conditions=(Condition("x", op, ("5",)),)) for op in "<>")
    document = Document(GROUPS, Example("Groups"), spec, (pinned,))
    assert "no rows in common" in repr(
        ReportDraft(document, fit_spec(GROUPS, spec), DEFAULT_VIEW).report(DEFAULT_VIEW)
    )


def test_a_log_and_a_ticked_category_are_named_as_steps():
    data = {"x": [1, 2, 3, 5, 4, 7], "g": list("abbabb"), "y": [2, 3, 5, 4, 8, 9]}
    plain, logged = fit(data, "y ~ x").spec, fit(data, "log(y) ~ x").spec
    ticked = fit(data, "y ~ x + g", references=(("g", "b"),)).spec
    assert [describe(spec, {"A": plain}) for spec in (logged, ticked)] == ["A for ln(y)", "A + g"]
    assert describe(ticked, {"A": fit(data, "y ~ x + g").spec}) == "y ~ x + g; g against b"
