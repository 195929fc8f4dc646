import numpy as np

from linreg_gui.model import Table
from linreg_gui.present.formatting.row_names import row_name


def test_a_row_of_a_series_is_named_by_its_time_in_a_few_digits():
    table = Table.from_mapping({"time": 10 + np.arange(40) / 60, "y": np.arange(40) ** 2 % 7})
    assert row_name(table, 20) == "time 10.3333 (row 22)"
