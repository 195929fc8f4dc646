import csv
import io
import os
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_gui.files.atomic import replacing
from linreg_gui.files.export.csv_out import csv_chunks, write_csv
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Column, Kind, Refusal, Table
from linreg_gui.model.refusal import Cancelled


def cells(table, separator=",", decimal="."):
    text = b"".join(csv_chunks(table, separator, decimal)).decode()
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator))


def test_every_kind_in_a_german_spreadsheet(tmp_path):
    table = Table.from_mapping(
        {
            "Größe": [0.1 + 0.2, np.inf],
            "n": [3.0, -4.0],
            "ok": np.array([True, False]),
            "day": np.array(["2024-02-29", "NaT"], dtype="M8[D]"),
            "at": np.array(["2024-02-29T13:05:09", "1969-12-31"], dtype="M8[s]"),
            "text": ['a"b;c', None],
        }
    ).with_columns([Column("cyl", Kind.NUMBER, np.array([4.5, np.nan]), unparsed={1: "=rotary"})])
    write_csv(table, tmp_path / "out.csv", ";", ",")
    assert (tmp_path / "out.csv").read_bytes().decode().split("\r\n") == [
        "\ufeffGröße;n;ok;day;at;text;cyl",
        '0,30000000000000004;3;TRUE;2024-02-29;2024-02-29 13:05:09;"a""b;c";4,5',
        ";-4;FALSE;;1969-12-31 00:00:00;;'=rotary",
        "",
    ]


@pytest.mark.parametrize("text", ["=1+1", "+1+1", "-A1", "@SUM(A1)", "\t=1+1", "'=1+1"])
def test_formulas_stay_text(text):
    assert cells(Table.from_mapping({text: [text]})) == [["'" + text]] * 2


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(",;\t"))
def test_numbers_keep_every_digit(values, separator):
    rows = cells(Table.from_mapping({"x": values, "y": values}), separator, ",")[1:]
    assert [float(y.replace(",", ".")) for _, y in rows] == values


def test_a_cancelled_write_leaves_the_old_file(tmp_path):
    def cancel(share):
        raise Cancelled

    path = tmp_path / "out.csv"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write_csv(Table.from_mapping({"x": [1.0]}), path, progress=cancel)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and permission bits")
def test_a_replaced_file_keeps_its_link_and_its_readers(tmp_path):
    (path := tmp_path / "out.csv").write_text("old")
    (link := tmp_path / "link.csv").symlink_to(path)
    path.chmod(0o640)
    os.chown(path, -1, group := max([os.getgid(), *os.getgroups()]) if os.getuid() else 1)
    with replacing(link) as file:
        file.write(b"new")
    assert (path.read_text(), path.stat().st_mode & 0o777, path.stat().st_gid) == ("new", 0o640, group)


@pytest.mark.parametrize("name", ["no folder/out.csv", "."])
def test_an_impossible_place_is_refused(tmp_path, name):
    with pytest.raises(Refusal, match="was not saved"), replacing(tmp_path / name) as file:
        file.write(b"new")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("marks", [(",", "."), (";", ",")])
def test_our_reader_gives_the_table_back(tmp_path, marks):
    labels = ["=1+1", "'=1+1", "@home", 'a"b', "Zoë; R&D"]
    table = Table.from_mapping({"=A1": labels, "x": [0.1 + 0.2, -1e-20, 1234.567, 4.0, 1e300]})
    write_csv(table, tmp_path / "out.csv", *marks)
    back, _ = read_spreadsheet(tmp_path / "out.csv")
    assert [back["=A1"].text(row) for row in range(5)] == labels
    assert back["x"].values.tolist() == table["x"].values.tolist()
