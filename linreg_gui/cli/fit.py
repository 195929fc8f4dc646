"""`linreg fit`: fit a model and print it."""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from ..model.diagnostics import Diagnostics
from ..model.fitting import fit_spec
from ..model.formula import term_text
from ..model.notices import Notice
from ..model.result import Result
from ..model.spec import ErrorKind, Errors
from ..present.equation import equation
from ..present.numbers import number
from ..present.report_card import report_card
from ..present.sentences import effect_sentences
from ..present.tables import (
    TextTable,
    coefficient_table,
    diagnostic_statistics,
    errors_name,
    model_statistics,
    rows_used,
    statistics_table,
    term_tables,
)
from ..source import FileSource, ImportNote
from . import modelling

_ROBUST = (ErrorKind.HC0, ErrorKind.HC1, ErrorKind.HC2, ErrorKind.HC3)
_TESTS = ("breusch_pagan", "durbin_watson", "shapiro_wilk", "reset")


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
    if not args.json:
        print(_as_text(result, notices))
        if args.full:
            print(f"\n{_diagnostics_as_text(Diagnostics(result))}")
    elif args.full:
        _print_full_json(Diagnostics(result), _as_data(result, notices))
    else:
        print(json.dumps(_plain(_as_data(result, notices))))


def _as_text(result: Result, notices: Sequence[Notice | ImportNote]) -> str:
    parts = [
        f"{equation(result)}\n{rows_used(result)}; standard errors: {errors_name(result)}",
        coefficient_table(result).as_text(),
        statistics_table(model_statistics(result)).as_text(),
        "\n".join(f"- {notice.message}" for notice in notices),
    ]
    return "\n\n".join(filter(None, parts))


def _diagnostics_as_text(diagnostics: Diagnostics) -> str:
    result = diagnostics.result
    errors = _robust_errors(diagnostics)
    rows = tuple(
        (label, *(number(se[j]) for se in errors.values()))
        for j, label in enumerate(result.coefficients.labels)
    )
    tables = (
        *term_tables(diagnostics).values(),
        TextTable("Robust standard errors", ("Term", *errors), rows),
        statistics_table(diagnostic_statistics(diagnostics), "Tests"),
    )
    checks = (
        f"- {check.topic}: {check.status.lower()}. {check.verdict}. {check.detail}"
        + "".join(f" [{remedy.label}]" for remedy in check.remedies if remedy.edit)
        for check in report_card(diagnostics)
    )
    sections = {table.title: table.as_text() for table in tables} | {
        "In words": "\n".join(f"- {sentence.text}" for sentence in effect_sentences(result)),
        "Checks": "\n".join(checks),
    }
    return "\n\n".join(f"{title}\n{text}" for title, text in sections.items() if text)


def _robust_errors(diagnostics: Diagnostics) -> dict[str, np.ndarray]:
    return {kind.value: diagnostics.standard_errors(Errors(kind)) for kind in _ROBUST}


def _print_full_json(diagnostics: Diagnostics, data: dict[str, Any]) -> None:
    import polars as pl

    result, errors = diagnostics.result, diagnostics.result.spec.errors
    robust: dict[str, Any] = {
        kind: None if np.isnan(se).all() else se for kind, se in _robust_errors(diagnostics).items()
    }
    chosen = {"se": result.coefficients.se}
    robust["cluster"] = robust["newey_west"] = None
    if errors.kind is ErrorKind.CLUSTER:
        robust["cluster"] = {"column": errors.cluster, "groups": result.covariance.groups} | chosen
    if errors.kind is ErrorKind.NEWEY_WEST:
        robust["newey_west"] = {"lag": result.covariance.lag, **chosen}
    data["fit"]["press"] = diagnostics.press
    data["coefficients"]["standardised"] = diagnostics.standardised
    for key in ("anova1", "anova2", "vif"):
        table = getattr(diagnostics, key)
        data[key] = table and vars(table) | {"terms": [term_text(term) for term in table.terms]}
    data["robust_se"] = robust
    data["tests"] = {key: (test := getattr(diagnostics, key)) and asdict(test) for key in _TESTS}
    rows = {
        "index": result.rows,
        "fitted": result.fitted,
        "residual": result.residuals,
        "hat": result.leverage,
    }
    rows |= {key: getattr(diagnostics, key) for key in ("rstandard", "rstudent", "cooks", "dffits")}
    # polars spells millions of numbers many times faster than the json module, and with null for NaN.
    spelt = pl.DataFrame(rows).select(pl.all().implode()).write_ndjson().rstrip()
    print(json.dumps(_plain(data)).removesuffix("}"), ', "rows": ', spelt, "}", sep="")


def _as_data(result: Result, notices: Sequence[Notice | ImportNote]) -> dict[str, Any]:
    keys = ("names", "aliased", "estimate", "se", "t", "p", "ci_low", "ci_high")
    return {
        "formula": result.spec.formula.text,
        "n_total": result.n_total,
        "n_used": result.n_used,
        "rank": result.rank,
        "df_resid": result.df_resid,
        "coefficients": {key: getattr(result.coefficients, key) for key in keys},
        "fit": asdict(result.summary),
        **({"test": asdict(result.test)} if result.test else {}),
        "notices": [{"code": notice.code, "message": notice.message} for notice in notices],
    }


def _plain(value: Any) -> Any:
    """Only what JSON can hold, with null for what is undefined."""
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | list | tuple):
        return [_plain(item) for item in (value.tolist() if isinstance(value, np.ndarray) else value)]
    return None if isinstance(value, float) and not math.isfinite(value) else value
