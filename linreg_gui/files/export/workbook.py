"""Saving rows as CSV or .xlsx. A model's workbook also has its predictions, results and a calculator."""

import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from linreg_gui.files.atomic import replacing
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.predicting.typical_rows import Feature, describe_inputs, typical_table
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.table import Table, estimates
from linreg_gui.source import column_letters

from .code.excel import excel_formula
from .csv_out import write_csv
from .file_names import is_workbook
from .rows import exported_rows
from .xlsx_cells import HEADING, PrintedTable, SheetWriter, as_stored, decimal_places, number_format

_CASES, _ANSWER_ROW = 3, 4
_LISTS = "Levels"


def write_table(
    path: Path, name: str, table: Table, marks: tuple[str, str], progress: Progress = unwatched
) -> None:
    """As a sheet called `name` or, with `marks` for its separator and decimal mark, as CSV."""
    if is_workbook(path):
        with _workbook(path) as book:
            SheetWriter(book, name).columns(table, progress)
    else:
        write_csv(table, path, *marks, progress)


def write_rows(
    path: Path,
    result: Result,
    marks: tuple[str, str],
    further: Callable[[], tuple[Mapping[str, Table], Sequence[PrintedTable]]],
    progress: Progress = unwatched,
) -> None:
    """Only a workbook has room for what `further` gives: more sheets of rows, and the tables of results."""
    rows = exported_rows(result)
    if not is_workbook(path):
        write_csv(rows, path, *marks, progress)
        return
    sheets, tables = further()
    with _workbook(path) as book:
        for i, (name, table) in enumerate({"Rows": rows, **sheets}.items()):
            SheetWriter(book, name).columns(table, stage(progress, i, len(sheets) + 1))
        _write_results(_titled(book, "Results", result.spec.formula.text), result, tables)
        _write_calculator(book, result)


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with replacing(path) as file, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = Workbook(file, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None


def _titled(book: Any, name: str, title: str) -> SheetWriter:
    writer = SheetWriter(book, name)
    writer.sheet.hide_gridlines(2)
    writer.sheet.fit_to_pages(1, 0)
    writer.text(0, 0, title, writer.style(bold=True, font_size=14))
    return writer


def _write_results(writer: SheetWriter, result: Result, tables: Sequence[PrintedTable]) -> None:
    for row, notice in enumerate(result.notices, 1):
        writer.text(row, 0, notice.message)
    top = len(result.notices) + 2
    for table in tables:
        top = writer.printed(top, table) if table.rows else top


def _write_calculator(book: Any, result: Result) -> None:
    """A column for each case, with the answer above the values that it is worked out from."""
    writer, rows = _titled(book, "Calculator", "Calculator"), dict[str, int]()
    predictor = Predictor(result, CaseRecipes.for_typing(result.table, result.feature_names))
    writer.sheet.set_column(0, _CASES, 28)

    def cell(case: int, name: str) -> str:
        return f"{column_letters(case)}{rows.setdefault(name, _ANSWER_ROW + 2 + len(rows)) + 1}"

    try:
        formulas = [excel_formula(result, cell_of=partial(cell, case + 1)) for case in range(_CASES)]
    except Refusal as refusal:
        writer.text(1, 0, str(refusal))
        return
    features = describe_inputs(result, [predictor.recipes.columns[name] for name in rows])
    # The answer must follow from the values as they are shown.
    start = {name: round(found.typical, decimal_places(found.column)) for name, found in features.items()}
    typical = predictor.predict(predictor.shaped(typical_table(features, start))).fit
    answer = estimates("", typical, predictor.units.column)
    shown = writer.style(bold=True, num_format="0.0%" if result.event else number_format(answer))
    writer.text(1, 0, "Change the shaded cells. A case that the model cannot predict gives #DIV/0!.")
    for j, name in enumerate(["", *(f"Case {case + 1}" for case in range(_CASES))]):
        writer.text(_ANSWER_ROW - 1, j, name, writer.style(**HEADING, align="right"))
    writer.text(_ANSWER_ROW, 0, predictor.name, writer.style(bold=True))
    stored = "#DIV/0!" if answer.n_missing else as_stored(float(answer.values[0]), answer)
    for j, formula in enumerate(formulas, 1):
        writer.sheet.write_formula(_ANSWER_ROW, j, formula.text, shown, stored)
    for name, row in rows.items():
        column = features[name].column
        writer.text(row, 0, name)
        shaded = writer.style(bg_color="#FFF8E1", border=7, align="right", num_format=number_format(column))
        for j in range(1, _CASES + 1):
            writer.value(row, j, column, start[name], shaded)
    if categories := {rows[name]: found for name, found in features.items() if found.column.is_category}:
        _offer_levels(SheetWriter(book, _LISTS), writer, categories)


def _offer_levels(lists: SheetWriter, calculator: SheetWriter, categories: dict[int, Feature]) -> None:
    """Each category's cells get a list to pick from, which stands on a hidden sheet."""
    lists.sheet.hide()
    for i, (row, feature) in enumerate(categories.items()):
        for j, level in enumerate(feature.levels):
            lists.text(i, j, level)
        source = f"={_LISTS}!$A${i + 1}:${column_letters(len(feature.levels) - 1)}${i + 1}"
        calculator.sheet.data_validation(row, 1, row, _CASES, {"validate": "list", "source": source})
