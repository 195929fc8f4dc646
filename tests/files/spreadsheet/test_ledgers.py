"""Accounting reports: headings in the margin, balances, and subtotals with no label."""

import numpy as np
import pytest

from tests.files.spreadsheet.test_derived_rows import amounts, doubts
from tests.files.spreadsheet.test_downloads import note_of, spelt


def ledger(seed):
    """Its lines, and the account and the debit of each posting. The last accounts pay two people alike."""
    rng, lines, postings = np.random.default_rng(seed), [",,Date,Comment,Source,Debits,Credits,Balance"], []
    for account, size in enumerate([5, *rng.integers(0, 9, 14), 2, 2], 1):
        debits, credits = (amounts(size, 2, seed + account) * 10).round(2).T
        debits[:] = debits[:1] if size == 2 else debits
        credits *= rng.random(size) < 0.4 * (size > 2)
        debits *= credits == 0
        balances = 1000 * account + np.cumsum(debits - credits)
        lines.append(f"{1000 + 10 * account},Account {account},,,,,,{1000 * account}")
        for i, row in enumerate(zip(debits, credits, balances, strict=True)):
            figures = ",".join(f"{number:.2f}" for number in row)
            lines.append(f",,2025-08-{i + 10},Firm {rng.integers(9)},J{len(postings)},{figures}")
            postings.append((f"Account {account}", row[0]))
        lines += [f",,,,,{debits.sum():.2f},{credits.sum():.2f},"] * int(size > 1) + [""]
    return " / ".join(["General ledger", *lines]), postings


@pytest.mark.parametrize("seed", range(8))
def test_a_ledger_gives_its_postings_each_with_its_account(read, seed):
    text, postings = ledger(seed)
    table, source = read(text)
    assert list(zip(spelt(table["Column B"]).split("|"), table["Debits"].values, strict=True)) == postings
    assert not doubts(source)


def test_the_headings_of_a_ledger_can_be_kept_as_rows(read):
    text, _ = ledger(0)
    _, source = read(text)
    table, _ = read(text, source.options.choose(note_of(source, "group_headings").choices[0]))
    assert (table["Column B"].text(0), table["Column B"].text(1)) == ("Account 1", "")


def test_the_lines_of_a_journal_take_the_date_of_their_entry(read):
    lines = [",,,Account,Name,Debits,Credits"]
    for entry, (x, y) in enumerate(amounts(6)):
        lines += [f"2025-08-{entry + 13},J{entry},Firm {entry},,,,", f",,,1200,Bank,{x + y:.2f},-"]
        lines += [f",,,4020,Sales,-,{x}", f",,,2650,Tax,-,{y}"]
    table, _ = read(" / ".join(lines))
    assert spelt(table["Column A"]).split("|") == [f"2025-08-{13 + i // 3}" for i in range(18)]


STATEMENT = [
    f"2020-08-{13 + i},2020-08-{14 + i},Firm {i % 5},{x},{y}" for i, (x, y) in enumerate(amounts(14))
]


def test_closing_balances_under_a_gap_are_no_payments(read):
    ending = ["", ",,Saldo contable,,499.72", ",,Abonos pendientes,,0.00", ",,Disponible,,91.28"]
    assert read(" / ".join(["Booked,Valued,Text,Amount,Balance", *STATEMENT, *ending]))[0].n_rows == 14


def test_a_dated_payment_stays_under_remarks(read):
    lines = [f"2025-10-{13 + i},Firm {i % 5},{x}" for i, (x, _) in enumerate(amounts(14))]
    ending = ["coming up", "future debits", "2025-11-04,Tax,-11.96"]
    assert read(" / ".join(["Date,Text,Amount", *lines, *ending]))[0]["Amount"].values[-1] == -11.96


def test_a_day_as_of_another_is_the_first(read):
    days = [
        "02/14/2021",
        "02/16/2021 as of 02/15/2021",
        "02/17/2021",
        "02/19/2021 - 02/21/2021",
        "02/22/2021",
    ]
    table, _ = read(" / ".join(["Date,Amount", *(f"{day},{i * i}.5" for i, day in enumerate(days))]))
    assert spelt(table["Date"]).split("|") == [f"2021-02-{day}" for day in (14, 16, 17, 19, 22)]


def test_balances_in_the_column_of_amounts_are_set_aside(read):
    texts = ["Opening balance", *(f"Purchase {i}" for i in range(12)), "Closing balance"]
    lines = [
        f"2014-10-{13 + i},{text},{x}"
        for i, (text, (x, _)) in enumerate(zip(texts, amounts(14), strict=True))
    ]
    assert spelt(read(" / ".join(["Date,Details,Amount", *lines]))[0]["Details"]).split("|") == texts[1:-1]


@pytest.mark.parametrize(
    "summary", [["Anfangssaldo", "Endsaldo"], ["Starting Balance", "Credit", "Debet", "Ending Balance"]]
)
def test_both_balances_may_stand_under_the_payments(read, summary):
    texts = [*(f"Purchase {i}" for i in range(12)), *summary]
    lines = [f"2022-02-{13 + i},{text},{100 + i * 37 % 91}.5" for i, text in enumerate(texts)]
    assert read(" / ".join(["Date,Details,Amount", *lines]))[0].n_rows == 12
