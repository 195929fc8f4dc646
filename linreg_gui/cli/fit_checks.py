"""The checks for `linreg fit --full`, each remedy with the arguments that would apply it."""

from __future__ import annotations

import argparse
import shlex
from collections.abc import Iterator
from typing import Any

from linreg_gui.document import Document
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.checks.check import Check, Status
from linreg_gui.present.checks.checks import run_checks

from .spelling import flags_for


def checks_data(
    args: argparse.Namespace, document: Document, diagnostics: Diagnostics
) -> list[dict[str, Any]]:
    return [
        {
            "topic": check.topic.key,
            "status": check.status.name.lower(),
            "message": check.message,
            "rows": [document.table.sheet_row(row) for row in check.rows],
            "column": next(iter(check.columns), None),
            "remedies": list(_remedies(args, document, check)),
        }
        for check in run_checks(diagnostics)
    ]


def checks_text(args: argparse.Namespace, document: Document, diagnostics: Diagnostics) -> str:
    checks = [check for check in run_checks(diagnostics) if check.applies]
    lines = [
        f"- {check.topic}: {check.status.lower()}. {check.message}"
        + "".join(f" [{remedy.label}]" for remedy in check.remedies if remedy.edit)
        for check in checks
    ]
    ways = (
        way for check in checks if check.status is Status.WARNING for way in _remedies(args, document, check)
    )
    if first := next((way for way in ways if way["flags"]), None):
        lines.append(f"Next: {first['label']}, with {shlex.join(first['flags'])}")
    return "\n".join(lines)


def _remedies(args: argparse.Namespace, document: Document, check: Check) -> Iterator[dict[str, Any]]:
    for remedy in check.remedies:
        try:
            yield {
                "label": remedy.label,
                "flags": remedy.edit and flags_for(args, document, remedy.edit(document)),
            }
        except Refusal:
            # A lag is refused where a period is doubled.
            continue
