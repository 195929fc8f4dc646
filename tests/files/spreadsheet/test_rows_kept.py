"""Observations that come near a rule for other rows stay in the table."""

import numpy as np
import pytest

from tests.files.spreadsheet.test_derived_rows import amounts
from tests.files.spreadsheet.test_lost_and_stray_rows import rows, text


@pytest.mark.parametrize("start", [11_036_502_010_006, 1_700_000_000_000])
def test_a_long_number_near_the_one_above_is_not_its_total(read, start):
    numbers = start + np.random.default_rng(1).integers(1, 4, 60).cumsum()
    lines = [f"{number},{'SD' if i % 4 else 'TK'} school {i}" for i, number in enumerate(numbers)]
    assert read(" / ".join(["Number,School", *lines]))[0].n_rows == 60


def test_amounts_with_no_cents_go_on_under_a_heading(read):
    lines = [
        f"item {i},{100 + i * 37 % 91}.00,{200 + i * i % 83}.00,{300 + i * 7 % 53}.00" for i in range(14)
    ]
    table, _ = read(text("Print", *lines[:9], "", "Books, films and other things:", "", *lines[9:]))
    assert np.count_nonzero(~table["x"].missing) == 14


def test_full_rows_go_on_under_any_number_of_remarks(read):
    remarks = ["", "Attention: the front desk", "", "Call before you send anything", "Fax: by noon", ""]
    table, _ = read(text(*rows("abcdefgh"), *remarks, "i,5.5,24.25,3.75"))
    assert table["g"].text(-1) == "i"


def test_a_row_with_every_value_withheld_names_no_table(read):
    table, _ = read(text("Sex", *rows("ab"), "Age", "c,DNR,DNR,DNR", *rows("defghijklmnopq", 2)))
    assert (table.names[:4], table.n_rows) == ((*"gxyz",), 17)


def test_years_with_a_decimal_zero_are_names(read):
    table, _ = read(" / ".join(["Item,2007.0,2008.0,2009.0", *rows("abcdef")]))
    assert (table.names, table.n_rows) == (("Item", "2007.0", "2008.0", "2009.0"), 6)


@pytest.mark.parametrize("numbers", [lambda i: (i % 2, i % 3 // 2), lambda i: (100 + 7 * i, 900 - i * i)])
def test_zeros_and_ones_or_a_trend_go_on_after_a_late_blank_row(read, numbers):
    lines = [f"case {i},{numbers(i)[0]},{numbers(i)[1]}" for i in range(20)]
    assert read(" / ".join(["Name,a,b", *lines[:19], "", *lines[19:]]))[0].n_rows == 20


def test_rows_with_known_labels_go_on_after_a_late_blank_row(read):
    lines = [f"{100 + 3 * i * i},{'rent' if i % 2 else 'income'},{900 + i * 37 % 91}" for i in range(20)]
    assert read(" / ".join(["Area,Measure,Amount", *lines, "", "9000,rent,950"]))[0].n_rows == 21


def test_a_first_row_with_a_count_like_a_year_gives_no_names(read):
    lines = [f"E{i},town {i},{200 + i * 37 % 91},{100 + i * i},{40 + i}" for i in range(12)]
    table, _ = read(" / ".join(["Drugs", "Code,,,Male,Female", "E92,England,7139,5294,1844", *lines]))
    assert table.names[-2:] == ("Male", "Female")


def test_a_short_numbered_footnote_is_not_one_of_them(read):
    lines = [f"{i % 4},{'male' if i % 3 else 'female'},{20 + i},{i % 5}" for i in range(12)]
    assert read(" / ".join(["n,sex,age,rating", *lines, "", "1,Provisional figure."]))[0].n_rows == 12


def test_a_footnote_is_no_further_item_of_the_case_with_its_number(read):
    lines = [f"{2 - i % 2},{50 + i},{60 + i * i % 7},{i % 4}.5" for i in range(12)]
    assert read(" / ".join(["sex,verbal,maths,grade", *lines, "", "1,Provisional"]))[0].n_rows == 12


def test_a_count_that_equals_the_number_of_rows_stays_beside_known_labels(read):
    lines = [f"{'Low' if i % 2 else 'High'},{'MX'[i % 3 // 2]},{30 + i * 17 % 41}" for i in range(23)]
    assert read(" / ".join(["Heat,Brand,Count", *lines, "Warm,X,23"]))[0].n_rows == 24


def test_the_noise_of_single_precision_is_no_evidence_of_a_sum(read):
    changes = np.float32(
        [-0.5, -1.9, -0.3, -0.6, -0.8, -0.7, -0.4, -0.3, -0.2, -0.5, -1.0, -0.4]
    ) * np.float32(1.1)
    lines = [f"state {i},{float(change)!r}" for i, change in enumerate(changes)]
    assert read(" / ".join(["State,Change", *lines]))[0].n_rows == 12


def test_the_credit_that_balances_some_debits_is_not_their_total(read):
    lines = []
    for entry, debits in enumerate((amounts(12, 3) * 1013).round(2)):
        lines += [f"cost {entry}.{i},{x},{x},0" for i, x in enumerate(debits)]
        lines.append(f"bank {entry},{debits.sum():.2f},0,{debits.sum():.2f}")
    assert read(" / ".join(["Account,Amount,Debit,Credit", *lines]))[0].n_rows == 48


def test_a_fall_of_a_hundred_percent_is_no_code(read):
    lines = [f"word {i},{[0, -100, 900, 25, 0][i % 5]}%" for i in range(30)]
    assert read(" / ".join(["Keyword,Change", *lines]))[0]["Change"].n_missing == 0


def test_sparse_early_years_stay_at_the_end_of_a_table_with_a_blank_row(read):
    full = [f"{1880 + i},0.{i * 7 % 11}1,0.{i * 5 % 9}2,0.{i % 7}3,{236 + 7 * i}" for i in range(130)]
    early = [f"{1751 + i},,,,{3 + i // 9}" for i in range(40)]
    assert read(" / ".join(["year,all,land,sea,carbon", *full[:2], "", *full[2:], *early]))[0].n_rows == 170


def test_the_largest_cases_stay_after_a_late_blank_row(read):
    lines = [f"{1.5**i:.1f},{9 * 1.45**i:.1f}" for i in range(18)]
    assert read(" / ".join(["Income,Reserves", *lines[:14], "", *lines[14:]]))[0].n_rows == 18
