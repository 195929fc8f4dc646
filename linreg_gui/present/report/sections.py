"""The parts of a report that follow page one."""

from __future__ import annotations

import math

import numpy as np

from linreg_gui.model.answers.features import features_of
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.predicting.gaps import gaps
from linreg_gui.model.predicting.predictor import Predictor, rows_without_target, widest_interval
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import listed, sentence, set_off
from linreg_gui.present.checks.check import Status
from linreg_gui.present.comparison import chosen_folds, comparison_notes, comparison_table, shift_sentence
from linreg_gui.present.formatting.logarithms import times
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.model_names import current_name, describe, named_specs
from linreg_gui.present.predicting.new_cases import predict_missing_targets
from linreg_gui.present.predicting.scale import Scale, cell_text
from linreg_gui.present.predicting.what_if import WhatIf
from linreg_gui.present.predicting.why import waterfall
from linreg_gui.present.results.effects import controls
from linreg_gui.present.results.equation import equation, equation_terms
from linreg_gui.present.tables.all_tables import TABLES
from linreg_gui.present.tables.answer_tables import differences_table, means_table
from linreg_gui.present.tables.fit_tables import coefficient_table, fit_table, is_folded
from linreg_gui.present.tables.group_effects import groups_table, verdict
from linreg_gui.present.tables.text_table import TextTable, errors_name, interval_name
from linreg_gui.view_settings import ViewSettings

from .blocks import Block, Bullets, Heading, Paragraph, Plot, Rich, shortened, small_print
from .findings import by_importance, finding, subject, worth_a_finding
from .first_page import first_findings, lead_picture, picture_of
from .material import Material
from .methods import ROW_NOTICES

_MOST_CHARTS, _MOST_PAIRS, _FURTHEST_ROWS, _MOST_FEATURE_COLUMNS = 3, 15, 10, 4
# An equation of more terms than this is no easier to read than the table.
_MOST_TERMS = 6
# A category with more coefficients than this, such as a panel's groups, gets one line.
_MOST_LEVELS_LISTED = 10


def other_findings(material: Material) -> list[Block]:
    result, first = material.result, first_findings(material)
    found = [finding(result, name) for name in worth_a_finding(result) if name not in first]
    if not any(found):
        return []
    return [Heading("What else matters"), Bullets(tuple(filter(None, found)))]


def means(material: Material) -> list[Block]:
    """The figures for the category in focus."""
    result, feature = material.result, features_of(material.result)[str(material.focus)]
    chart = [] if lead_picture(material) == "means" else [picture_of(material, "means", material.focus)]
    tables = (
        *shortened(means_table(result, feature).untitled),
        *shortened(differences_table(result, feature), _MOST_PAIRS),
    )
    return [Heading(f"How the levels of {set_off(feature.name)} compare"), *chart, *tables]


def main_categories(material: Material) -> list[str]:
    """Those worth a chart beside the focus, the most important first."""
    features, passed_over = features_of(material.result), [material.focus, *controls(material.result)]
    return [n for n in by_importance(material.result) if len(features[n].levels) > 2 and n not in passed_over]


def level_charts(material: Material) -> list[Block]:
    blocks: list[Block] = []
    for name in main_categories(material)[:_MOST_CHARTS]:
        blocks += [Heading(f"How the levels of {set_off(name)} compare"), picture_of(material, "means", name)]
    return blocks


def groups(material: Material) -> list[Block]:
    assert material.groups is not None
    shown: list[Block] = [
        Paragraph((verdict(material.groups, material.focus),)),
        picture_of(material, "groups", material.focus),
    ]
    table = shortened(groups_table(material.groups).untitled)
    return [
        Heading(f"Each {material.by} by itself"),
        *([] if lead_picture(material) == "groups" else shown),
        *table,
    ]


def forecast(material: Material) -> list[Block]:
    scene = material.forecast
    assert scene is not None
    shown: list[Block] = [Paragraph(scene.answer), picture_of(material, "forecast", material.focus)]
    table = shortened(scene.table.untitled)
    return [Heading("The forecast"), *([] if lead_picture(material) == "forecast" else shown), *table]


def predictions(material: Material) -> list[Block]:
    """The case in the Predict tab, and the rows that have no target."""
    result, view, blocks = material.result, material.view, list[Block]()
    rows = rows_without_target(result)
    if view.what_if or view.wanted is not None or not len(rows):
        what_if, chosen = WhatIf(result), view.what_if or {}
        name = what_if.solved_name(view.solve_for, view.focus) if view.question == "solve" else ""
        case = what_if.solved_case(chosen, [], name, view.wanted) if name else what_if.case(chosen, [])
        title, scale, figures = what_if.answer(case)
        ends = scale.interval(*widest_interval(figures))
        within = f" ({interval_name(result)} {ends}). {case.warning}"
        blocks.append(Paragraph((f"{title}, for the case below: ", scale.text(figures[0]), within)))
        if bars := waterfall(what_if.predictor, case.table, progress=material.progress):
            steps = tuple((bar.label, bar.text) for bar in bars)
            blocks.append(TextTable("", ("From the average to this case", what_if.scale.label), steps))
    if len(rows):
        cases = predict_missing_targets(result)
        known = np.flatnonzero(np.isfinite(cases.found.fit)).tolist()
        header, names = _row_columns(material, cases.given, known[:60], None)
        lines = tuple(
            (*line, cases.scale.text(cases.found.fit[i]), cases.interval(i))
            for i, line in zip(known, names, strict=False)
        )
        table = TextTable("Rows with no target", (*header, cases.added[0].name, cases.interval_name), lines)
        blocks += [*shortened(table, total=len(known)), small_print(cases.summary)]
    return [Heading("Predictions"), *blocks]


