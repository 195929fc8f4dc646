"""A project that uses every saved setting, and a way to compare two of them."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.project import Project
from linreg_gui.model.fitting.fit import read_formula
from linreg_gui.model.formulas.spec import Condition, ErrorKind, Errors, Split
from linreg_gui.model.table import Column, Kind, Table
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.source import Choice, FileSource, ImportNote, ImportOptions
from linreg_gui.view_settings import ViewSettings

N = 1_200
GENERATOR = Generator((2.0, -1.0), 5.0, 3.0, 20, 4, 1.5, 2.0, 0.1, 0.2, 0.3, 0.4)


def full_project(folder):
    row = np.arange(N)
    area = 40 + row * 37 % 101 / 3
    price = 900 + 118.2 * area + row % 3 * 500 + (row * 7919 % 613)
    table = Table(
        (
            Column.from_values("Ref", [f"H{i:04}" for i in row]),
            Column("Area m²", Kind.NUMBER, np.where(row == 4, np.nan, area), unparsed={4: "ask"}),
            Column.from_values("Region", [("=1+1", "R&D", 'a"b')[i % 3] for i in row]),
            Column("Sold", Kind.DATE, 19_000.0 + row % 400),
            Column("Garden", Kind.BOOLEAN, (row % 7 < 3).astype(float)),
            Column("Weight", Kind.NUMBER, 1.0 + row % 4),
            Column("Lot", Kind.NUMBER, 1.0 + row % 5, doubt="Is 1,234 one or a thousand?"),
            Column("Price", Kind.NUMBER, price, unit="€"),
        ),
        row + 4,
    )
    options = ImportOptions(separator=";", columns=(("Sold", "date_order", "dmy"),), undone=("totals",))
    choices = (Choice("Keep it", "undone", "title"), Choice("Row 1", "header_row", 1))
    note = ImportNote("title", "2 title rows were skipped.", None, (1, 2), (("Homes",), ("Q1",)), choices)
    used = replace(options, encoding="cp1252", decimal=",", header_row=3)
    document = Document.opened(
        table,
        FileSource(
            "homes.csv", str(folder / "homes.csv"), options, (note,), used, ("Q1",), tuple(range(8)), "9 1"
        ),
    )
    text = "log(Price) ~ `Area m²` * Region + I(`Area m²`**2/100) + years(Sold) + Garden"
    document = document.with_spec(
        formula=read_formula(text, table, document.spec),
        weights="Weight",
        references=(("Region", "R&D"),),
        errors=Errors(ErrorKind.NEWEY_WEST, lag=2),
        level=0.9,
        split=Split(0.2, 7),
        conditions=(Condition("Price", ">", ("5700",)),),
    )
    document = document.with_added_row().with_cells([(9, "Price", 8_000.0)])
    document = document.excluding(np.isin(np.arange(N + 1), (7, 8)), "Flooded <img src=x>")
    document = replace(document, pinned=(document.spec, replace(document.spec, split=None)))
    return Project(document, ViewSettings(tab="residuals", camera=(10.0, 20.0), what_if={"Region": "R&D"}))


def plain(value):
    """Nested lists that are equal if the values are, to the last bit."""
    if is_dataclass(value):
        names = (f.name for f in fields(value) if f.compare)
        return [type(value).__name__, *((name, plain(getattr(value, name))) for name in names)]
    if isinstance(value, np.ndarray):
        return [str(value.dtype), value.tobytes()]
    return [plain(item) for item in value] if isinstance(value, tuple) else value
