"""Numbers such as -999 that stand for a missing value."""

import re
from dataclasses import replace

import numpy as np

from linreg_gui.files.spreadsheet.cells import SHORT
from linreg_gui.files.spreadsheet.receipt import SHOWN, Receipt
from linreg_gui.model.table import Kind, Table
from linreg_gui.model.wording import counted, listed
from linreg_gui.source import ImportNote

# Runs of one digit, round negative numbers, and the largest numbers that machines store.
_CODE = re.compile(
    r"-?(?:9+[6-9]|88+|77+)(?:\.9+)?|-9\.9|-?9(?:\.99+)?|-1|-[1-8]999+|-[1-9]9*00+"
    r"|-?(?:3276[78]|65535|214748364[78]|[0-9.]+e\+(?:20|3[0-8]))"
)
_DECLARED = re.compile(r"(?<![\w.:/-])(?:-[0-9]+|9{2,})(?:\.[0-9]+)?(?![\w:/-])")


def without_missing_codes(table: Table, remarks: str, receipt: Receipt) -> Table:
    """Codes such as -999 become missing. `remarks` is the text round the table, which may declare them."""
    declared = set(map(float, _DECLARED.findall(remarks)))
    numbers = [c for c in table.columns if c.kind is Kind.NUMBER and c.unit in ("", "%") and not c.doubt]
    ends = {c: end for c in numbers if (end := _far_ends(c.values, declared))}
    # A code that is plain in one column needs less proof in the next.
    known = {code for found in ends.values() for code, is_plain in found.items() if is_plain}
    changed = []
    for column, found in ends.items():
        if codes := sorted(known & found.keys()):
            is_code = np.isin(column.values, codes)
            rows = np.flatnonzero(is_code)
            spelt = listed([column.spell(code) for code in codes])
            message = f"{column.name}: {counted(len(rows), 'cell')} of {spelt} read as a code for missing."
            cells = tuple((column.text(row),) for row in rows[:SHOWN])
            shown = tuple(table.row_numbers(rows[:SHOWN]).tolist())
            note = ImportNote("missing_codes", message, column.name, shown, cells)
            if receipt.decide(note, "Keep as numbers"):
                changed.append(replace(column, values=np.where(is_code, np.nan, column.values)))
    return table.with_columns(changed) if changed else table


def _far_ends(values: np.ndarray, declared: set[float]) -> dict[float, bool]:
    """The values at either end that could be codes, and whether each lies so far out that it must be."""
    found: dict[float, bool] = {}
    for end_of in (np.fmin.reduce, np.fmax.reduce):
        rest, codes = values, list[float]()
        while len(rest) and len(codes) < 4:
            end = float(end_of(rest))
            if not (end in declared or _CODE.fullmatch(repr(end).removesuffix(".0"))):
                break
            rest = rest[rest != end]
            codes.append(end)
            others = rest[~np.isnan(rest) & ~np.isin(rest, list(found))]
            gap = _gap(end, others) if len(others) else np.inf
            # The shorter a code, the more easily it is a real value, and the more must speak for it.
            n_needed = 3 if abs(end) < 10 else 1 if end <= -999 and end % 100 else 2
            # Codes that stand together, as 98 and 99 do, vouch for each other.
            n_alike = np.count_nonzero(
                np.isin(values, [code for code in codes if 0.5 < code / (end or 1) < 2])
            )
            n_steps = min(4, len(np.unique(others[:SHORT])) - 1)
            n_digits = max(2, len(f"{abs(end):g}".replace(".", "").strip("0")))
            is_plain = end in declared or (n_alike >= n_needed and gap * n_steps * n_digits >= 16)
            if gap > 0.5:
                found |= dict.fromkeys(codes, bool(is_plain))
                if is_plain:
                    break
    return found


def _gap(end: float, others: np.ndarray) -> float:
    """How far a value lies beyond the others, in lengths of their own tail on that side."""
    middle = float(np.median(others[:: len(others) // SHORT + 1]))
    edge = others.min() if end < middle else others.max()
    # Among payments, -200 is one more payment. Among counts, it can only be a code.
    if end % 100 == 0 and end < middle < 0:
        return 0
    return np.inf if end < 0 <= edge and edge - end > 1 else abs(end - edge) / max(abs(edge - middle), 1)
