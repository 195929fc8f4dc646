import numpy as np
import pytest

from linreg_gui.model import fit
from linreg_gui.model.answers.features import features_of
from linreg_gui.present.scenes.colouring import colouring
from linreg_gui.present.scenes.fit import fit_scene
from linreg_gui.present.tables.answer_tables import means_table


def fitted(levels, means):
    y = np.repeat(means, 4) + np.tile([-0.1, 0.1], 2 * len(levels))
    return fit({"g": np.repeat(levels, 4), "y": y}, "y ~ g")


@pytest.mark.parametrize(
    "bands",
    [
        ["< 1 year", "1 year", "2-5 years", "10+ years"],
        ["Under 18", "18-29", "30-60", "> 60"],
        ["$0 - $9,999", "$25,000 - $49,999", "$100,000+", "Prefer not to say"],
        ["Below Rs.100", "101 to 250", "251 to 500", "More than 500"],
        ["1", "2", "3", "More than 3"],
        ["-2 Against", "-1", "0 Neutral", "1 For"],
    ],
)
def test_bands_are_shown_from_low_to_high_and_coded_as_in_r(bands):
    result = fitted(bands, [3, 1, 4, 2])
    (panel,) = fit_scene(result).panels
    assert list(panel.axis.levels) == list(colouring(result, "g").meanings.values()) == bands
    assert panel.curves[0].prediction.fit == pytest.approx([3, 1, 4, 2])
    assert [row[0] for row in means_table(result, features_of(result)["g"]).rows] == bands
    assert [list(levels) for levels in result.coding.levels.values()] == [sorted(bands)]


def test_other_levels_are_plotted_by_rising_mean():
    (panel,) = fit_scene(fitted(["Low", "Medium", "High"], [1, 2, 3])).panels
    assert panel.axis.levels == ("Low", "Medium", "High")
    assert panel.curves[0].prediction.fit == pytest.approx([1, 2, 3])
    assert panel.cloud.x.round().tolist() == np.repeat([0, 1, 2], 4).tolist()
