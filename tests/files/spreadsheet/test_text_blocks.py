"""A text file is read a block at a time, and neither the blocks nor their edges show."""

import os
import threading

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_gui.files import spreadsheet
from linreg_gui.files.spreadsheet.cells import encode
from linreg_gui.files.spreadsheet.text import decoding, encodings, quoting
from linreg_gui.files.spreadsheet.text import sheet as text_sheet
from linreg_gui.model.progress import unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import Ambiguity, ImportOptions

PIECES = [*',,,""\n\n\r é上a', "\r\n", "\r\r\n", "1.5", "07", "NA", '"a\nb"', ',"', '",']


def cells_of(content, encoding, block):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_sheet, "BLOCK", block)
        patch.setattr(decoding, "PIECE", block)
        patch.setattr(decoding, "_NEARBY", 2)
        sheet = text_sheet.TextSheet(decoding.Text(content, encoding), ",")
        columns = sheet.grid(1, [["1.5", "a", "2"]], unwatched).columns
        written = [
            cells.as_text().text.fill_null("").str.replace_all("\r", "").to_list() for cells in columns
        ]
        # A padded number may be kept as text for its column to read, but a stored one is the written one.
        for j in (0, 2):
            stored = np.flatnonzero(~np.isnan(columns[j].numbers))
            assert columns[j].numbers[stored].tolist() == [float(written[j][row]) for row in stored]
        return written, sheet.cut_off()


@settings(max_examples=150, derandomize=True)
@given(
    st.lists(st.sampled_from(PIECES), max_size=40).map("".join),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
    st.integers(5, 30),
)
def test_small_blocks_give_the_cells_of_one_block(text, encoding, block):
    content = f"x,g,n\n1.5,a,2\n{text}".encode(encoding)
    assert cells_of(content, encoding, block) == cells_of(content, encoding, 1 << 20)


@pytest.fixture
def long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet, "HELD_BYTES", 100)
    monkeypatch.setattr(text_sheet, "BLOCK", 2_000)
    path = tmp_path / "log.csv"
    path.write_text("a,b,c,d,g\n" + "".join(f"{i % 7},{i % 5},{i % 3},{i % 9}.5,a\n" for i in range(999)))
    return path


def test_late_cells_of_a_long_file_change_their_columns(long_file):
    with long_file.open("ab") as file:
        file.write('2.5,"1,200.5",007,NA,12" é\n'.encode("cp1252"))
    table, source = spreadsheet.read_spreadsheet(long_file)
    assert [column.text(999) for column in table.columns] == ["2.5", "1200.5", "007", "", '12" é']
    assert (source.used.encoding, table["a"].values[:8].tolist()) == ("cp1252", [0, 1, 2, 3, 4, 5, 6, 0])


def test_a_long_file_may_grow_while_it_is_read_but_not_change(long_file):
    def add_a_row(share):
        with long_file.open("a") as file:
            file.write("1,2,3,4.5,b\n")

    assert spreadsheet.read_spreadsheet(long_file, progress=add_a_row)[0].n_rows == 999
    with pytest.raises(Refusal, match="changed while it was being read"):
        spreadsheet.read_spreadsheet(long_file, progress=lambda _: long_file.write_text("x\n" + "1\n" * 9999))


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read(long_file):
    os.mkfifo(pipe := long_file.with_name("pipe"))
    threading.Thread(target=pipe.write_bytes, args=[long_file.read_bytes()]).start()
    assert spreadsheet.read_spreadsheet(pipe)[0].n_rows == 999


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Počet", "cp1250"),
        ("Satış", "cp1254"),
        ("Größe", "cp850"),
        ("Année", "mac-roman"),
        ("Šķira", "cp1257"),
        ("Год", "cp1251"),
        ("Выручка", "cp1251"),
        ("年", "gb18030"),
        ("Τιμή", "cp1253"),
        ("מחיר", "cp1255"),
        ("السعر", "cp1256"),
        ("銷售額", "cp950"),
    ],
)
def test_a_misread_name_is_offered_as_it_should_read(read, name, encoding):
    content = f"{name},y\n1,2\n3,5\n".encode(encoding)
    try:
        (asked,) = (note for note in read(content)[1].notes if note.code == "encoding")
    except Ambiguity as question:
        asked = question
    right = next(choice for choice in asked.choices if choice.label.startswith(name))
    assert read(content, ImportOptions().choose(right))[0].names == (name, "y")


@pytest.mark.parametrize("shift", range(3))
def test_a_sample_that_ends_within_a_letter_is_still_utf8(read, shift):
    content = ("g" * (1 + shift) + ",y\n" + f"{'上' * 50},1\n" * (encodings.SAMPLE_BYTES // 100)).encode()
    assert read(content)[1].used.encoding == "utf-8"


@pytest.mark.parametrize("n_labels", [1, 40, 3_000, 10**9])
def test_labels_are_coded_in_code_point_order(n_labels):
    drawn = np.random.default_rng(0).integers(-1, n_labels, 5_000)
    cells = [None if i < 0 else f"{'aZé'[i % 3]} long enough a label {i}" for i in drawn]
    levels, codes = encode(pl.Series(cells))
    assert levels.to_list() == sorted(set(cells) - {None})
    assert [None if code < 0 else levels[code] for code in codes.tolist()] == cells


def test_a_page_may_start_with_words_or_be_packed_as_a_mail(read):
    page = "<table border=1><tr><td>Größe<td>y<tr><td>12.5<td>2<tr><td>3<td>5</table>"
    mail = "MIME-Version: 1.0\nContent-Type: text/html; charset=windows-1252\n"
    mail += "Content-Transfer-Encoding: quoted-printable\n\n"
    mail += page.replace("=", "=3D").replace("öß", "=F6=DF").replace("12.5", "1=\n2.5")
    for content in (f"Report<br>{page}", mail):
        assert read(content.encode())[0]["Größe"].values.tolist() == [12.5, 3]
    assert read(f'body,y\n"{page}",1\nplain,2\n'.encode())[0].names == ("body", "y")


def test_a_quote_that_stays_open_for_long_is_part_of_its_cell(long_file, monkeypatch):
    monkeypatch.setattr(quoting, "LONGEST_CELL", 3_000)
    rows = long_file.read_text().partition("\n")[2]
    with long_file.open("a") as file:
        file.write(f'1,2,3,4.5,"b\n{rows}1,2,3,4.5,12"\n')
    table, _ = spreadsheet.read_spreadsheet(long_file)
    assert (table.n_rows, table["g"].levels) == (2000, ('"b', '12"', "a"))
