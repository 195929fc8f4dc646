from linreg_gui.model import fit
from linreg_gui.present.results.misses import median_miss


def test_rounding_is_no_miss_where_most_rows_are_fitted_exactly():
    amounts = [7461.72, -7461.3, 0.03, 980.14, 23.17, 4.6, -3320.0, 700.0]
    assert median_miss(fit({"y": amounts, "g": [*"abcdefgg"]}, "y ~ g")) == ""


def test_the_miss_is_that_of_the_middle_row():
    assert median_miss(fit({"y": [1, 3, 10, 16, 20, 30], "g": [*"aabbcc"]}, "y ~ g")) == "3"
