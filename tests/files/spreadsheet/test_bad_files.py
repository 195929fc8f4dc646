from pathlib import Path

import pytest

from linreg_gui.files.spreadsheet import limits, read_spreadsheet
from linreg_gui.model.refusal import Cancelled, Refusal

ROWS = b"g,x,y\n" + b"a,1,2\nb,3,4\n" * 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "every cell is empty"),
        (b"\n \n,,\n", "every cell is empty"),
        (b"x,y\n", "no data under them"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor a workbook"),
        (b"\0" * 500, "neither text nor a workbook"),
        (b"<html><table><tr><td>1</td></tr></table>", "web page"),
        (ROWS + b"c,5", "cut off.*row 8"),
        (ROWS + b'c,5,"1', "cut off.*row 8"),
        ("x,y\n1,2\n3,4\n".encode("utf-16")[:-1], "cut off"),
        (b"x," * 30_000 + b"\n1\n", "columns, and the limit is 20,000"),
        (ROWS * 1000 + b"," * 19_000 + b"1\n", "only a much longer row calls for"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_a_clear_message(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_a_cut_row_can_be_left_out_or_kept(read):
    assert [read(ROWS + b"c,5", cut_row=way)[0].n_rows for way in ("skip", "keep")] == [6, 7]


def test_missing_locked_and_folder(tmp_path, monkeypatch):
    with pytest.raises(Refusal, match="no file at"):
        read_spreadsheet(tmp_path / "gone.csv")
    with pytest.raises(Refusal, match="folder"):
        read_spreadsheet(tmp_path)
    (tmp_path / "held.csv").write_bytes(ROWS)

    def held(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "open", held)
    with pytest.raises(Refusal, match="locked"):
        read_spreadsheet(tmp_path / "held.csv")


@pytest.mark.parametrize("limit", ["BYTES", "ROWS", "COLUMNS", "CELLS"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, getattr(limits, limit)._replace(most=2))
    with pytest.raises(Refusal, match="the limit is 2"):
        read(ROWS)


def test_progress_rises_and_can_cancel(tmp_path):
    (tmp_path / "a.csv").write_bytes(ROWS)
    shares = []
    read_spreadsheet(tmp_path / "a.csv", progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_spreadsheet(tmp_path / "a.csv", progress=cancel)


def test_a_late_accent_is_found_and_the_encoding_can_be_chosen(read):
    assert read(ROWS + b"a,1,2\n" * 60_000 + "é,1,2\n".encode("cp1252"))[0]["g"].levels == ("a", "b", "é")
    assert read("г,y\nда,1\nнет,2\n".encode("cp1251"), encoding="cp1251")[0]["г"].levels == ("да", "нет")
    with pytest.raises(Refusal, match="Line 8 is not UTF-8"):
        read(ROWS + b"\xe9,1,2\n", encoding="utf-8")
    with pytest.raises(Refusal, match="no text encoding called zip"):
        read(ROWS, encoding="zip")


def test_text_whose_apostrophes_a_converter_lost_is_still_text(read):
    table, _ = read(ROWS + b"it\x1a\x1a\x1as,5,6\n" * 3)
    assert table["x"].values.tolist() == [1, 3] * 3 + [5] * 3
