"""`linreg fit`: fit a model and print it."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.notices import Notice
from linreg_gui.model.shaping.shaped_table import shaping_notices
from linreg_gui.present.results.equation import equation
from linreg_gui.present.tables.fit_tables import coefficient_table, fit_table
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
        *shaping_notices(document.table),
        *skipped,
        *result.notices,
    ]
    output = _as_data(result, notices) if args.json else _as_text(result, notices)
    # A plain fit starts sooner without the answers and the diagnostics.
    if args.focus is not None or args.by is not None:
        from .fit_answers import with_answers

        output = with_answers(output, result, args.focus, args.by)
    if not args.full:
        print(output if isinstance(output, str) else json_text(output))
        return
    from . import fit_full

    if isinstance(output, str):
        print(output, fit_full.as_text(args, document, result), sep="\n\n")
    else:
        fit_full.print_json(args, document, result, output)


def _as_text(result: Result, notices: Sequence[Notice | ImportNote]) -> str:
    parts = [
        f"{equation(result)}\n{rows_used(result)}; standard errors: {errors_name(result)}",
        coefficient_table(result).as_text(),
        fit_table(result).as_text(),
        "\n".join(f"- {notice.message}" for notice in notices),
    ]
    return "\n\n".join(filter(None, parts))


def _as_data(result: Result, notices: Sequence[Notice | ImportNote]) -> dict[str, Any]:
    return {
        "formula": result.spec.formula.text,
        "family": result.family.name,
        **({"event": result.event.level} if result.event else {}),
        **{key: getattr(result, key) for key in ("n_total", "n_used", "rank", "df_resid")},
        **coefficient_table(result).data,
        **fit_table(result).data,
        "notices": [{"code": notice.code, "message": notice.message} for notice in notices],
    }
