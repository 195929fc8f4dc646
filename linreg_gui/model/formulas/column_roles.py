"""What a column is good for: naming rows, naming groups, or explaining a target."""

from __future__ import annotations

import re
from dataclasses import replace

import numpy as np

from linreg_gui.model.subsample import ENOUGH_ROWS, subsample
from linreg_gui.model.table import Column, Table, are_whole, count_distinct

from .expression import Expr
from .operators import DAYS_A_YEAR

# The number of a member names one. The number of eggs counts them.
_NUMBERED = r"(member|customer|account|order|invoice|store)[\W_]?(number|no)"
_ID_NAME = re.compile(
    rf"(?i:(^|[\W_])(id|uid|identifier|key|code|no|nr|{_NUMBERED})\W*$|^id[\W_])|[a-z]I[Dd]$|^#$"
)
# A year may say which edition of the codes it is.
_CODE_NAME = re.compile(rf"(code|\b(id|zip|fips|{_NUMBERED}))( \d+)?$")
_BLOCK_WORD = re.compile(
    r"(block|blk|plot|rep|replicate|subj|subject|participant|patient|judge|batch|litter)s?"
)
_TREATMENT = re.compile(
    r"treat(ment|ed)?|trt|arm|variant|version|condition|intervention|randomi[sz]ation|(test|treatment) group"
)
# Chance and drop-outs leave the smallest arm of a trial with at least this share of the largest's rows.
EVEN_ARMS = 2 / 3
# A design may repeat its control a few times. Counts and grades have far rarer values than that.
_REPLICATED = 1 / 4
_WORDED_SHARE, _MOST_ANSWERS = 0.02, 12
_NEARLY_ONE = 0.03
# What R and pandas call a table's own row numbers.
_ROW_NAMES = re.compile(r"row[._ ]?names|Unnamed: 0|\.\.\.1|", re.IGNORECASE)
_WORD_START = re.compile(r"(?<=[a-z])(?=[A-Z])")


def is_identifier(column: Column) -> bool:
    """Whether the column names rows rather than measures them."""
    present = len(column.values) - column.n_missing
    if present < 5:
        return False
    if column.is_category:
        return len(column.levels) >= 0.9 * present
    if not column.is_number or not named_like_id(column):
        return False
    some = some_values(column)
    return are_whole(some) and count_distinct(some) >= 0.95 * len(some)


def named_like_id(column: Column) -> bool:
    return bool(_ID_NAME.search(column.name) or _ROW_NAMES.fullmatch(column.name))


def named_like_code(column: Column) -> bool:
    return bool(_CODE_NAME.search(" ".join(words(column))))


def named_like_block(column: Column) -> bool:
    """Whether it names the blocks, plots or people of a study, whose own effects are not the point."""
    return named_like_id(column) or any(map(_BLOCK_WORD.fullmatch, words(column)))


def named_like_treatment(column: Column) -> bool:
    return bool(_TREATMENT.fullmatch(" ".join(words(column))))


def evenness(column: Column) -> float:
    """The rows of its rarest value over those of its commonest. By design, that is near 1."""
    counts = np.unique(some_values(column), return_counts=True)[1]
    return float(counts.min() / counts.max()) if len(counts) else 0.0


def is_code(column: Column) -> bool:
    """Whether its numbers seem to name groups, as those of store_id or of blocks 1 to 4 do."""
    designed = (named_like_block(column) or named_like_treatment(column)) and _could_number_groups(column)
    return is_surely_code(column) or (designed and evenness(column) >= _REPLICATED)


def is_surely_code(column: Column) -> bool:
    """Whether its name says that its numbers measure nothing, as zipcode and store_id do.

    So do a few answers among which words such as "10+" are common: a slope would lose those rows.
    """
    if not column.is_number:
        return False
    worded = len(column.unparsed) >= max(5, _WORDED_SHARE * len(column.values))
    if worded and len({*column.unparsed.values(), *some_values(column).tolist()}) <= _MOST_ANSWERS:
        return True
    return named_like_code(column) and _could_number_groups(column)


def _could_number_groups(column: Column) -> bool:
    return column.is_number and repeats(column) and not (column.is_yes_no or is_identifier(column))


def words(column: Column) -> list[str]:
    """The words of its name, in lower case."""
    return re.findall(r"[^\W_]+", _WORD_START.sub(" ", column.name).lower())


def some_values(column: Column, most: int = ENOUGH_ROWS) -> np.ndarray:
    """A subsample of its values, less the missing ones."""
    some = subsample(len(column.values), most)
    return column.values[some][~column.missing[some]]


