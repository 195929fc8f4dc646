"""`linreg fit`: fit a model and print it."""

from __future__ import annotations

import argparse
from collections.abc import Sequence

from linreg_gui.document import Document
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.notices import Notice
from linreg_gui.present.results.equation import equation
from linreg_gui.present.tables.fit_tables import ResultTable, coefficient_table, fit_table
from linreg_gui.present.tables.text_table import errors_name, rows_used
from linreg_gui.source import FileSource, ImportNote

from . import modelling
from .json_text import json_text


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("fit", help="fit a model and print it")
    modelling.add_arguments(parser)
    parser.add_argument(
        "--focus",
        metavar="FEATURE",
        help="add its effect, and for a category its means and their differences",
    )
    parser.add_argument("--by", metavar="COLUMN", help="also fit each of this column's groups by itself")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--full", action="store_true", help="add ANOVA, VIF, tests and checks; with --json, every row too"
    )
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    skipped: list[Notice] = []
    document = modelling.read_document(args, skipped)
    result = fit_spec(document.table, document.spec)
    imported = document.source.notes if isinstance(document.source, FileSource) else ()
    notices: list[Notice | ImportNote] = [
        *imported,
        *modelling.shaping_notices(document),
        *skipped,
        *result.notices,
    ]
    (_print_json if args.json else _print_text)(args, document, result, notices)


def _answers(args: argparse.Namespace, result: Result) -> tuple[list[str], list[ResultTable]] | None:
    if args.focus is None and args.by is None:
        return None
    # A plain fit starts sooner without the code of the answers, and of the diagnostics.
    from .fit_answers import answers

    return answers(result, args.focus, args.by)


def _print_text(
    args: argparse.Namespace, document: Document, result: Result, notices: Sequence[Notice | ImportNote]
) -> None:
    parts = [
        f"{equation(result)}\n{rows_used(result)}; standard errors: {errors_name(result)}",
        coefficient_table(result).as_text(),
        fit_table(result).as_text(),
        "\n".join(f"- {notice.message}" for notice in notices),
    ]
    if asked := _answers(args, result):
        words, tables = asked
        parts += ["\n".join(f"- {text}" for text in words), *(f"{t.title}\n{t.as_text()}" for t in tables)]
    if args.full:
        from . import fit_full

        parts.append(fit_full.as_text(args, document, result))
    print(*filter(None, parts), sep="\n\n")


def _print_json(
    args: argparse.Namespace, document: Document, result: Result, notices: Sequence[Notice | ImportNote]
) -> None:
    data = {
        "formula": result.spec.formula.text,
        "family": result.family.name,
        **({"event": result.event.level} if result.event else {}),
        **{key: getattr(result, key) for key in ("n_total", "n_used", "rank", "df_resid")},
        **coefficient_table(result).data,
        **fit_table(result).data,
        "notices": [{"code": notice.code, "message": notice.message} for notice in notices],
    }
    if asked := _answers(args, result):
        data["in_words"], tables = asked
        for table in tables:
            data |= table.data
    if args.full:
        from . import fit_full

        fit_full.print_json(args, document, result, data)
    else:
        print(json_text(data))
