import numpy as np
import pytest

from linreg_gui.model import fit
from linreg_gui.present.scenes.fit import fit_scene


@pytest.mark.parametrize("n", [8, 12])
def test_the_plot_of_two_categories_has_room_for_its_bands(n):
    row = np.arange(n)
    data = {"a": np.array(["p", "q"])[row % 2], "b": np.array(["r", "s"])[row // 2 % 2]}
    scene = fit_scene(fit(data | {"y": row % 2 + (-1.0) ** (row // 4)}, "y ~ a * b"))
    for curve in scene.panels[0].curves:
        assert scene.y_range[0] < curve.prediction.ci_low.min()
        assert curve.prediction.ci_high.max() < scene.y_range[1]
