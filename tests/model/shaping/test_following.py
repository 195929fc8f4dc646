"""A model follows its data when the recipes change."""

import pytest

from linreg_gui.document import Document, Example
from linreg_gui.model import Spec, Table, fit_spec
from linreg_gui.model.formulas.formula import Formula


def test_the_event_follows_its_level_to_a_new_name():
    table = Table.from_mapping({"left": ["no", "yes", "no", "no", "yes", "yes"], "x": [1, 2, 3, 4, 5, 6]})
    before = Document(table, Example("staff"), Spec(Formula.of("left", ["x"]), event="no"))
    after = before.with_column("left", 'merge(left, "stayed", "no")')
    old, new = (fit_spec(each.table, each.spec) for each in (before, after))
    assert new.event.level == "stayed"
    assert new.fitted == pytest.approx(old.fitted)
