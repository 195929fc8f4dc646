"""Formats, merges, hidden rows and formulas mean the same in every kind of workbook."""

import io
import shutil
import struct
import subprocess
from datetime import timedelta
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest

from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Refusal, fit
from linreg_gui.source import ImportOptions

SHARES = [0.125, 0.071, 0.3, 0.42, 0.055, 0.9]


def saved(*rows, prepare=lambda sheet: None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    prepare(book.active)
    book.save(content)
    return content.getvalue()


def marked_up():
    def prepare(sheet):
        for row in (2, 3, 5, 7):
            sheet.cell(row, 2).number_format = "0.0%"
        sheet.merge_cells("A2:A4")
        sheet.merge_cells("A5:A7")
        sheet.row_dimensions[3].hidden = True

    rows = (["North" if i < 3 else "South", x, timedelta(hours=9.5 * i + 1)] for i, x in enumerate(SHARES))
    return saved(["Region", "Share", "Worked"], *rows, prepare=prepare)


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_markup_is_applied_to_whole_columns(read, tmp_path, suffix):
    (tmp_path / "book.xlsx").write_bytes(marked_up())
    if suffix != "xlsx":
        if not shutil.which("soffice"):
            pytest.skip("needs LibreOffice")
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        subprocess.run(["soffice", profile, "--convert-to", suffix, "book.xlsx"], cwd=tmp_path, check=True)
    content = (tmp_path / f"book.{suffix}").read_bytes()
    table, source = read(content)
    assert (table["Share"].values.tolist(), table["Share"].unit) == ([12.5, 7.1, 30, 42, 5.5, 90], "%")
    assert [table["Region"].text(row) for row in range(6)] == ["North"] * 3 + ["South"] * 3
    assert table["Worked"].values == pytest.approx(9.5 * np.arange(6) + 1)
    assert table["Worked"].unit == "hours"
    (note,) = (note for note in source.notes if note.code == "hidden_rows")
    assert "hides 1 of the 6 rows" in note.message
    assert read(content, ImportOptions().choose(note.choices[0]))[0].sheet_rows.tolist() == [2, 4, 5, 6, 7]


def test_one_percent_among_plain_numbers_is_read_as_stored(read):
    def prepare(sheet):
        sheet["B3"].number_format = "0%"

    table, _ = read(saved(["x", "Share"], *enumerate(SHARES), prepare=prepare))
    assert (table["Share"].values.tolist(), table["Share"].unit) == (SHARES, "")


def test_a_percent_typed_as_text_joins_the_formatted_ones(read):
    def prepare(sheet):
        for cell in (*sheet["B"], sheet["A1"]):
            cell.number_format = "0%"

    table, _ = read(saved(["x", "Share"], *enumerate([*SHARES, "15%"]), prepare=prepare))
    assert table["Share"].values.tolist() == [12.5, 7.1, 30, 42, 5.5, 90, 15]


def xlsb(rows):
    """A binary workbook whose second column has the built-in percent format."""

    def record(kind, body=b""):
        return (
            (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7]))
            + bytes([len(body)])
            + body
        )

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    cells = b""
    for i, row in enumerate(rows):
        cells += record(0, struct.pack("<I13x", i))
        for j, cell in enumerate(row):
            kind, value = (6, text(cell)) if isinstance(cell, str) else (5, struct.pack("<d", cell))
            cells += record(kind, struct.pack("<II", j, j) + value)
    styles = [record(47, struct.pack("<HH12x", 0, number)) for number in (0, 10)]
    link = '<Relationships><Relationship Id="r1" Target="worksheets/sheet1.bin"/></Relationships>'
    area = record(148, struct.pack("<IIII", 0, len(rows) - 1, 0, 1))
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        sheets = record(156, bytes(8) + text("r1") + text("One")) + record(144)
        archive.writestr("xl/workbook.bin", sheets + record(157, bytes(26)) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", link)
        archive.writestr("xl/styles.bin", record(617, struct.pack("<I", 2)) + b"".join(styles) + record(618))
        archive.writestr("xl/worksheets/sheet1.bin", area + record(145) + cells + record(146))
    return content.getvalue()


def test_xlsb_percents(read):
    table, _ = read(xlsb([("x", "Share"), *enumerate(SHARES)]))
    assert (table["Share"].values.tolist(), table["Share"].unit) == ([12.5, 7.1, 30, 42, 5.5, 90], "%")


def test_a_password_is_named_as_the_cause(read):
    container = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(1_000) + "EncryptedPackage".encode("utf-16-le")
    with pytest.raises(Refusal, match="protected by a password"):
        read(container)


@pytest.fixture
def workbook(reference):
    return lambda name: read_spreadsheet(reference / "workbooks" / f"{name}.xlsx")


@pytest.mark.parametrize("name", ["plain", "spilled", "partly_formatted"])
def test_reference_percents_give_one_slope(workbook, name):
    slope = fit(workbook(f"percent_{name}")[0], "Price ~ Margin").coefficients.estimate[1]
    assert slope == pytest.approx(2.0154, abs=5e-5)


@pytest.mark.parametrize("name", ["attribute_order", "prefixed_tags"])
def test_reference_percents_in_other_writers_xml(workbook, name):
    rate = workbook(f"percent_{name}")[0]["Rate"].values
    assert (rate.min(), rate.max()) == (5, 62.5)


@pytest.mark.parametrize("name", ["never_calculated", "cached_as_zero"])
def test_reference_formulas_without_results_are_never_fitted(workbook, name):
    with pytest.raises(Refusal, match=r"Profit has 24 formulas with no result.*save it"):
        fit(workbook(f"formulas_{name}")[0], "Profit ~ Ads")


def test_reference_merges_filters_and_hidden_sheets(workbook):
    assert fit(workbook("merged_labels")[0], "Sales ~ Ads + Region").n_used == 24
    assert any(
        "A filter hides 12 of the 24 rows" in note.message for note in workbook("filtered_rows")[1].notes
    )
    assert workbook("hidden_lookup_sheet")[1].used.sheet == "Sheet"
    with pytest.raises(Refusal, match="CQ1048576"):
        workbook("one_far_cell")
