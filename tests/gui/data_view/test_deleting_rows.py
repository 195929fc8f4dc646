import numpy as np

from linreg_gui.document import Document


def test_only_added_rows_can_be_deleted_and_undo_brings_them_back(user):
    user.load({"x": [1, 2, 3], "y": [2, 4, 7]})
    state = user.state
    typed = state.document.with_added_row(2).with_cells([(3, "x", 8), (4, "x", 9)])
    state.edit("Type", typed.excluding(np.arange(5) == 4))
    user.show("data")
    state.select_rows([2, 3])
    assert not user.window.status.selection.delete_button.isVisible()
    state.select_rows([3])
    user.press_button("Delete")
    assert state.document.table["x"].values.tolist() == [1, 2, 3, 9]
    assert state.document.spec.excluded(4).tolist() == [False, False, False, True]
    user.window.commands.actions["undo"].trigger()
    assert state.document.table.n_rows == 5


def test_a_typed_table_keeps_a_row_to_type_in(user):
    user.state.edit("Type", Document.blank(["x", "y"]).with_cells([(0, "x", 1)]))
    user.show("data")
    user.state.select_rows([0])
    user.press_button("Delete")
    assert user.state.document.table["x"].missing.tolist() == [True]
