"""Every row of the data, with what the model made of it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from linreg_gui.model.fitting.intervals import Prediction
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.fitting.row_selection import meets
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.predicting.predictor import Predictor
from linreg_gui.model.table import Column, Kind, Table, estimates

FITTED = "fitted"
_STATUSES = ("excluded", "filtered out", FITTED, "missing value", "separated", "test", "zero weight")


@dataclass(frozen=True)
class ExportNames:
    """The exported columns that a script needs."""

    status: str
    # For each category of the model, the column that holds its labels as text.
    labels: dict[Expr, str]
    # Under counts, each row's count less any cases that are held out.
    counts: str


def export_names(result: Result) -> ExportNames:
    table, labels = result.table, {}
    for variable in result.coding.levels:
        name = variable.columns[0]
        labels[variable] = name if table[name].is_category else _unused(f"{name} (as category)", table)
    return ExportNames(_unused("Row status", table), labels, _unused("Cases fitted", table))


def exported_rows(result: Result) -> Table:
    table, target, names = result.table, result.target, export_names(result)
    predicted = result.predict(table)
    known = predicted.estimable & np.isfinite(predicted.fit)
    fitted = np.where(known, predicted.fit, np.nan)
    fitted[result.rows] = result.fitted
    with np.errstate(invalid="ignore"):
        residual = result.target_values(table, slice(None)) - fitted
    leverage = np.full(table.n_rows, np.nan)
    residual[result.rows], leverage[result.rows] = result.residuals, result.leverage
    of = "" if target.is_column else f" ({target.label})"
    centre = estimates(f"Fitted {target.label}", fitted, result.target_column)
    figures = [
        centre,
        Column(
            f"Residual{' (days)' if centre.kind is Kind.DATE else of}",
            Kind.NUMBER,
            residual,
            unit=centre.unit,
        ),
        *_in_own_units(Predictor(result), predicted),
        Column("Leverage", Kind.NUMBER, leverage),
    ]
    labels = {name: variable.columns[0] for variable, name in names.labels.items() if name not in table}
    if result.counts is not None:
        cases = np.bincount(result.rows, result.counts, table.n_rows)
        figures.append(Column(names.counts, Kind.NUMBER, cases))
    added = [
        *figures,
        Column("Excluded", Kind.BOOLEAN, result.spec.excluded(table.n_rows).astype(float)),
        _reasons(result),
    ]
    return Table(
        (
            Column(_unused("Sheet row", table), Kind.NUMBER, table.row_numbers().astype(float)),
            *table.columns,
            *(replace(table[origin].as_category, name=name) for name, origin in labels.items()),
            Column(names.status, Kind.CATEGORY, _statuses(result), _STATUSES),
            *(replace(column, name=_unused(column.name, table)) for column in added),
        )
    )


def _in_own_units(predictor: Predictor, predicted: Prediction) -> list[Column]:
    """The intervals, and the prediction too if the target is transformed."""
    units = predictor.units
    names = predictor.figure_names(predictor.name, "Typical" if units.is_median else "Average")
    figures = zip(names, predictor.restored(predicted), strict=False)
    columns = [estimates(name, values, units.column) for name, values in figures]
    return columns if units.steps else columns[1:]


def _unused(name: str, table: Table) -> str:
    while name in table:
        name += " (model)"
    return name


def _statuses(result: Result) -> np.ndarray:
    table, spec, sample = result.table, result.spec, result.row_selection
    codes = np.full(table.n_rows, _STATUSES.index("missing value"), dtype=np.int32)
    masks = [
        *([("zero weight", table[spec.weights].values == 0)] if spec.weights is not None else []),
        *(("filtered out", ~meets(table[rule.column], rule)) for rule in spec.conditions),
        *([] if sample.separated is None else [("separated", sample.separated)]),
        ("excluded", sample.excluded),
        ("test", sample.test),
        (FITTED, sample.train),
    ]
    for status, mask in masks:
        codes[mask] = _STATUSES.index(status)
    return codes


def _reasons(result: Result) -> Column:
    given = [exclusion for exclusion in result.spec.exclusions if exclusion.reason]
    reasons = tuple(sorted({exclusion.reason for exclusion in given}))
    codes = np.full(result.n_total, -1, dtype=np.int32)
    for exclusion in given:
        codes[exclusion.rows] = reasons.index(exclusion.reason)
    return Column("Reason for exclusion", Kind.CATEGORY, codes, reasons)
