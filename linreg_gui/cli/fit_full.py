"""What `linreg fit --full` adds."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

import numpy as np
import polars as pl

from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.formula import term_text
from linreg_gui.model.formulas.spec import ErrorKind, Errors
from linreg_gui.present.checks.verdicts import report_card
from linreg_gui.present.formatting.numbers import number
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.results.tables import TextTable, diagnostic_statistics, statistics_table, term_tables

from .json_text import json_text

_ROBUST = (ErrorKind.HC0, ErrorKind.HC1, ErrorKind.HC2, ErrorKind.HC3)
_TESTS = ("breusch_pagan", "durbin_watson", "shapiro_wilk", "reset")


def as_text(result: Result) -> str:
    diagnostics = Diagnostics(result)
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


def print_json(result: Result, data: dict[str, Any]) -> None:
    diagnostics, errors = Diagnostics(result), result.spec.errors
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
    print(json_text(data).removesuffix("}"), ', "rows": ', spelt, "}", sep="")
