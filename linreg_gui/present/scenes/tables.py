"""The tables that the window offers: those of any fit, and those that the focus or pinned models add."""

from __future__ import annotations

from linreg_gui.document import Document
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.numbers import fixed, number, p_value, share
from linreg_gui.present.model_names import named_specs
from linreg_gui.present.tables.all_tables import Listed, tables_of
from linreg_gui.present.tables.answer_tables import means_table
from linreg_gui.present.tables.fit_tables import ResultTable, coefficient_table
from linreg_gui.present.tables.glossary import NO_EXCEL, Explanation

_CHANGE = Explanation(
    "R² change",
    "What a model adds to a smaller one that lies within it, on the rows that all the models share.",
    "R² less that of the smaller model; the test is of everything that was added",
    NO_EXCEL,
    "anova(smaller, larger)",
)


def offered_tables(document: Document, result: Result, focus: str | None) -> dict[str, Listed]:
    tables = tables_of(result)
    tables["coefficients"] = Listed("Coefficients", lambda _: coefficient_table(result, document.truth))
    # The category in focus, or else the one whose levels are hardest to see elsewhere.
    levels = {variable.columns[0]: len(names) for variable, names in result.coding.levels.items()}
    if name := focus if focus in levels else max(levels, key=levels.__getitem__, default=None):
        tables["means"] = Listed("Means", lambda _: means_table(result, features_of(result)[name]))
    if len(named_specs(document.pinned, document.spec)) > 1:
        tables["change"] = Listed(f"{result.family.explained_name} change", lambda _: change_table(document))
    return tables


def change_table(document: Document) -> ResultTable:
    comparison = compare(document.table, named_specs(document.pinned, document.spec), Folds())
    results = comparison.results
    explained = {name: result.summary.explained for name, result in results.items()}
    rows: list[tuple[str, ...]] = []
    changes = []
    for name, result in results.items():
        model = (f"{name}: {result.spec.formula.text}", share(explained[name]))
        tests = [test for test in comparison.tests if test.larger == name]
        for nested in tests:
            gain, test = explained[name] - explained[nested.smaller], nested.test
            figures = (fixed(gain, 3), number(test.statistic, 3), f"{test.df:,}", p_value(test.p))
            rows.append((*model, nested.smaller, *figures))
            changes.append({"smaller": nested.smaller, "larger": name, "change": gain} | vars(test))
        rows += [] if tests else [(*model, *[""] * 5)]
    statistic = " or ".join(dict.fromkeys(nested.test.name for nested in comparison.tests)) or "Test"
    figure = comparison.entries[0].result.family.explained_name
    return ResultTable(
        f"{figure} change, on the {comparison.n_rows:,} rows that the models share",
        ("Model", figure, "Against", "Change", statistic, "df", "p"),
        tuple(rows),
        data={"r2_change": changes},
        explain=lambda _: _CHANGE,
    )
