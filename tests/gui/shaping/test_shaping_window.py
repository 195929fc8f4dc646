import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from linreg_gui.gui.shaping import step_dialog
from linreg_gui.gui.shaping.step_list import StepList
from linreg_gui.model import Kind
from tests.gui.user import RIGHT, has_colour, spot

Key = Qt.Key
N = 60


@pytest.fixture
def shops(user):
    rng, row = np.random.default_rng(0), np.arange(N)
    ads = rng.integers(0, 9, N).astype(float)
    ads[0] = 0
    columns = {
        "week": np.datetime64("2024-01-01") + 7 * (row // 3).astype("m8[D]"),
        "store": np.array(["Mill", "Quay", "High St"])[row % 3],
        "pool": [("good", "fair")[i % 2] if i < 8 else None for i in row],
        "size": np.where(row % 10, rng.uniform(1, 9, N), np.nan),
        "ads": ads,
        "sales": 100 + 5 * ads + rng.normal(size=N),
    }
    user.load(columns, "sales ~ ads")
    return user


def dialog(user):
    return next(filter(QDialog.isVisible, user.window.findChildren(QDialog)), None)


def steps(user):
    return user.window.findChild(StepList).lines


def from_menu(user, name, *texts):
    user.tick(name, RIGHT)
    user.choose(QApplication.activePopupWidget(), *texts)
    return dialog(user)


def retype(user, box, text):
    box.selectAll()
    QTest.keyClicks(box, text)
    user.wait()


def previewed(view, line, place=0):
    return view.cells.index(line, place).data()


def test_a_month_takes_a_menu_and_a_click_and_can_be_undone(shops):
    made = from_menu(shops, "week", "New column from it…")
    shops.press_button("Month", made)
    assert (made.expression.toPlainText(), previewed(made.preview, 15)) == ("month(week)", "Feb")
    shops.press_button("Add column", made)
    assert shops.state.result.coefficients.names[2:4] == ("Month[Feb]", "Month[Mar]")
    shops.state.history.undo()
    assert (shops.state.document.recipes, steps(shops)) == ((), [])


def test_a_lag_is_offered_with_its_time_and_group(shops):
    shops.press_button("+ New column")
    made = dialog(shops)
    shops.pick(made.source, "ads")
    shops.press_button("Previous week", made)
    assert made.expression.toPlainText() == "lag(ads, 1, week, store)"
    shops.press(Key.Key_Return, widget=made.expression)
    assert shops.state.result.n_used == N - 3


@pytest.mark.parametrize("quick_rows", [0, N])
def test_typing_previews_marks_faults_and_counts_division_by_zero(shops, monkeypatch, quick_rows):
    monkeypatch.setattr(step_dialog, "QUICK_ROWS", quick_rows)
    shops.press_button("+ New column")
    made = dialog(shops)
    retype(shops, made.name, "Return")
    retype(shops, made.expression, "sales / adz")
    assert [mark.cursor.selectedText() for mark in made.expression.extraSelections()] == ["adz"]
    assert "Did you mean ads" in made.message.text()
    assert not made.apply_button.isEnabled()
    made.expression.selectAll()
    QTest.keyClicks(made.expression, "sales / ads")
    shops.press(Key.Key_Return, widget=made.expression)
    assert shops.state.result.spec.formula.text == "sales ~ ads", "it is made from the target"
    shops.window.activateWindow()
    shops.pick(shops.window.model_panel.target, "Return")
    zeros = np.count_nonzero(shops.state.document.table["ads"].values == 0)
    assert (shops.state.result.spec.formula.text, shops.state.result.n_used) == ("Return ~ ads", N - zeros)
    assert f"{zeros} rows through division by zero" in steps(shops)[0].edit.toolTip()


def test_a_step_is_edited_and_removed_from_the_list(shops):
    shops.state.edit("Add", shops.state.document.with_column("Big", "ads > 4").with_feature("Big"))
    shops.wait()
    shops.click(steps(shops)[0].edit)
    made = dialog(shops)
    retype(shops, made.name, "Huge")
    retype(shops, made.expression, "ads > 6")
    shops.press_button("Apply", made)
    table = shops.state.result.table
    assert shops.state.result.spec.formula.text == "sales ~ ads + Huge"
    assert table["Huge"].values.tolist() == (table["ads"].values > 6).tolist()
    shops.click(steps(shops)[0].remove)
    assert shops.state.result.spec.formula.text == "sales ~ ads"


def test_gaps_become_a_level_or_are_filled_and_flagged(shops):
    shops.tick("pool")
    assert shops.state.result.n_used == 8
    from_menu(shops, "pool", "Count its 52 missing values as a level")
    from_menu(shops, "size", "Fill its 6 missing values with the median, and flag them")
    shops.tick("size")
    result = shops.state.result
    assert (result.n_used, result.spec.formula.features) == (N, ("ads", "pool", "size", "size missing"))


def test_levels_are_ordered_renamed_merged_and_pooled(shops):
    made = from_menu(shops, "store", "Order, merge or score levels…")

    def click(line, modifier=Qt.KeyboardModifier.NoModifier):
        shops.click(
            made.list.viewport(), made.list.visualItemRect(made.list.lines[line]).center(), modifier=modifier
        )

    click(0)
    click(1, Qt.KeyboardModifier.ControlModifier)
    shops.press_button("Merge", made)
    assert made.list.levels == ["High St + Mill", "Quay"]
    made.fewest.show_value(30)
    shops.press_button("Pool as Other", made)
    click(0)
    made.activateWindow()
    shops.qtbot.waitUntil(made.isActiveWindow)
    shops.press(Qt.Key.Key_F2, widget=made.list)
    shops.type(made.list.indexWidget(made.list.currentIndex()), "Town")
    assert made.list.levels == ["Other", "Town"]
    shops.press_button("Move up", made)
    shops.press_button("Apply", made)
    store = shops.state.document.table["store"]
    assert (store.levels, store.ordered, store.text(1), len(steps(shops))) == (
        ("Town", "Other"),
        True,
        "Other",
        1,
    )


def test_the_model_and_the_focus_follow_a_new_name(shops):
    shops.state.set_focus("ads")
    shops.type(from_menu(shops, "ads", "Rename…").name, "Ad spend")
    assert (shops.state.result.spec.formula.text, shops.state.view.focus) == (
        "sales ~ `Ad spend`",
        "Ad spend",
    )


def test_rolling_up_by_month_and_back(shops):
    shops.tick("week")
    shops.state.select_rows([0])
    shops.press_button("Roll up…")
    made = dialog(shops)
    assert made.keys[0].currentText() == "month of week"
    box = made.totals.visualItemRect(made.totals.findItems("sales", Qt.MatchFlag.MatchExactly)[0])
    shops.click(made.totals.viewport(), QPoint(box.left() + 10, box.center().y()))
    assert previewed(made.preview, 0, 1) == "15"
    shops.press_button("Roll up", made)
    document = shops.state.document
    assert document.table["sales"].values[0] == pytest.approx(document.unshaped["sales"].values[:15].sum())
    assert (document.spec.formula.text, shops.state.selection) == ("sales ~ ads + Month", None)
    shops.click(steps(shops)[1].remove)
    assert shops.state.result.n_used == N


def type_in(user, *entries):
    for entry in entries:
        target = QApplication.focusWidget()
        if isinstance(entry, str):
            QTest.keyClicks(target, entry[0])
            QTest.keyClicks(QApplication.focusWidget(), entry[1:])
        else:
            QTest.keyClick(target, entry)
        user.wait()


def new_table(user, names):
    user.window.commands.actions["new_table"].trigger()
    user.type(dialog(user).names, names)
    user.window.activateWindow()
    user.wait()
    return user.window.views.page("data")


def typed(user):
    table = user.state.document.table
    return [[column.text(row) for column in table.columns] for row in range(table.n_rows)]


def test_a_new_table_is_typed_as_in_a_spreadsheet_while_its_plot_grows(user):
    page = new_table(user, "Height, Span")
    tab, enter = Key.Key_Tab, Key.Key_Return
    type_in(user, "170", tab, "172", enter, "165", tab, "163", tab, "180", tab, "oops", enter, "184", enter)
    type_in(user, "150", tab, "151", enter)
    assert typed(user) == [["170", "172"], ["165", "163"], ["180", "184"], ["150", "151"]]
    assert user.state.result.n_used == 4
    assert has_colour(page.pair.plot.canvas, spot(page.pair.plot.canvas, 165, 163), user.state.look.groups[0])


def test_the_first_entry_sets_a_columns_kind_and_computed_ones_are_passed_over(user):
    new_table(user, "Day, Team, Cost")
    tab = Key.Key_Tab
    type_in(user, "2024-03-01", tab, "Xeno", tab, "$5", Key.Key_Return)
    user.state.edit("Add", user.state.document.with_column("Twice", "2 * Cost"))
    type_in(user, "2024-03-02", tab, "xeno", tab, "7", tab, "2024-03-04", Key.Key_Return)
    table = user.state.document.table
    assert [column.kind for column in table.columns[:3]] == [Kind.DATE, Kind.CATEGORY, Kind.NUMBER]
    assert typed(user)[1:] == [["2024-03-02", "Xeno", "7", "14"], ["2024-03-04", "", "", ""]]


def test_a_row_typed_into_a_sorted_table_stays_one_row(user):
    new_table(user, "x, y")
    user.state.set_view(data_sort=("x", False, False))
    type_in(user, "5", Key.Key_Tab, "50", Key.Key_Return, "9", Key.Key_Tab, "90", Key.Key_Return)
    type_in(user, "1", Key.Key_Tab, "10", Key.Key_Return)
    assert typed(user) == [["5", "50"], ["9", "90"], ["1", "10"]]


def test_a_long_paste_adds_the_rows_of_a_new_table(user):
    page = new_table(user, "Day, y")
    days = np.datetime64("1990-01-01") + np.arange(5_000)
    QApplication.clipboard().setText("".join(f"{day}\t{i}\n" for i, day in enumerate(days)))
    user.press(Key.Key_V, Qt.KeyboardModifier.ControlModifier, page.grid)
    assert user.state.result.coefficients.estimate[1] == pytest.approx(1)
    assert user.state.result.n_used == 5_000


def test_the_orders_of_one_month_roll_up_by_day(user):
    row = np.arange(372)
    user.load({"at": np.datetime64("2024-01-01T00") + 2 * row, "price": np.sin(row)}, "price ~ at")
    user.press_button("Roll up…")
    assert dialog(user).keys[0].currentText() == "day of at"
    user.press_button("Roll up", dialog(user))
    assert user.state.document.table.n_rows == 31


def test_a_model_that_a_roll_up_would_empty_becomes_a_trend(user):
    row = np.arange(372)
    user.load(
        {"at": np.datetime64("2024-01-01") + row, "size": ["S", "L"] * 186, "price": np.sin(row)},
        "price ~ size",
    )
    user.press_button("Roll up…")
    user.press_button("Roll up", dialog(user))
    assert user.state.document.spec.formula.text == "price ~ Month"


def test_the_preview_shows_a_whole_timestamp(user):
    times = np.datetime64("2024-06-23T20:24:26") + 4_000 * np.arange(N)
    user.load({"at": times, "y": np.arange(N) % 7})
    user.press_button("+ New column")
    preview = dialog(user).findChild(step_dialog.Preview)
    assert preview.columnWidth(0) >= preview.fontMetrics().horizontalAdvance("2024-06-23 20:24:26") + 16
    dialog(user).reject()
