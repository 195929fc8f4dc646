"""The data sets that ship with the app."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from functools import cache

from linreg_gui.document import Document, Example
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.shipped import RESOURCES


@dataclass(frozen=True)
class ExampleFile:
    example: Example
    file: str
    formula: str

    def open(self) -> Document:
        from .spreadsheet import read_spreadsheet

        table, _ = read_spreadsheet(RESOURCES / "examples" / self.file)
        document = Document.opened(table.numbered_from_one(), self.example)
        return document.with_formula(read_formula(self.formula, table, document.spec))


@cache
def examples() -> tuple[ExampleFile, ...]:
    entries = tomllib.loads((RESOURCES / "examples" / "examples.toml").read_text(encoding="utf-8"))["example"]
    return tuple(
        ExampleFile(Example(e["name"], e["note"], e["credit"]), e["file"], e["formula"]) for e in entries
    )
