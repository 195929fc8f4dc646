"""The methods note: where the data came from, and everything that was done to it."""

from __future__ import annotations

import numpy as np

from linreg_gui import __version__
from linreg_gui.document import Document, Example
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.spec import Exclusion, WeightKind
from linreg_gui.model.shaping.following import left_out_of
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.model.shaping.shaped_table import Stage, stages_of
from linreg_gui.model.table import Table
from linreg_gui.model.teaching.generator import FLAWS, Generator
from linreg_gui.model.wording import counted, listed
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import number, percent
from linreg_gui.present.formatting.row_names import named_rows
from linreg_gui.present.tables.text_table import TextTable, errors_name

from .blocks import Block, Bullets, Heading, Paragraph, shortened

# The notices that say why rows were left out.
ROW_NOTICES = ("filtered", "missing", "zero_weight", "excluded", "separated_levels", "separated")
_MOST_ROWS_NAMED = 12
_WEIGHTS = {
    WeightKind.PRECISION: "precisions",
    WeightKind.SURVEY: "survey weights",
    WeightKind.COUNT: "counts",
}


def methods(document: Document, result: Result) -> list[Block]:
    blocks: list[Block] = [Heading("Methods"), Paragraph(("", "Source. ", _source(document)))]
    if decisions := [(note.message,) for note in getattr(document.source, "notes", ())]:
        blocks += [Paragraph(("", "How the file was read.", "")), Bullets(tuple(decisions))]
    if steps := [(_step(stage),) for stage in stages_of(document.table)]:
        blocks += [Paragraph(("", "How the data was shaped, in this order.", "")), Bullets(tuple(steps))]
    blocks += [
        Paragraph(("", "Model. ", f"{_estimation(result)} {searched_sentence(document)}".strip())),
        Paragraph(("", "Rows. ", _rows(document, result))),
    ]
    if exclusions := result.spec.exclusions:
        blocks += _excluded("Excluded rows", exclusions, document.table)
    if left_out := left_out_of(document.recipes):
        blocks += _excluded("Rows excluded before the roll-up", left_out, document.unshaped)
    if document.edits and not document.is_typed:
        edits = tuple(
            (f"{document.unshaped.sheet_row(e.row):,}", e.column, e.before or "(empty)", e.after or "(empty)")
            for e in document.edits
        )
        blocks += shortened(TextTable("Edited cells", ("Row", "Column", "Was", "Now"), edits, name_columns=4))
    return blocks


def _source(document: Document) -> str:
    source, table = document.source, document.unshaped
    size = counted(table.n_rows - document.added_rows, "row")
    if document.is_typed:
        return f"{counted(table.n_rows, 'row')} entered by hand."
    if isinstance(source, Example):
        return f"{source.name}, with {size}. {source.credit}".strip()
    if isinstance(source, Generator):
        settings = [
            f"intercept {number(source.intercept)}",
            f"slope{'s' if len(source.slopes) > 1 else ''} {'; '.join(map(number, source.slopes))}",
            f"noise {number(source.noise)}",
            *(
                f"{flaw.name.lower()} {number(getattr(source, key))}"
                for key, flaw in FLAWS.items()
                if getattr(source, key) != getattr(Generator, key)
            ),
        ]
        return f"Generated, not observed: {size}, from {', '.join(settings)} and seed {source.seed}."
    return f"{source.name}{f', sheet {source.used.sheet}' if source.used.sheet else ''}, with {size}."


def _estimation(result: Result) -> str:
    spec = result.spec
    method = words_for(result).method.removeprefix("ordinary " if spec.weights else "")
    method += f" for the chance of “{result.event.label}”" if result.event else ""
    method += f", weighted by {spec.weights} as {_WEIGHTS[spec.weight_kind]}," if spec.weights else ""
    return (
        f"{spec.formula.text}, fitted by {method} in Linreg {__version__}. "
        f"Standard errors: {errors_name(result)}. Intervals are at {percent(spec.level)} confidence."
    )


def searched_sentence(document: Document) -> str:
    """Empty unless a feature was taken from Suggest."""
    if not document.searched:
        return ""
    return (
        f"Features were searched for among {counted(document.searched, 'column')}, so the p-values are "
        "smaller, and the intervals narrower, than they should be."
    )


def _rows(document: Document, result: Result) -> str:
    sentences = [f"{result.n_used:,} of {counted(result.n_total, 'row')} went into the fit."]
    sentences += [notice.message for notice in result.notices if notice.code in ROW_NOTICES]
    if split := result.spec.split:
        cases, rows = result.row_selection.held, result.row_selection.test
        held = (
            counted(int(np.count_nonzero(rows)), "row")
            if cases is None
            else counted(int(cases.sum()), "case")
        )
        sentences.append(f"{held} held back as a test ({percent(split.test_share)}, {split.label}).")
    if document.added_rows and not document.is_typed:
        sentences.append(f"{counted(document.added_rows, 'row')} added by hand.")
    return " ".join(sentences)


def _step(stage: Stage) -> str:
    recipe, said = stage.recipe, list(stage.remarks) or ([str(stage.trouble)] if stage.trouble else [])
    if isinstance(recipe, RollUp):
        summed = f"Summed: {listed(recipe.totals, 30)}. Other numbers" if recipe.totals else "Numbers"
        return " ".join([f"One row for each {' and '.join(recipe.by)}.", f"{summed} are averaged.", *said])
    return " ".join([f"{recipe.label}.", *said])


def _excluded(title: str, exclusions: tuple[Exclusion, ...], table: Table) -> list[Block]:
    rows = tuple(
        (e.reason or "No reason given", named_rows(table, e.rows, _MOST_ROWS_NAMED), f"{len(e.rows):,}")
        for e in exclusions
    )
    return shortened(TextTable(title, ("Reason", "Rows", "Count"), rows, name_columns=2))
