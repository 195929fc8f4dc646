import numpy as np

from linreg_gui.model import fit
from linreg_gui.present.checks.check import Status, Topic
from tests.present.checks.test_checks import checks_of

ROW = np.arange(24)
NOISE = np.random.default_rng(2).normal(size=24)


def test_a_balanced_experiment_has_rows_enough_and_an_unbalanced_one_has_not():
    data = {"block": ROW // 4, "n": ROW % 2, "p": ROW // 2 % 2, "k": (ROW + ROW // 2) % 2, "y": NOISE}
    assert checks_of(fit(data, "y ~ C(block) + n + p + k"))[Topic.SIZE].status is Status.FINE
    data["k"] = NOISE[::-1]
    assert checks_of(fit(data, "y ~ C(block) + n + p + k"))[Topic.SIZE].status is Status.WARNING


def test_a_column_that_may_be_a_result_is_offered_with_a_proviso():
    rng = np.random.default_rng(0)
    offered = rng.random(600) < 0.5
    joined = offered & (rng.random(600) < 0.7)
    data = {"offered": offered * 1.0, "joined": joined * 1.0, "y": 2 * joined + rng.normal(size=600)}
    assert checks_of(fit(data, "y ~ offered"))[Topic.GROUPS].proviso.startswith("Leave joined out if")
