import pytest

from tests.files.spreadsheet.test_date_grammar import sheet

MEASURED = [12.5, 14.1, 8.2, 9.9, 21.3, 17.0, 11.4]


@pytest.mark.parametrize("code", [6999, 32767, 65535, -32768, 1e20, 9.96921e36, -999])
def test_one_cell_far_out_may_be_a_code(read, code):
    assert read(sheet([*MEASURED, code, *MEASURED]))[0]["t"].missing.nonzero()[0].tolist() == [7]


@pytest.mark.parametrize(
    "cells",
    [
        [*MEASURED, 31872, 31872],
        [*MEASURED, 100000],
        [*MEASURED, 99],
        [0, 1, 10, 100, 1000] * 6,
        [19, 29, 49, 79, 999, 59, 999],
        [-1, 1, 3, 5] * 5,
        [512, 1024, 2048, 4096, 65536],
        [2015, 2016, 1999, 2017, 1999],
        [1.4e14, 1.8e17, 1e22, 3.3],
    ],
)
def test_a_real_value_far_out_is_kept(read, cells):
    assert not read(sheet(cells))[0]["t"].n_missing


def test_codes_that_stand_together_vouch_for_each_other(read):
    assert read(sheet([1, -9, 2, 3, -8, 4, -9, 5, -7, 2]))[0]["t"].n_missing == 4


@pytest.mark.parametrize(("remark", "n_missing"), [("# -1 means no data", 2), ("# Days with data", 0)])
def test_a_declared_code_need_only_have_the_wrong_sign(read, remark, n_missing):
    assert read(f"{remark} / {sheet([0, -1, 25, 28, -1, 31, 12])}")[0]["t"].n_missing == n_missing


def test_labels_in_one_case_may_differ_by_a_full_stop(read):
    assert read(sheet(["north", "south", "north.", "north"]))[0]["t"].levels == ("north", "south")


def test_the_numbers_of_an_outline_are_codes(read):
    codes = ["01", "01.1", "01.1.1", "01.1.2", "01.2", "02", "02.1", "02.10", "03", "03.1"]
    table, _ = read(" / ".join(["Class,Firms", *(f"{code},{20 + i * i}" for i, code in enumerate(codes))]))
    assert sorted(table["Class"].levels) == codes