def _row_columns(
    material: Material, table: Table, rows: list[int], labels: Column | None
) -> tuple[tuple[str, ...], list[tuple[str, ...]]]:
    """Each row's number, its label if wanted, and its most important features."""
    known = material.result.table.with_columns(filter(None, [labels]))
    columns = [*filter(None, [labels]), *(table[name] for name in by_importance(material.result))][
        :_MOST_FEATURE_COLUMNS
    ]
    lines = [
        (f"{table.sheet_row(row):,}", *(cell_text(column, row, known) for column in columns)) for row in rows
    ]
    return ("Row", *(column.name for column in columns)), lines


def furthest(material: Material, named: bool) -> list[Block]:
    result, found = material.result, gaps(material.result)
    scale, top = Scale.of(Predictor(result)), found.furthest(_FURTHEST_ROWS)
    rows = result.points.rows[top].tolist()
    header, lines = _row_columns(material, result.table, rows, material.labels if named else None)
    for line, (row, i) in enumerate(zip(rows, top, strict=True)):
        outcome = result.table[result.target.columns[0]].text(row)
        gap = scale.gap(found.gap[i])
        if found.share is not None and not math.isnan(found.share[i]):
            wide = times(math.log1p(max(found.share[i], 0)), math.e, 2)
            gap += f" ({f'{wide} the fit' if wide else percent(abs(found.share[i]), 2)})"
        lines[line] += (
            outcome if result.event else scale.text(found.actual[i]),
            scale.text(found.expected[i]),
            gap,
        )
    table = TextTable("", (*header, "Actual", "Fitted", "Residual"), lines, 2 if named else 1)
    return [Heading(f"Where {subject(result)} is furthest from the fit"), table]


def calls(material: Material) -> list[Block]:
    return [Heading("Right and wrong calls"), picture_of(material, "threshold", None, 320)]


def coefficients(material: Material) -> list[Block]:
    result, truth, coding = material.result, material.document.truth, material.result.coding
    table = coefficient_table(result, truth, _MOST_LEVELS_LISTED).untitled
    shown = [entry for entry in coding.terms if not is_folded(entry, _MOST_LEVELS_LISTED)]
    measured = dict.fromkeys(v for entry in shown for v, skipped in entry.skipped.items() if skipped)
    references = listed([f"“{coding.levels[v][0]}” for {v.label}" for v in measured], len(measured))
    remarks = [f"Levels are compared with {references}."] if references else []
    remarks += [notice.message for notice in result.notices if notice.code not in ROW_NOTICES]
    is_short = equation_terms(result, 0)[1] <= _MOST_TERMS
    return [
        Heading("Coefficients"),
        *([Paragraph((equation(result),))] if is_short else []),
        *shortened(table, 200),
        small_print(f"Standard errors (SE): {errors_name(result)}.", *remarks),
    ]


def fit_figures(material: Material) -> list[Block]:
    cells = fit_table(material.result).rows
    half = math.ceil(len(cells) / 2)
    rows = tuple(
        (*left, *right) for left, right in zip(cells[:half], [*cells[half:], ("", "")], strict=False)
    )
    return [Heading("Fit"), TextTable("", ("Statistic", "Value") * 2, rows, name_columns=4)]


def result_table(key: str, material: Material) -> list[Block]:
    table = TABLES[key](material.result)
    return [Heading(table.title), *shortened(table.untitled)] if table.rows else []


def compared(material: Material) -> list[Block]:
    """The pinned models beside the reported one."""
    document = material.document
    specs = named_specs(document.pinned, document.spec)
    comparison = compare(document.table, specs, chosen_folds(material.view), material.progress)
    current = current_name(specs, document.spec)
    return [
        Heading("Models compared"),
        Paragraph((f"The rest of this report is about {current}. ", shift_sentence(comparison, current))),
        Bullets(tuple(("", f"{name}: ", describe(spec)) for name, spec in specs.items())),
        comparison_table(comparison).untitled,
        small_print(*comparison_notes(comparison)),
    ]


def checks(material: Material) -> list[Block]:
    """Those that passed share one line."""
    lines: list[Rich] = [
        ("", sentence(check.verdict), f" {check.detail}")
        for check in material.checks
        if check.status is not Status.FINE
    ]
    if passed := [check.topic for check in material.checks if check.status is Status.FINE]:
        lines.append(("", "Passed. ", f"{'; '.join(passed)}."))
    plot = Plot("The residuals, seen four ways.", 390, ViewSettings(tab="residuals", residual_plot="four"))
    return [Heading("Checks"), Bullets(tuple(lines)), plot]