def repeats(column: Column) -> bool:
    """Whether it could name groups of rows: it holds labels or plain whole numbers, and they recur."""
    if column.is_category:
        return len(column.levels) > 1 and not is_identifier(column)
    if column.unit or column.doubt or not are_whole(some_values(column, 100)):
        return False
    some = np.sort(some_values(column))
    recurring = np.count_nonzero(some[1:] == some[:-1])
    return bool(0.1 * len(some) ** 2 / max(len(column.values), 1) < recurring < len(some) - 1)


def group_codes(column: Column, rows: np.ndarray) -> np.ndarray:
    """Codes from 0, in the order of the values, for rows that all have one. Some codes may go unused."""
    values = column.values[rows]
    if not len(values):
        return np.zeros(0, np.intp)
    if column.is_category or np.ptp(values) <= 2 * len(values):
        codes = (values - values.min()).astype(np.intp)
        if column.is_category or (codes + values.min() == values).all():
            return codes
    return np.unique(values, return_inverse=True)[1]


def is_informative(column: Column) -> bool:
    """Whether the column could explain anything: it is neither empty nor an ID."""
    return bool(column.doubt) or (not (column.is_empty or is_identifier(column)))


def explainers(table: Table) -> list[Column]:
    return [column for column in without_row_numbers(table) if is_informative(column)]


def without_row_numbers(table: Table) -> tuple[Column, ...]:
    """R and pandas write them first, under a blank name."""
    # A blank name is read as its column's letter. If the next is blank too, the sheet has no names at all.
    unnamed = table.names[:1] == ("Column A",) and "Column B" not in table
    return (
        table.columns[1:] if unnamed and is_identifier(replace(table.columns[0], name="")) else table.columns
    )


def named_like_frequency(column: Column) -> bool:
    return " ".join(words(column)) in ("freq", "frequency", "count", "counts")


def named_like_weight(column: Column) -> bool:
    """Such as wt, finalwgt or Weight, but not growth."""
    return bool(re.search("weight|wg?h?t(?!h)", column.name.lower()))


def is_survey_weight(column: Column) -> bool:
    """Pollsters scale their weights to average 1, which sets them apart from what a thing weighs."""
    if not column.is_number or not named_like_weight(column) or column.is_whole:
        return False
    weights = column.present
    return bool(weights.min() >= 0 and abs(weights.mean() - 1) < _NEARLY_ONE)


def frequency_column(table: Table) -> Column | None:
    """In a table with a row for each combination of some labels, the column that says how often it occurs."""
    # Scoring or merging the labels leaves the frequencies what they were.
    table = table.uncomputed
    named = (c for c in table.columns if c.is_number and (named_like_frequency(c) or c.name.lower() == "n"))
    column = next(named, None)
    if column is None or not _could_be_counts(column):
        return None
    labels = [c for c in explainers(table) if c is not column]
    if len(labels) < 2 or not all(c.is_category or c.is_yes_no for c in labels):
        return None
    # A count that was measured on each of several like cases is no frequency.
    return column if np.unique([c.values for c in labels], axis=1).shape[1] == table.n_rows else None


def _could_be_counts(column: Column) -> bool:
    """Whether it holds whole numbers from 0 up, which are not the rows' own numbers."""
    values = column.values
    return not (column.n_missing or (np.diff(values) == 1).all()) and column.is_whole and values.min() >= 0


def label_column(table: Table) -> Column | None:
    """The column that best says which row this is. Exported row numbers say no more than the sheet's own."""
    named = (
        column for column in table.columns if column.is_category or not _ROW_NAMES.fullmatch(column.name)
    )
    # Remarks that only some rows have are all different too.
    identifiers = [
        column for column in named if is_identifier(column) and 2 * column.n_missing < table.n_rows
    ]
    return min(identifiers, key=lambda column: not column.is_category, default=None)


def as_feature(column: Column) -> Expr:
    """The column as it enters a model when ticked: codes as a category, and years of dates per year."""
    variable = Expr.column(column.name)
    if is_code(column):
        return variable.through("C")
    return variable.through("years") if days_spanned(column) > 2 * DAYS_A_YEAR else variable


def as_factor(column: Column) -> Expr:
    """The column as a category, whatever it holds."""
    variable = Expr.column(column.name)
    return variable if column.is_category else variable.through("C")


def days_spanned(column: Column) -> float:
    """From the first date to the last, or 0 if the column holds none."""
    if not column.is_date or column.is_empty:
        return 0.0
    return float(np.nanmax(column.values) - np.nanmin(column.values))
