import pytest
from scipy import stats

from linreg_gui.model.numerics.distributions import chi2_tail, f_tail, t_critical, t_p_value

DEGREES = [1, 2, 3, 10, 57, 199, 200, 5_000, 1_000_000, 10_000_000]


@pytest.mark.parametrize("df", DEGREES)
def test_t(df):
    for t in (0, 1e-6, 0.3, 1, 1.96, 4, 12, 35):
        assert t_p_value(-t, df) == pytest.approx(2 * stats.t.sf(t, df), rel=1e-9, abs=0)
    for level in (0.01, 0.5, 0.9, 0.95, 0.99, 0.99999):
        assert t_critical(level, df) == pytest.approx(stats.t.isf((1 - level) / 2, df), rel=1e-9)


@pytest.mark.parametrize("df2", DEGREES)
def test_f(df2):
    for df1 in (1, 2, 13, 500):
        for f in (0.01, 0.9, 1, 1.1, 2.5, 40):
            assert f_tail(f, df1, df2) == pytest.approx(stats.f.sf(f, df1, df2), rel=1e-8, abs=1e-300)


@pytest.mark.parametrize("df", [1, 2, 7, 100, 2_000])
def test_chi_squared(df):
    for ratio in (0.001, 0.5, 1, 1.3, 5, 50):
        assert chi2_tail(ratio * df, df) == pytest.approx(
            stats.chi2.sf(ratio * df, df), rel=1e-10, abs=1e-300
        )
