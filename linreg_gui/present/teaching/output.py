"""A fit's figures as a course asks for them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from linreg_gui.model.fitting.result import Result
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.teaching.line_loss import is_straight
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.tables.fit_tables import coefficient_table
from linreg_gui.present.tables.text_table import TextTable

_MOST_TERMS = 6


def course_table(result: Result) -> TextTable:
    """The computer output of textbooks and exams, cut to what a projector can hold."""
    table = coefficient_table(result)
    header, rows = ("Term", "Coef", *table.header[2:]), list(table.rows)
    if len(rows) > _MOST_TERMS:
        rows[_MOST_TERMS - 1 :] = [(f"and {len(rows) - _MOST_TERMS + 1:,} more", *[""] * (len(header) - 1))]
    return TextTable("", header, tuple(rows))


def answers(result: Result) -> dict[str, float]:
    """One student's line of an answer key."""
    found, level, figures = result.coefficients, percent(result.spec.level), {"Rows": float(result.n_used)}
    parts = {"Coef": found.estimate, "SE": found.se, result.statistic_name: found.t, "p": found.p}
    parts |= {f"{level} from": found.ci_low, f"{level} to": found.ci_high}
    for j, label in enumerate(found.labels):
        figures |= {f"{label}: {part}": float(values[j]) for part, values in parts.items()}
    of_the_fit = {"r": "r"} if is_straight(result) else {}
    of_the_fit |= {"r2": "R²", "sigma": "RSE"}
    known = (key for key in of_the_fit if key in result.family.figures)
    return figures | {of_the_fit[key]: getattr(result.summary, key) for key in known}


def answer_key(files: Sequence[str], lines: Sequence[dict[str, float]]) -> Table:
    names = Column("File", Kind.CATEGORY, np.arange(len(files), dtype=np.int32), tuple(files))
    figures = (
        Column(name, Kind.NUMBER, np.array([float(f"{line.get(name, np.nan):.6g}") for line in lines]))
        for name in lines[0]
    )
    return Table((names, *figures))
