import numpy as np
import pytest

from linreg_gui.model import Column, Condition, Kind, Refusal
from linreg_gui.model.fitting.row_selection import meets

# From noon on 30 March 2024 to the start of 1 April, with the clock added as the reader adds it.
TIMES = Column("c", Kind.DATE, np.array([19812, 19813, 19813, 19814]) + np.array([720, 0, 607, 0]) / 1440)
BEDS = Column("c", Kind.NUMBER, np.array([0, 1, np.nan, np.nan]), unparsed={2: "3+"})
SHARES = Column("c", Kind.NUMBER, np.array([5.0, 12.5]), unit="%")


@pytest.mark.parametrize(
    ("column", "op", "text", "rows"),
    [
        (TIMES, "<=", "2024-03-31", [0, 1, 2]),
        (TIMES, "<", "2024-03-31", [0]),
        (TIMES, ">", "2024-03-31", [3]),
        (TIMES, "=", "2024-03-31", [1, 2]),
        (TIMES, "!=", "2024-03", [3]),
        (TIMES, "<=", "2024", [0, 1, 2, 3]),
        (TIMES, ">=", "2024-03-31 10:07", [2, 3]),
        (BEDS, "!=", "0", [1, 2]),
        (BEDS, "=", "3+", [2]),
        (SHARES, ">", "10%", [1]),
    ],
)
def test_a_rule_keeps_the_rows_that_it_names(column, op, text, rows):
    assert np.flatnonzero(meets(column, Condition("c", op, (text,)))).tolist() == rows


@pytest.mark.parametrize(("column", "text"), [(TIMES, "20240331"), (TIMES, "45382"), (BEDS, "nan")])
def test_what_is_no_date_or_number_is_refused(column, text):
    with pytest.raises(Refusal, match="To filter on c"):
        meets(column, Condition("c", "<=", (text,)))
