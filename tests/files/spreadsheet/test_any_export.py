"""Exports that combine traits give the clean table, and no bytes at all give an unexpected exception."""

import contextlib
import csv
import io
import random
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from linreg_gui.files.spreadsheet import pasted_source, read_source
from linreg_gui.files.spreadsheet.text import sheet as text_sheet
from linreg_gui.model.refusal import Refusal
from linreg_gui.source import ImportOptions


def export(rng):
    """A file in some locale's style, and the numbers and labels that it holds."""
    n = rng.randint(8, 30)
    decimal, group = rng.choice([(".", ","), (".", ""), (".", "'"), (",", "."), (",", "\u00a0"), (",", "")])
    money = rng.choice(["{}", "${}", "{} €", " £{} ", "CHF {}"])
    minus = rng.choice(["-{}", "({})"])
    day = rng.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%y", "%b %d, %Y"])

    def spell(value, places, form="{}"):
        digits = f"{abs(value):,.{places}f}".translate({ord(","): group, ord("."): decimal})
        return minus.format(form.format(digits).strip()) if value < 0 else form.format(digits)

    data = {
        "Région": [rng.choice(["Nord", "Süd", "West, far"]) for _ in range(n)],
        "Day": [19_750 + 9 * i for i in range(n)],
        "Visits": [rng.randint(100, 90_000) for _ in range(n)],
        "Share": [rng.randint(1, 999) / 10 for _ in range(n)],
        "Net profit": [rng.randint(-500_000, 9_000_000) / 100 for _ in range(n)],
    }
    spellers = {
        "Région": lambda label: rng.choice([label, label, label.upper(), label + " "]),
        "Day": lambda days: (date(1970, 1, 1) + timedelta(days)).strftime(day),
        "Visits": lambda value: spell(value, 0),
        "Share": lambda value: spell(value, 1, "{}%"),
        "Net profit": lambda value: spell(value, 2, money),
    }
    names = rng.sample(list(data), len(data))
    rows = [[spellers[name](data[name][i]) for name in names] for i in range(n)]
    for i in rng.sample(range(n), rng.randint(0, 3)):
        name = rng.choice(["Share", "Net profit"])
        rows[i][names.index(name)], data[name][i] = rng.choice(["", "n/a", "#N/A", "-", "see note 2"]), np.nan
    if rng.random() < 0.5:
        total = {name: spellers[name](np.nansum(data[name])) for name in ("Visits", "Net profit")}
        total[rng.choice(["Région", "Day"])] = rng.choice(["Total", "Grand total", "Summe", ""])
        rows += [[]] * rng.randint(0, 1) + [[total.get(name, "") for name in names]]
    if rng.random() < 0.3:
        rows.insert(rng.randrange(n), [])
    above = rng.choice([[], [["Sales, by region"]], [["Report"], ["Year:", "2024"], []], [[], []]])
    below = rng.choice(
        [[], [[], ["Source: returns; unaudited"]], [["* Provisional"], ["Printed", "2024-05-01"]]]
    )
    rows = [
        *above,
        [rng.choice([name, name.replace(" ", "\n"), f" {name} "]) for name in names],
        *rows,
        *below,
    ]
    if rng.random() < 0.5:
        left, right = rng.randint(0, 1), rng.randint(0, 2)
        rows = [[""] * left + row + [""] * (len(names) + right - len(row)) for row in rows]
    text = io.StringIO()
    dialect = {"delimiter": rng.choice(",;\t|"), "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])}
    csv.writer(text, **dialect).writerows(rows)
    content = text.getvalue().replace("\r\n", rng.choice(["\r\n", "\n", "\r"]))
    return content.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])), data


@settings(max_examples=80)
@given(st.integers(0, 10**9))
@example(65774)
def test_combined_traits_give_the_clean_table(read, seed):
    content, data = export(random.Random(seed))
    table, _ = read(content)
    assert sorted(table.names) == sorted(data)
    assert not any(column.doubt for column in table.columns)
    labels = [table["Région"].text(row).lower() for row in range(table.n_rows)]
    assert labels == [label.lower() for label in data.pop("Région")]
    for name, values in data.items():
        np.testing.assert_array_equal(table[name].values, values)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(".,"))
def test_floats_come_back_exactly(read, values, mark):
    rows = [f"0{mark}5;{value!r}".replace(".", mark) for value in values]
    # A drawn value may rightly be taken for a code or a sum, which is not what is tested here.
    undone = ("missing_codes:v", "totals", *(f"total:{i + 2}" for i in range(len(rows))))
    table, _ = read(" / ".join(["k;v", *rows]), undone=undone)
    assert table["v"].values.tolist() == values


def test_block_edges_do_not_show(read, monkeypatch):
    text = "note,x,y / " + "".join(f'"a\n{i % 3}, ""b""",{i},{i / 4} / ' for i in range(150)) + "end,NA,oops"
    monkeypatch.setattr(text_sheet, "BLOCK", 200)
    table, _ = read(text)
    assert table["x"].values[:150].tolist() == list(range(150))
    assert (table["y"].unparsed, table.sheet_row(150)) == ({150: "oops"}, 152)


PIECES = [
    *',,,;;\t| "\n\n\n\r.-%$€()#:/0123456789ab\0é',
    "Total",
    "NA",
    "TRUE",
    "1/2/2024",
    "2020",
    "1,5",
    "sep=",
    "Mean",
]
OPTIONS = st.builds(
    ImportOptions,
    separator=st.sampled_from([None, None, ",", " ", ""]),
    decimal=st.sampled_from([None, None, ",", ".", "either"]),
    header_row=st.sampled_from([None, None, 0, 1, 3]),
    table=st.sampled_from([None, 0, 1, 2]),
    long_rows=st.sampled_from([None, "skip", "keep", "labelled"]),
    cut_row=st.sampled_from([None, "skip"]),
    columns=st.sampled_from(
        [(), *[(("Column A", "kind", k),) for k in ("date", "number", "boolean", "category")]]
    ),
)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=60).map("".join).map(str.encode) | st.binary(), OPTIONS)
def test_any_bytes_give_a_table_or_a_refusal(read, content, options):
    with contextlib.suppress(Refusal):
        table, _ = read(content, options)
        assert table.n_rows > 0


def test_pasted_cells():
    table, source = read_source(pasted_source("Size, cm\tMass\r\n1,5\t2\r\n2,5\t4\r\n"))
    assert table["Size, cm"].values.tolist() == [1.5, 2.5]
    assert source.path is None
    with pytest.raises(Refusal, match="nothing to paste"):
        read_source(pasted_source(""))
