"""The labels that mark a row as something other than an observation."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import NO_ROWS, matches
from linreg_gui.files.spreadsheet.columns.labels import as_series
from linreg_gui.model.table import Column

_TOTAL_WORDS = (
    "(?:grand|sub|sous|zwischen|end|gesamt)?[- ]?(?:totals?|totale?s?|totaal|totalt|totaux|sums?|summe|suma"
    "|summa|somme|soma|gesamt|ergebnis|insgesamt|i alt|razem|celkem|yhteensä|toplam"
    "|итого|всего|合计|合計|总计|小計|합계)"
)
TOTAL = (
    rf"(?i)^\W*(?:{_TOTAL_WORDS}(?:\W.*)?|.*\W{_TOTAL_WORDS}\W*|\w+(?:total|summe)\W*"
    r"|gesamt\w+|all(?: .*)?|ensemble(?: d.*)?|overall|combined|σ)$"
)
ONLY_TOTAL = rf"(?i)^\W*{_TOTAL_WORDS}\W*$"
BALANCE = r"(?i)^(?:\w+ )?(?:balance|kontostand|\w*saldo|solde)(?: [^0-9]*)?$"
FULL_MARKS = r"(?i)^(?:points possible|max(?:imum|\.)? (?:points|marks?|score)|out of|full marks)\W*$"
# The label of a row is looked for in this many of the first columns, where all would cost too much.
FIRST_COLUMNS = 12


def rows_labelled(columns: Sequence[Column], pattern: str) -> np.ndarray:
    rows = [NO_ROWS]
    for column in columns:
        if column.is_category and (found := matches(as_series(column.levels), pattern)).any():
            rows.append(np.flatnonzero(np.append(found, False)[column.values]))
        elif column.unparsed:
            words = pl.Series(list(column.unparsed.values()))
            rows.append(np.fromiter(column.unparsed, np.int64)[matches(words, pattern)])
    return np.unique(np.concatenate(rows))
