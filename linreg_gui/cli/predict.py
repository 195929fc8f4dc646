"""`linreg predict`: fit a model to one file, and predict the cases in another."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.files.export.code.excel import excel_formula
from linreg_gui.files.export.csv_out import csv_chunks, write_csv
from linreg_gui.files.second_file.for_prediction import read_new_cases
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.predictor import Predictor, rows_without_target
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.present.predicting.predictions import predict_cases
from linreg_gui.source import FileSource, ImportOptions

from . import modelling, writing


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
    what = parser.add_mutually_exclusive_group()
    what.add_argument("-o", "--output", type=Path, help="a CSV file to write, in place of standard output")
    what.add_argument("--excel-formula", action="store_true", help="print the model as an Excel formula")
    parser.add_argument("--decimal-comma", action="store_true", help="write 1,5 and separate with semicolons")
    writing.add_arguments(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    separator, decimal = (";", ",") if args.decimal_comma else (",", ".")
    document = modelling.read_document(args)
    if args.output:
        writing.check(args, args.output, [document], filter(None, (args.file, args.new)))
    result = fit_spec(document.table, document.spec)
    if args.excel_formula:
        formula = excel_formula(result, decimal, document.source)
        print(formula.text)
        print(formula.legend, file=sys.stderr)
        return
    cases, remarks = _cases(args, document, result)
    predicted = predict_cases(Predictor(result), cases)
    if args.output:
        write_csv(predicted.table, args.output, separator, decimal)
    else:
        sys.stdout.buffer.writelines(csv_chunks(predicted.table, separator, decimal))
    notices = [notice.message for notice in result.notices]
    print(
        f"Model: {result.spec.formula.text}", *notices, *remarks, predicted.summary, sep="\n", file=sys.stderr
    )


def _cases(args: argparse.Namespace, document: Document, result: Result) -> tuple[Table, list[str]]:
    """The cases to predict, and what was done in reading them."""
    if args.new is None:
        rows = rows_without_target(result)
        if not len(rows):
            raise Refusal(f"Every row of {document.name} has a target. Name a second file of new cases.")
        return document.table.take(rows), []
    first = document.source.options if isinstance(document.source, FileSource) else ImportOptions()
    table, source = read_new_cases(args.new, result, first, ImportOptions(sheet=args.new_sheet))
    return table, [f"{source.name}: {note.message}" for note in source.notes if note.code != "chosen"]
