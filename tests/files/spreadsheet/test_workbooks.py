import io
import shutil
import subprocess
from datetime import date, datetime
from zipfile import ZipFile

import openpyxl
import pytest
import xlwt

from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Kind


def saved(book):
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


@pytest.fixture
def book():
    book = openpyxl.Workbook()
    book.active.title = "Cover"
    book.active["A1"] = "Read me first"
    sheet = book.create_sheet("Data")
    sheet["B2"] = "Shop sales"
    sheet.append([None, "Day", "Share", "Code", "Open", "Mass", "Shop"])
    masses = [1.234, "2,5", "#DIV/0!", 0.1 + 0.7, "broken", 7]
    for i, mass in enumerate(masses):
        day = date(2024, 1, i + 1) if i else datetime(2024, 1, 1, 12)
        sheet.append([None, day, 0.07 + i / 1000, 710 + i, i % 2 == 0, mass, "ab"[i % 2] if i else 7])
        sheet.cell(i + 4, 3).number_format = "0.0%"
        sheet.cell(i + 4, 4).number_format = "00000"
    return book


def test_a_workbook_reads_as_it_looks(read, book):
    table, source = read(saved(book))
    assert (source.used.sheet, source.sheets, table.sheet_row(0)) == ("Data", ("Cover", "Data"), 4)
    assert [column.text(0) for column in table.columns] == [
        "2024-01-01 12:00:00",
        "7",
        "00710",
        "TRUE",
        "1.234",
        "7",
    ]
    assert (table["Share"].unit, table["Share"].values[1]) == ("%", 7.1)
    assert [table["Mass"].text(row) for row in range(1, 5)] == ["2.5", "", repr(0.1 + 0.7), "broken"]
    assert (table["Day"].kind, table["Open"].kind, table["Shop"].levels) == (
        Kind.DATE,
        Kind.BOOLEAN,
        ("7", "a", "b"),
    )


def test_the_sheet_can_be_chosen(read, book):
    for row in (["p", "q"], [1, 2], [3, 5]):
        book["Cover"].append(row)
    assert read(saved(book), sheet="Cover")[0].names == ("p", "q")
    with pytest.raises(Refusal, match="The sheets are Cover and Data"):
        read(saved(book), sheet="Other")


def test_xls(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Old")
    for i, row in enumerate([["g", "x"], ["a", 1.5], ["b", 2], ["c", 4], ["Total", 7.5]]):
        for j, cell in enumerate(row):
            sheet.write(i, j, cell)
    assert read(saved(book))[0]["x"].values.tolist() == [1.5, 2, 4]


def test_xls_formats_are_read_wherever_the_table_starts(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Old")
    for j, (name, code) in enumerate({"share": "0.0%", "code": "00000", "points": '0.0"%"'}.items(), 2):
        sheet.write(3, j, name)
        for i, number in enumerate((0.125, 0.01234) if j == 2 else (710, 35010), 4):
            sheet.write(i, j, number, xlwt.easyxf(num_format_str=code))
    table, _ = read(saved(book))
    assert (table["share"].values.tolist(), table["share"].unit) == ([12.5, 1.234], "%")
    assert (table["code"].levels, table["points"].values.tolist()) == (("00710", "35010"), [710, 35010])


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_every_format_gives_the_same_table(read, book, tmp_path, suffix):
    book.save(tmp_path / "book.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--convert-to", suffix, "book.xlsx"], cwd=tmp_path, check=True)
    tables = (read(content)[0] for content in (saved(book), (tmp_path / f"book.{suffix}").read_bytes()))
    first, second = ([(c.unit, c.levels, *c.values[:2]) for c in table.columns] for table in tables)
    assert first == second


def test_ods(read):
    def row(*cells):
        return (
            "<table:table-row>"
            + "".join(f"<table:table-cell {cell}/>" for cell in cells)
            + "</table:table-row>"
        )

    rows = [row(*(f'office:value-type="string" office:string-value="{name}"' for name in "xy"))]
    for x in (1, 2):
        rows.append(
            row(*(f'office:value-type="{kind}" office:value="0.{x}"' for kind in ("float", "percentage")))
        )
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="One">{"".join(rows)}</table:table>')
    table, _ = read(content.getvalue())
    assert (table["x"].values.tolist(), table["y"].values.tolist()) == ([0.1, 0.2], [10, 20])


def test_a_cut_workbook_is_refused(read, book):
    content = saved(book)
    for size in (4, 100, len(content) // 2, len(content) - 30):
        with pytest.raises(Refusal, match="cut off"):
            read(content[:size])


def test_a_far_cell_is_refused_but_a_far_format_is_not(read, book):
    book["Data"]["XFD1048576"].number_format = "0.0"
    assert read(saved(book))[0].n_rows == 6
    book["Data"]["XFD1048576"] = 1
    with pytest.raises(Refusal, match="too large"):
        read(saved(book))


def test_a_cell_that_the_library_cannot_convert_is_refused(read, book):
    book["Data"]["B5"] = -1e200
    book["Data"]["B5"].number_format = "yyyy-mm-dd"
    with pytest.raises(Refusal, match="damaged"):
        read(saved(book))


def test_the_unpacked_size_is_limited(read, book, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", limits.UNPACKED_BYTES._replace(most=10_000))
    with pytest.raises(Refusal, match="bytes when unpacked"):
        read(saved(book))
