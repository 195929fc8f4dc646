"""Workbooks as other programs than Excel write them, and as offices fill them."""

import io
import struct
import zipfile

import openpyxl
import pytest

from linreg_gui.model.refusal import Refusal
from tests.files.spreadsheet.test_derived_rows import doubts
from tests.files.spreadsheet.test_downloads import note_of, spelt
from tests.files.spreadsheet.test_workbooks import saved


@pytest.mark.parametrize(("n_rows", "asked"), [(20, []), (200, ["sheet"])])
def test_a_much_longer_sheet_is_a_close_rival(read, n_rows, asked):
    book = openpyxl.Workbook()
    for sheet, size in ((book.active, 20), (book.create_sheet("Towns"), n_rows)):
        for row in [["x", "y"], *([i, i * i % 7 + 0.5] for i in range(size))]:
            sheet.append(row)
    table, source = read(saved(book))
    assert (table.n_rows, doubts(source)) == (20, asked)
    assert read(saved(book), source.options.choose(note_of(source, "sheet").choices[0]))[0].n_rows == n_rows


def test_a_workbook_whose_archive_states_two_times_for_a_part_opens(read):
    book = openpyxl.Workbook()
    for row in (["x", "y"], [1, 2], [3, 5]):
        book.active.append(row)
    content = bytearray(saved(book))
    for part in zipfile.ZipFile(io.BytesIO(content)).infolist():
        content[part.header_offset + 10] ^= 1
    assert spelt(read(bytes(content))[0]["y"]) == "2|5"


def test_a_workbook_may_be_written_in_utf16(read):
    book = openpyxl.Workbook()
    for row in (["x", "größe"], [1, 2], [3, 5]):
        book.active.append(row)
    parts = zipfile.ZipFile(io.BytesIO(saved(book)))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as wide:
        for name in parts.namelist():
            wide.writestr(name, parts.read(name).decode().split("?>")[-1].encode("utf-16"))
    assert spelt(read(content.getvalue())[0]["größe"]) == "2|5"


def test_the_bare_records_of_a_simple_writer_are_a_workbook(read):
    names = [struct.pack("<6Hc", 0x204, 9, 0, j, 0, 1, name) for j, name in enumerate((b"x", b"y"))]
    numbers = [struct.pack("<5Hd", 0x203, 14, i, j, 0, i * i + j / 2) for i in (1, 2, 3) for j in (0, 1)]
    content = b"".join([struct.pack("<6H", 0x809, 8, 0, 0x10, 0, 0), *names, *numbers, b"\x0a\0\0\0"])
    assert spelt(read(content)[0]["y"]) == "1.5|4.5|9.5"


def test_a_circle_of_short_sectors_is_damage(read):
    def entry(name, kind, child, first, size):
        spelt = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBB3i36x2i4x", spelt, len(spelt), kind, 1, -1, -1, child, first, size)

    def table(*sectors):
        return struct.pack(f"<{len(sectors)}i", *sectors).ljust(512, b"\xff")

    start = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack(
        "<16x5H10x9i", 62, 3, 0xFFFE, 9, 6, 1, 1, 0, 4096, 2, 1, -2, 0, 0
    )
    directory = entry("Root Entry", 5, 1, 3, 512) + entry("Workbook", 2, -1, 0, 128)
    sectors = [
        start.ljust(512, b"\xff"),
        table(-3, -2, -2, -2),
        directory.ljust(512, b"\0"),
        table(1, 0),
        bytes(512),
    ]
    with pytest.raises(Refusal, match="damaged") as refused:
        read(b"".join(sectors))
    assert "circle" in str(refused.value.__cause__)
