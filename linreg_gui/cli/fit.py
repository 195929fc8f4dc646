"""`linreg fit`: fit a model and print it."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.notices import Notice
from linreg_gui.present.results.equation import equation
from linreg_gui.present.results.fit_tables import coefficient_table, fit_table
from linreg_gui.present.results.tables import errors_name, rows_used
from linreg_gui.source import FileSource, ImportNote

from . import modelling
from .json_text import json_text


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("fit", help="fit a model and print it")
    modelling.add_arguments(parser)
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
    notices: list[Notice | ImportNote] = [*imported, *skipped, *result.notices]
    if not args.full:
        print(json_text(_as_data(result, notices)) if args.json else _as_text(result, notices))
        return
    # A plain fit starts sooner without the diagnostics.
    from . import fit_full

    if args.json:
        fit_full.print_json(result, _as_data(result, notices))
    else:
        print(_as_text(result, notices), fit_full.as_text(result), sep="\n\n")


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
        **{key: getattr(result, key) for key in ("n_total", "n_used", "rank", "df_resid")},
        **coefficient_table(result).data,
        **fit_table(result).data,
        "notices": [{"code": notice.code, "message": notice.message} for notice in notices],
    }
