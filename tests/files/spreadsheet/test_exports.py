"""Whole exports, each with several traits, give their right values with no option set."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

EXPORTS = tomllib.loads(Path(__file__).with_name("exports.toml").read_text(encoding="utf-8"))


def content(name):
    return EXPORTS[name]["text"].replace("\n", "\r\n").encode(EXPORTS[name].get("encoding", "utf-8"))


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_values(read, name):
    table, _ = read(content(name))
    for key in EXPORTS[name].keys() - {"text", "encoding"}:
        column, expected = table[key], EXPORTS[name][key]
        assert not column.doubt
        if isinstance(expected, str):
            assert "|".join(map(column.text, range(table.n_rows))) == expected
        else:
            assert not column.is_category
            np.testing.assert_array_equal(column.values, expected)


@pytest.mark.parametrize(
    ("name", "code", "shape"),
    [
        ("excel_whole_rows_in_quotes", "packed_rows", (4, 1)),
        ("total_mid_table_per_year", "total_row", (9, 4)),
        ("bracketed_column_numbers", "header_rows", (5, 4)),
    ],
)
def test_a_decision_can_be_reversed(read, name, code, shape):
    _, source = read(content(name))
    note = next(note for note in source.notes if note.code == code)
    table, _ = read(content(name), source.options.choose(note.choices[0]))
    assert (table.n_rows, len(table.columns)) == shape
