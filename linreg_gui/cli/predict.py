"""`linreg predict`: fit a model to one file, and predict the cases in another."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.files.export.csv_out import csv_chunks
from linreg_gui.files.export.workbook import write_table
from linreg_gui.files.second_file.for_prediction import planned_value, read_new_cases
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.forecast import forecast
from linreg_gui.model.predicting.future_rows import Plan
from linreg_gui.model.predicting.gaps import furthest_rows
from linreg_gui.model.predicting.predictor import Predictor, rows_without_target
from linreg_gui.model.predicting.series import Series, forecast_recipes, time_column
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.model.wording import listed
from linreg_gui.present.predicting.forecast import forecast_cases
from linreg_gui.present.predicting.new_cases import PredictedCases, predict_cases, solve_cases
from linreg_gui.source import FileSource, ImportOptions

from . import modelling, writing
from .json_text import json_text

_FIGURES = ("value", "ci_low", "ci_high", "pi_low", "pi_high")
# As rows, as JSON, and what to say about it.
Answer = tuple[Table, dict[str, Any], list[str]]


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "predict",
        help="predict new cases, with intervals",
        description="Fit a model to FILE, and write the cases in NEW as CSV with their predictions.",
    )
    modelling.add_arguments(parser)
    parser.add_argument(
        "new", metavar="NEW", type=Path, nargs="?", help="the new cases (default: FILE's rows with no target)"
    )
    parser.add_argument("--new-sheet", metavar="NAME", help="the sheet of NEW, if it is a workbook")
    ask = parser.add_argument_group("other questions").add_mutually_exclusive_group().add_argument
    ask("--ahead", metavar="N", type=_positive, help="forecast the next N periods")
    ask(
        "--solve-for", metavar="FEATURE", default="", help="find its value: NEW holds the target and the rest"
    )
    ask("--why", action="store_true", help="add each feature's part in the gap from the average")
    ask("--furthest", metavar="N", type=_positive, help="list FILE's N rows that are furthest from the fit")
    parser.add_argument(
        "--set",
        metavar="FEATURE=VALUE",
        action="append",
        default=[],
        help='with --ahead, a value for the coming periods, or one each: "ads=100|120|150"',
    )
    parser.add_argument(
        "--from-latest",
        action="store_true",
        help="with --ahead, start a wandering series where it is now, as the window does",
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "-o", "--output", type=Path, help="a .csv or .xlsx to write, in place of standard output"
    )
    what.add_argument("--json", action="store_true", help="print the values and intervals as JSON")
    what.add_argument("--excel-formula", action="store_true", help="print the model as an Excel formula")
    writing.add_marks(parser.add_argument)
    writing.add_arguments(parser)
    parser.set_defaults(run=run)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 1 or more")
    return int(text)


def run(args: argparse.Namespace) -> None:
    if args.new and (args.ahead or args.furthest):
        raise Refusal("--ahead and --furthest use FILE alone. For other features' coming values, use --set.")
    if (args.set or args.from_latest) and not args.ahead:
        raise Refusal("--set and --from-latest need --ahead.")
    document = modelling.read_document(args)
    if args.output:
        writing.check(args, args.output, [document], filter(None, (args.file, args.new)))
    result = fit_spec(document.table, document.spec)
    if args.excel_formula:
        formula = excel_formula(result, args.marks[1], document.source)
        print(formula.text)
        print(formula.legend, file=sys.stderr)
        return
    table, data, remarks = (
        _furthest(result, args.furthest) if args.furthest else _answer(args, document, result)
    )
    if args.json:
        print(json_text(data))
    elif args.output:
        write_table(args.output, "Predictions", table, args.marks)
    else:
        sys.stdout.buffer.writelines(csv_chunks(table, *args.marks))
    notices = [notice.message for notice in (*modelling.shaping_notices(document), *result.notices)]
    print(f"Model: {result.spec.formula.text}", *notices, *remarks, sep="\n", file=sys.stderr)


def _furthest(result: Result, count: int) -> Answer:
    table = furthest_rows(result, count)
    added = (column.values for column in table.columns[len(result.table.columns) :])
    return (
        table,
        dict(zip(("fitted", "residual", "residual_percent"), added, strict=False), rows=table.sheet_rows),
        [],
    )


def _answer(args: argparse.Namespace, document: Document, result: Result) -> Answer:
    if args.ahead:
        predicted = _forecast(args, result)
        data = {**_data(predicted), "periods": _as_text(predicted.given)} if args.json else {}
        return predicted.table, data, [predicted.summary]
    cases, remarks = _cases(args, document, result)
    # The model's own rows have their computed columns already.
    predictor = Predictor.for_file(result, cases, args.solve_for) if args.new else Predictor(result)
    if args.solve_for:
        predicted = solve_cases(predictor, cases, args.solve_for)
    else:
        predicted = predict_cases(predictor, cases, why=args.why)
    return predicted.table, _data(predicted) if args.json else {}, [*remarks, predicted.summary]


def _forecast(args: argparse.Namespace, result: Result) -> PredictedCases:
    if (time := time_column(result)) is None:
        raise Refusal("A forecast needs a column of dates or periods, and this data has none.")
    columns, plans = forecast_recipes(result), {}
    for text in args.set:
        name, _, cells = text.partition("=")
        column = (columns.columns | columns.optional).get(name) or result.table[name]
        plans[name] = [
            Plan(period, planned_value(cell, column)) for period, cell in enumerate(cells.split("|"))
        ]
    found = forecast(result, Series.of(result, time), args.ahead, plans, from_latest=args.from_latest)
    if fixed := [name for name in plans if name not in found.rows.free]:
        raise Refusal(
            f"{listed(fixed)} cannot be set. The forecast can take {listed(found.rows.free) or 'nothing'}."
        )
    return forecast_cases(found)


def _data(predicted: PredictedCases) -> dict[str, Any]:
    """Dates are days from 1970."""
    data: dict[str, Any] = dict(zip(_FIGURES, predicted.found.figures, strict=True))
    if predicted.means is not None:
        data["mean"] = predicted.means
    if predicted.parts:
        data["why"] = vars(predicted.parts)
    notes = predicted.added[-1]
    return data | {"notes": np.array([*notes.levels, None])[notes.values]}


def _as_text(table: Table) -> dict[str, list[str]]:
    return {column.name: list(map(column.text, range(table.n_rows))) for column in table.columns}


def _cases(args: argparse.Namespace, document: Document, result: Result) -> tuple[Table, list[str]]:
    """The cases to predict, and what was done in reading them."""
    if args.new is None:
        lacking = args.solve_for or "target"
        rows = (
            np.flatnonzero(result.table[lacking].missing) if args.solve_for else rows_without_target(result)
        )
        if not len(rows):
            raise Refusal(f"No row of {document.name} lacks its {lacking}. Name a second file of new cases.")
        return document.table.take(rows), []
    first = document.source.conventions if isinstance(document.source, FileSource) else ImportOptions()
    options = ImportOptions(sheet=args.new_sheet)
    table, source = read_new_cases(args.new, result, first, options, solve_for=args.solve_for)
    return table, [f"{source.name}: {note.message}" for note in source.notes if note.code != "chosen"]
