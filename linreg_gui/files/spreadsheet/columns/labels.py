"""Columns of labels: which cells are missing, and which spellings are the same label."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import encode, matches, spread
from linreg_gui.files.spreadsheet.receipt import quoted
from linreg_gui.files.spreadsheet.vocabulary import (
    ANSWER_LETTERS,
    DEFUSED,
    MISSING_LABELS,
    NA_COMPANY,
    NORTH_AMERICA,
    PLACE_CODES,
    PLACEHOLDERS,
)
from linreg_gui.model.table import Column, Kind
from linreg_gui.model.wording import counted, folded_lines, listed

from .calendar_order import in_calendar_order
from .column_draft import ColumnDraft

# More labels than this stay in polars, where a million of them take a fraction of the memory.
MOST_AS_TUPLE = 10_000
# How exports keep a spreadsheet from dropping the zeros of a code.
_TEXT_FORMULA = '^="([^"]*)"$'
_GENOTYPE = re.compile(r"(?:([a-z])\1[ /]?)+|([a-z])/\2")


class ManyLabels(Sequence[str]):
    def __init__(self, series: pl.Series) -> None:
        self.series = series

    def __len__(self) -> int:
        return len(self.series)

    def __getitem__(self, index: Any) -> Any:
        return tuple(self.series[index]) if isinstance(index, slice) else self.series[int(index)]

    def __iter__(self) -> Iterator[str]:
        return iter(self.series.to_list())


def as_series(levels: Sequence[str]) -> pl.Series:
    return levels.series if isinstance(levels, ManyLabels) else pl.Series(levels, dtype=pl.String)


def read_labels(draft: ColumnDraft) -> Column:
    written, codes = encode(draft.cells.text)
    # IDs have letters of one case and little else, so none are alike. That is quick to see of a million.
    letters = written.str.join("").cast(pl.Binary).item().translate(None, b"0123456789-_/#")
    if letters.isalpha() and (letters.isupper() or letters.islower()):
        labels = _without_missing(draft, written, codes)
    else:
        labels = _merged(draft, written, _without_missing(draft, _tidied(written), codes), codes)
    if labels is not written:
        labels, moves = encode(labels)
        codes = spread(moves, codes, -1)
    levels = tuple(labels.to_list()) if len(labels) <= MOST_AS_TUPLE else ManyLabels(labels)
    return in_calendar_order(Column(draft.name, Kind.CATEGORY, codes, levels))


def _tidied(labels: pl.Series) -> pl.Series:
    if not matches(labels, r"^[ '=]| $|  |[^ -~]").any():
        return labels
    labels = labels.str.normalize("NFC").str.replace_all("[\u200b\ufeff]", "")
    labels = labels.str.replace_all(r"\s+", " ").str.strip_chars().str.replace(DEFUSED, "$1")
    return labels.str.replace(_TEXT_FORMULA, "$1")


def _cells_of(chosen: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return np.flatnonzero(spread(chosen, codes, False))


def _without_missing(draft: ColumnDraft, labels: pl.Series, codes: np.ndarray) -> pl.Series:
    missing = labels.is_in(("", *MISSING_LABELS, *PLACEHOLDERS)).to_numpy(writable=True)
    if not missing.any():
        return labels
    others, blank, is_na = labels.filter(~missing), (labels == "").to_numpy(), (labels == "NA").to_numpy()
    missing &= ~blank
    if len(others) and not matches(others, r"\w").any():
        # Beside + and ++, a minus is a label.
        missing &= ~labels.is_in(PLACEHOLDERS).to_numpy()
    if is_na.any() and _are_places(others):
        note = draft.note("na_label", f": NA kept as a level, like {others[0]}.", _cells_of(is_na, codes))
        missing &= ~is_na | (not draft.receipt.decide(note, "Read as missing"))
    if missing.any():
        cells = _cells_of(missing, codes)
        spellings = listed(list(dict.fromkeys(labels.filter(missing))), 3, quoted)
        message = f": {counted(len(cells), 'cell')} read as missing ({spellings})."
        missing &= draft.receipt.decide(draft.note("missing_values", message, cells), "Keep as levels")
    return labels.set(pl.Series(missing | blank), None)


def _are_places(labels: pl.Series) -> bool:
    """Whether NA would be one more of these. Beside any other labels it is how R writes a missing one."""
    if matches(labels, NORTH_AMERICA).any():
        return False
    codes = matches(labels, "^[A-Z]{2}$").all() and matches(labels, PLACE_CODES).any()
    return bool(codes or matches(labels, NA_COMPANY).any())


def _merged(draft: ColumnDraft, written: pl.Series, labels: pl.Series, codes: np.ndarray) -> pl.Series:
    """Labels that differ only by case, spaces, width or a last full stop take their commonest spelling."""
    lines = folded_lines(labels.fill_null("").str.join("\n").item())
    folded = pl.Series([lines]).str.split("\n")[0].replace("", None)
    present = folded.drop_nulls()
    # The labels come sorted, and IDs stay so when folded, which is quicker to see than that all differ.
    if (present[1:] > present[:-1]).all() or present.n_unique() == len(present):
        return labels
    frame = pl.DataFrame({"label": labels, "n": np.bincount(codes + 1, minlength=len(labels) + 1)[1:]})
    frame = frame.with_columns(key=labels if _case_has_meaning(labels, folded) else folded)
    label = pl.col("label")
    preference = pl.struct(
        pl.col("n").sum().over("label"), titled=label == label.str.to_titlecase(), text=label
    )
    frame = frame.with_columns(rank=preference.rank("dense"))
    merged, shared = frame.select(
        label.get(pl.col("rank").arg_max()).over("key"), shared=pl.len().over("key") > 1
    )
    changed = ((merged != written) & shared).fill_null(False).to_numpy()
    if not changed.any():
        return labels
    first = int(changed.argmax())
    cells = _cells_of(changed, codes)
    example = f"“{written[first]}” is {quoted(merged[first])}"
    message = f": {counted(len(cells), 'label')} differed only in typing, and joined the rest ({example})."
    stands = draft.receipt.decide(draft.note("merged_labels", message, cells), "Keep them apart")
    return merged if stands else written.set(labels.is_null(), None)


def _case_has_meaning(labels: pl.Series, folded: pl.Series) -> bool:
    """True of genotypes (AA, Aa, aa), letters as symbols (A, a, B, b), units (mW, MW) and generated keys."""
    spellings = pl.DataFrame({"label": labels, "key": folded}).drop_nulls().unique()
    clashing = spellings.filter(pl.col("key").is_duplicated())
    keys = clashing["key"].unique().sort().head(1000).to_list()
    if all(map(_GENOTYPE.fullmatch, keys)):
        return True
    if all(len(key) == 1 for key in keys):
        return not any(set(spellings["key"]) <= set(answers) for answers in ANSWER_LETTERS)
    inner_capital = matches(clashing["label"], r"\p{Ll}[0-9]*\p{Lu}")
    return bool(inner_capital.any()) and all(len(key) < 4 or re.search("[0-9]", key) for key in keys)
