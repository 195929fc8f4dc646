"""What the report says. Page one is for a reader in a hurry, and the rest for whoever checks the work."""

from __future__ import annotations

import math
from dataclasses import replace
from datetime import date
from itertools import groupby

import numpy as np

from linreg_gui.document import Document
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.formulas.formula import term_columns
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed
from linreg_gui.present.checks.check import Check, Status
from linreg_gui.present.checks.checks import run_checks
from linreg_gui.present.comparison import (
    chosen_folds,
    comparison_notes,
    comparison_table,
    current_name,
    describe,
    named_specs,
    shift_sentence,
)
from linreg_gui.present.formatting.numbers import fixed, number, share
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.results.equation import equation
from linreg_gui.present.results.fit_tables import coefficient_table, fit_table
from linreg_gui.present.results.misses import median_miss
from linreg_gui.present.results.tables import TextTable, errors_name, rows_used
from linreg_gui.view_settings import ViewSettings

from .blocks import Block, Bullets, Heading, KeyFigures, Paragraph, Plot, Report, Rich
from .methods import ROW_NOTICES, methods

# What fits on page one.
_FIRST_FINDINGS, _FIRST_CHARACTERS = 5, 700
_PLOT_HEIGHT, _MOST_PANELS = 380, 5
_MOST_TERMS = 40


def report_content(
    document: Document, result: Result, view: ViewSettings, progress: Progress = unwatched
) -> Report:
    checks = tuple(check for check in run_checks(Diagnostics(result), progress) if check.applies)
    first, further = _findings(result)
    features, today = result.spec.formula.features, date.today()
    blocks: list[Block] = [Paragraph(_summary(result), "lead"), KeyFigures(_key_figures(result))]
    if first:
        more = [Paragraph(("More findings follow on the next page.",), "small")] if further else []
        blocks += [Heading("What the data shows"), Bullets(first), *more]
    plot, *later_plots = _fit_plots(result, view)
    blocks += [plot, Heading("How far to trust it"), Bullets(_trust(result, checks))]
    if further:
        blocks += [Heading("More findings", new_page=True), Bullets(further)]
    blocks += [Heading("The model", new_page=not further), *_model(document, result), *later_plots]
    blocks += _compared(document, view, progress)
    rows = tuple((check.topic.value, check.status.value, _grounds(check)) for check in checks)
    blocks += [Heading("Checks"), TextTable("", ("Check", "Result", "Grounds"), rows, name_columns=3)]
    caption = "The residuals, checked for straightness, spread, normality and influence."
    blocks.append(Plot(caption, 420, ViewSettings(tab="residuals", residual_plot="four")))
    subject = _subject(result)
    title = (
        f"How {subject} varies with {listed(features)}"
        if len(features) <= 3
        else f"What {subject} varies with"
    )
    return Report(
        title if features else f"The average of {subject}",
        f"{document.name}  ·  {rows_used(result)}  ·  {today.day} {today:%B %Y}",
        (*blocks, *methods(document, result)),
    )


def _grounds(check: Check) -> str:
    plain = check.status in (Status.FINE, Status.NOT_JUDGED)
    return check.detail if plain else f"{check.verdict}. {check.detail}"


def _compared(document: Document, view: ViewSettings, progress: Progress) -> list[Block]:
    """The pinned models beside the reported one."""
    specs = named_specs(document.pinned, document.spec)
    if len(specs) < 2:
        return []
    try:
        comparison = compare(document.table, specs, chosen_folds(view), progress)
    except Refusal as refusal:
        return [Heading("Models compared"), Paragraph((str(refusal),))]
    current = current_name(specs, document.spec)
    models = tuple(("", f"{name}: ", describe(spec)) for name, spec in specs.items())
    shift = shift_sentence(comparison, current)
    return [
        Heading("Models compared"),
        Paragraph((f"The rest of this report is about {current}. ", shift)),
        Bullets(models),
        replace(comparison_table(comparison), title=""),
        Paragraph((" ".join(comparison_notes(comparison)),), "small"),
    ]


def _subject(result: Result) -> str:
    target = result.spec.formula.target
    return target.unlogged.label


def _explained(result: Result) -> str:
    """R² as a percentage, if it is a share of the variation at all. Only a perfect fit reads as 100%."""
    r2, formula = result.summary.r2, result.spec.formula
    if not (formula.intercept and formula.terms and math.isfinite(r2) and result.df_resid):
        return ""
    return f"{fixed(100 * r2, 0 if 0.01 <= r2 < 0.99 or r2 == 1 else len(share(r2)) - 4)}%"


