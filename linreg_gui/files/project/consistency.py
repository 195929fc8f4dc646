"""What the rest of the app takes for granted of a value, beyond the types of its fields."""

from __future__ import annotations

from dataclasses import fields
from functools import singledispatch

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.row_filter import COMPARISONS
from linreg_gui.model.formulas.spec import Condition, Exclusion
from linreg_gui.model.table import DAYS, Column, Table
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.source import SETTING_VALUES, Choice, ImportOptions

_IMPORT_SETTINGS = {field.name for field in fields(ImportOptions)} - {"columns"} | {"redone"}


@singledispatch
def inconsistency(value: object) -> str:
    """What is wrong with a value, as the rest of a sentence about it, or empty text."""
    return ""


@inconsistency.register
def _column(column: Column) -> str:
    values = column.values
    if values.dtype != (np.int32 if column.is_category else np.float64):
        return "holds the wrong kind of values"
    if column.is_category:
        if column.unparsed or not -1 <= values.min(initial=-1) <= values.max(initial=-1) < len(column.levels):
            return "has a cell with no label"
        return ""
    if column.levels or max(column.unparsed, default=-1) >= len(values):
        return "has labels that belong to no cell"
    if column.is_date and (((values < DAYS[0]) | (values > DAYS[1])) & ~column.missing).any():
        return "has an impossible date"
    return ""


@inconsistency.register
def _table(table: Table) -> str:
    limits.check_shape(table.n_rows, len(table.columns))
    rows = table.sheet_rows
    if rows is not None and (rows.dtype.kind != "i" or len(rows) != table.n_rows):
        return "does not have one row number for each row"
    return "" if table.columns else "has no columns"


@inconsistency.register
def _formula(formula: Formula) -> str:
    return "" if all(formula.terms) else "has an empty term"


@inconsistency.register
def _condition(condition: Condition) -> str:
    known = condition.op in ("=", "!=") or (condition.op in COMPARISONS and len(condition.values) == 1)
    return "" if known else "is not a rule"


@inconsistency.register
def _exclusion(exclusion: Exclusion) -> str:
    rows = exclusion.rows
    return "" if rows.dtype.kind == "i" and len(rows) and rows.min() >= 0 else "is not a list of rows"


@inconsistency.register
def _options(options: ImportOptions) -> str:
    settings = [*vars(options).items(), *(entry[1:] for entry in options.columns)]
    return next((f"has an unknown {name}" for name, value in settings if not _is_setting(name, value)), "")


@inconsistency.register
def _choice(choice: Choice) -> str:
    known = choice.column is not None or choice.setting in _IMPORT_SETTINGS
    return "" if known and _is_setting(choice.setting, choice.value) else "is not a way to read a file"


def _is_setting(name: str, value: object) -> bool:
    if value is None or name in ("columns", "undone", "redone"):
        return True
    if name in ("header_row", "table"):
        return isinstance(value, int) and value >= 0
    return isinstance(value, str) and value in SETTING_VALUES.get(name, (value,))


@inconsistency.register
def _document(document: Document) -> str:
    table, specs = document.table, document.specs
    names = [name for spec in specs for name in spec.named_columns]
    unshaped, sourced = document.unshaped, [edit.column for edit in document.edits]
    if isinstance(document.source, Generator):
        sourced += [*document.source.features, document.source.target]
    if absent := [n for n in names if n not in table] + [n for n in sourced if n not in unshaped]:
        return f"uses a column, {absent[0][:60]}, that its table does not have"
    exclusions = {exclusion for spec in specs for exclusion in spec.exclusions}
    rows = [int(exclusion.rows.max()) for exclusion in exclusions]
    edited = all(0 <= edit.row < unshaped.n_rows for edit in document.edits)
    if max(rows, default=-1) >= table.n_rows or not edited or not 0 <= document.added_rows <= unshaped.n_rows:
        return "refers to a row that its table does not have"
    return ""
