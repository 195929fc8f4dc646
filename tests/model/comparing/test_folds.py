import numpy as np

from linreg_gui.model import Table, fit
from linreg_gui.model.comparing.comparison import compare
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.formulas.spec import ErrorKind, Errors


def test_a_cluster_is_never_predicted_from_its_own_rows():
    random, firm = np.random.default_rng(0), np.repeat(np.arange(8), 20)
    x, y = random.normal(size=8)[firm], random.normal(size=8)[firm] + random.normal(0, 0.1, 160)
    table = Table.from_mapping({"firm": firm, "x": x, "y": y})
    spec = fit(table, "y ~ x", errors=Errors(ErrorKind.CLUSTER, cluster="firm")).spec
    misses = [
        y[firm == k] - np.polyval(np.polyfit(x[firm != k], y[firm != k], 1), x[firm == k]) for k in range(8)
    ]
    (entry,) = compare(table, {"A": spec}, Folds()).entries
    np.testing.assert_allclose(entry.cv_error, np.sqrt(np.mean(np.square(misses))))


def test_a_time_series_is_dealt_in_runs():
    result = fit({"t": range(60), "y": np.sin(range(60))}, "y ~ t", errors=Errors(ErrorKind.NEWEY_WEST))
    folds = Folds(3).deal(result)
    assert sorted(np.concatenate(folds)) == list(range(60))
    assert [len(set(fold // 10)) for fold in folds] == [2, 2, 2]


def test_a_shuffled_panel_is_dealt_in_runs_of_whole_periods_whatever_its_errors():
    random = np.random.default_rng(0)
    week, shop = np.divmod(random.permutation(240), 4)
    data = {"week": week, "shop": np.array(list("abcd"))[shop], "y": random.normal(size=240)}
    for fold in Folds(3).deal(fit(data, "y ~ week + shop")):
        assert (len(set(week[fold] // 10)), len(fold)) == (2, 80)
    # A week's own effect can only be learnt from its other rows.
    np.testing.assert_equal(Folds(3).deal(fit(data, "y ~ C(week)")), Folds(3).split(240))