def _summary(result: Result) -> Rich:
    formula, parts = result.spec.formula, [""]
    if not result.df_resid:
        return ("There are too few rows to say how well this model fits.",)
    if explained := _explained(result):
        several = len(formula.features) > 1
        scale = ", in percentage terms" if formula.target.log_base else ""
        who = listed(formula.features) if len(formula.features) <= 6 else "The features"
        parts[-1] += f"{who} {'together account' if several else 'accounts'} for "
        parts += [explained, f" of the variation in {_subject(result)}{scale}. "]
    if result.summary.f_p > 1 - result.spec.level:
        parts += ["Chance alone could give a pattern this strong.", " "]
    if miss := median_miss(result):
        parts[-1] += "Half of the model's misses are under "
        parts += [miss, ""]
        if unseen := median_miss(result, Role.TEST):
            parts[-1] += ", and under "
            parts += [unseen, " on the rows held back as a test"]
        parts[-1] += "."
    return tuple(parts)


def _key_figures(result: Result) -> tuple[tuple[str, str], ...]:
    figures = (
        (_explained(result), "of the variation explained (R²)"),
        (median_miss(result), "median miss"),
        (number(result.n_used), "rows fitted" if result.n_used > 1 else "row fitted"),
    )
    return tuple(pair for pair in figures if pair[0])


def _findings(result: Result) -> tuple[tuple[Rich, ...], tuple[Rich, ...]]:
    """Those for page one, and the rest. Features take turns, the clearest first."""
    order = _by_clarity(result)
    sentences = sorted(effect_sentences(result), key=lambda s: (order.index(s.feature), -s.clarity))
    turns = [turn for _, own in groupby(sentences, lambda s: s.feature) for turn, _ in enumerate(own)]
    chosen: set[int] = set()
    for i in sorted(range(len(sentences)), key=turns.__getitem__)[:_FIRST_FINDINGS]:
        if not chosen or sum(len(sentences[j].text) for j in (*chosen, i)) <= _FIRST_CHARACTERS:
            chosen.add(i)
    return (
        tuple(s.parts for i, s in enumerate(sentences) if i in chosen),
        tuple(s.parts for i, s in enumerate(sentences) if i not in chosen),
    )


def _fit_plots(result: Result, view: ViewSettings) -> list[Plot]:
    """The one for page one, and a larger one for later if it cannot show every feature."""
    settings = replace(view, tab="fit", activity=None, strip=True, true_line=True)
    features, title = _by_clarity(result), "The data and the fitted model"
    if len(features) <= _MOST_PANELS:
        return [Plot(f"{title}.", _PLOT_HEIGHT, settings)]
    focus = view.focus if view.focus in features else features[0]
    return [
        Plot(f"{title}, along {focus}.", _PLOT_HEIGHT, replace(settings, focus=focus)),
        Plot(f"{title}, feature by feature.", 600, replace(settings, focus=None)),
    ]


def _by_clarity(result: Result) -> list[str]:
    """The features, starting with the one whose effect is least in doubt."""
    clarity = dict.fromkeys(result.spec.formula.features, 0.0)
    for column, t in zip(result.coding.coefficients, np.nan_to_num(result.coefficients.t), strict=True):
        clarity |= {name: max(abs(t), clarity[name]) for name in term_columns(column.term)}
    return sorted(clarity, key=lambda name: -clarity[name])


def _trust(result: Result, checks: tuple[Check, ...]) -> tuple[Rich, ...]:
    warnings = [check.verdict for check in checks if check.status is Status.WARNING]
    judged = sum(check.status is not Status.NOT_JUDGED for check in checks)
    items: list[Rich] = []
    if warnings:
        verb = "needs" if len(warnings) == 1 else "need"
        items.append(
            ("", f"{len(warnings)} of {len(checks)} checks {verb} attention. ", ". ".join(warnings) + ".")
        )
    elif judged == len(checks):
        items.append(("", f"None of the {judged} checks that apply", " found a problem with the model."))
    else:
        items.append(("", f"Only {judged} of {len(checks)} checks", " could be made, so take care."))
    if left_out := [notice.message for notice in result.notices if notice.code in ROW_NOTICES]:
        items.append((" ".join(left_out),))
    if result.spec.formula.terms:
        items.append(("These are patterns in this data. On their own they do not show cause and effect.",))
    return tuple(items)


def _model(document: Document, result: Result) -> list[Block]:
    table = coefficient_table(result, document.truth.true_coefficients if document.truth else None)
    cells = fit_table(result).rows
    half = math.ceil(len(cells) / 2)
    rows = tuple(
        (*left, *right) for left, right in zip(cells[:half], [*cells[half:], ("", "")], strict=False)
    )
    remarks = [notice.message for notice in result.notices if notice.code not in ROW_NOTICES]
    bases = (pair for c in result.coding.coefficients for pair in result.coding.compared_with(c).items())
    compared = [f"{variable.label} is compared with {level}." for variable, level in dict(bases).items()]
    return [
        Paragraph((equation(result, _MOST_TERMS),), "equation"),
        table,
        Paragraph(
            (" ".join([f"Standard errors (SE): {errors_name(result)}.", *compared, *remarks]),), "small"
        ),
        TextTable("Fit", ("Statistic", "Value") * 2, rows, name_columns=4),
    ]
