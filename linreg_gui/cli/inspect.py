"""`linreg inspect`: how a file was read."""

from __future__ import annotations

import argparse
import json

from linreg_gui.files.spreadsheet.reader import describe_reading
from linreg_gui.model.shaping.shaped_table import shaping_notices
from linreg_gui.model.table import Column, Table
from linreg_gui.model.wording import counted
from linreg_gui.source import FileSource, ImportNote

from . import reading

LEVELS_SHOWN = 6


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser("inspect", help="show how a file is read")
    reading.add_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    table, source = reading.read(args)
    print(_as_json(table, source) if args.json else _as_text(table, source))


def _as_json(table: Table, source: FileSource) -> str:
    columns = [
        {
            "name": column.name,
            "kind": column.kind,
            "missing": column.n_missing,
            "levels": list(column.levels) if column.is_category else None,
        }
        for column in table.columns
    ]
    notes = [*source.notes, *(ImportNote(notice.code, notice.message) for notice in shaping_notices(table))]
    notices = [{"code": n.code, "message": n.message, "column": n.column, "rows": n.rows} for n in notes]
    return json.dumps({"n_rows": table.n_rows, "columns": columns, "notices": notices}, indent=2)


def _as_text(table: Table, source: FileSource) -> str:
    width = max(len(name) for name in (*table.names, "Column"))
    size = f"{counted(table.n_rows, 'row')}, {counted(len(table.columns), 'column')}"
    lines = [f"{source.name}: {size}", describe_reading(source.used), ""]
    lines.append(f"{'Column':<{width}}  {'Kind':<8}  {'Missing':>9}  Values")
    lines += [f"{c.name:<{width}}  {c.kind:<8}  {c.n_missing:>9,}  {_values(c)}" for c in table.columns]
    lines += ["", "Import notes" if source.notes else "The file was read as it is."]
    for note in source.notes:
        lines.append(f"{'!' if note.doubtful else '-'} {note.message}")
        if choices := [c for c in note.choices if c.value is not None and c.setting != "redone"]:
            lines.append(f"    {reading.alternatives(choices)}")
    return "\n".join([*lines, *(f"- {notice.message}" for notice in shaping_notices(table))])


def _values(column: Column) -> str:
    if column.is_category:
        more = len(column.levels) - LEVELS_SHOWN
        return ", ".join(column.levels[:LEVELS_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
    present = column.present
    if not len(present):
        return ""
    return f"{column.spell(present.min())} to {column.spell(present.max())} {column.unit}".rstrip()
