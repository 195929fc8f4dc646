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
