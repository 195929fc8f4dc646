"""The largest files that are read. Each limit is checked before the memory it guards is taken."""

from typing import NamedTuple

from linreg_gui.model.refusal import Refusal


class Limit(NamedTuple):
    most: int
    what: str

    def check(self, amount: int) -> None:
        if amount > self.most:
            message = f"The file is too large: it has {amount:,} {self.what}, and the limit is {self.most:,}."
            raise Refusal(message, code="too_large")


BYTES = Limit(4_000_000_000, "bytes")
ROWS = Limit(50_000_000, "rows")
COLUMNS = Limit(20_000, "columns")
CELLS = Limit(500_000_000, "cells (rows times columns)")
PADDING = Limit(50_000_000, "empty cells that only a much longer row calls for")
UNPACKED_BYTES = Limit(4_000_000_000, "bytes when unpacked")
WORKBOOK_CELLS = Limit(100_000_000, "filled cells in one sheet")


def check_shape(n_rows: int, n_columns: int) -> None:
    ROWS.check(n_rows)
    COLUMNS.check(n_columns)
    CELLS.check(n_rows * n_columns)
