from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from linreg_gui.cli import main
from linreg_gui.model import Refusal, fit
from linreg_gui.model.teaching.generator import FLAWS, Generator

LONG = Generator(n=200_000, noise=1.0)


def errors_of(generator):
    table = generator.table()
    x = [table[name].values for name in generator.features]
    return x[0], table["y"].values - generator.truth(x)


def test_a_plain_sample_is_a_line_plus_normal_noise_from_the_seed():
    noise, stream = np.random.default_rng(1).spawn(2)
    x = stream.uniform(0, 100, 50)
    assert (Generator().table()["y"].values == 10 * x + 200 * noise.standard_normal(50)).all()


def test_a_bend_leaves_the_best_straight_line_alone_and_a_square_takes_it_up():
    generator = replace(LONG, curvature=30.0)
    for formula in ("y ~ x", "y ~ x + I(x**2)"):
        found = fit(generator.table(), formula).coefficients
        truth = [generator.coefficients_for(found.names)[name] for name in found.names]
        assert (np.abs(found.estimate - truth) < 5 * found.se).all()


def test_spread_grows_by_the_ratio_and_keeps_its_size():
    x, errors = errors_of(replace(LONG, spread_ratio=9.0))
    assert errors[x > 50].std() / errors[x < 50].std() == pytest.approx(3, rel=0.02)
    assert errors.std() == pytest.approx(1, rel=0.02)


def test_outliers_and_heavy_tails():
    assert np.mean(np.abs(errors_of(replace(LONG, outliers=0.1))[1]) > 3) == pytest.approx(0.1, abs=0.005)
    _, errors = errors_of(replace(LONG, heavy_tails=0.5))
    assert errors.std() == pytest.approx(1, rel=0.02)
    assert stats.kurtosis(errors, fisher=False) == pytest.approx(3 * np.e, rel=0.15)


@pytest.mark.parametrize("r", [-0.7, 0.9])
def test_correlations_are_the_ones_asked_for(r):
    x, errors = errors_of(replace(LONG, error_correlation=r))
    assert (np.diff(x) >= 0).all()
    assert errors.std() == pytest.approx(1, rel=0.03)
    for lag in (1, 5):
        assert stats.pearsonr(errors[lag:], errors[:-lag])[0] == pytest.approx(r**lag, abs=0.02)
    table = replace(LONG, slopes=(1.0, 2.0), feature_correlation=r).table()
    assert stats.pearsonr(table["x1"].values, table["x2"].values)[0] == pytest.approx(r, abs=0.01)
    assert 0 <= table["x2"].values.min() < table["x2"].values.max() <= 100


@pytest.mark.parametrize("field", FLAWS)
@pytest.mark.parametrize("value", [float("nan"), 1e12])
def test_a_flaw_out_of_range_is_refused_by_name(field, value):
    with pytest.raises(Refusal, match=FLAWS[field].name):
        Generator(**{field: value})


def test_the_command_line_sets_flaws(tmp_path):
    path = tmp_path / "bent.csv"
    main(["generate", "--curvature", "300", "--error-correlation", "0.5", "-o", str(path)])
    wanted = Generator(curvature=300, error_correlation=0.5).table()["y"].values
    assert np.loadtxt(path, delimiter=",", skiprows=1)[:, 1] == pytest.approx(wanted)
