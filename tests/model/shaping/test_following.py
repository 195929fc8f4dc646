"""A model follows its data when the recipes change."""

import numpy as np
import pytest

from linreg_gui.document import Document, Example
from linreg_gui.model import Spec, Table, fit_spec
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import WeightKind
from linreg_gui.model.shaping.recipes import RollUp


def test_the_event_follows_its_level_to_a_new_name():
    table = Table.from_mapping({"left": ["no", "yes", "no", "no", "yes", "yes"], "x": [1, 2, 3, 4, 5, 6]})
    before = Document(table, Example("staff"), Spec(Formula.of("left", ["x"]), event="no"))
    after = before.with_column("left", 'merge(left, "stayed", "no")')
    old, new = (fit_spec(each.table, each.spec) for each in (before, after))
    assert new.event.level == "stayed"
    assert new.fitted == pytest.approx(old.fitted)


@pytest.mark.parametrize(
    ("kind", "total"), [("precisions", [3, 7]), ("survey", [1.75, 11]), ("counts", [1.75, 11])]
)
def test_a_roll_up_takes_over_the_weights_and_hands_them_back(kind, total):
    columns = {
        "g": list("aabbb"),
        "y": [10, 20, 1, np.nan, 9],
        "x": [1, 2, 3, 4, 5],
        "w": [0.25, 0.75, 1, 2, 0],
    }
    spec = Spec(Formula.of("y", ["x"]), weights="w", weight_kind=WeightKind(kind))
    rolled = Document(Table.from_mapping(columns), Example("poll"), spec).with_recipe(RollUp(("g",), ("x",)))
    assert [rolled.table[name].values.tolist() for name in "yxw"] == [[17.5, 1], total, [1, 3]]
    assert rolled.spec.weight_kind is not WeightKind.COUNT
    assert rolled.without_recipe(0).spec == spec
