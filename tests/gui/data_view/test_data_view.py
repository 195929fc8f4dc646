import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QTableView

Key, Modifier = Qt.Key, Qt.KeyboardModifier
GAPS = "g,x,y\nb,1,2\na,2,\nc,3,5\na,4,9\nb,5,10\n"


@pytest.fixture
def page(user):
    user.open_text(GAPS)
    return user.show("data")


def texts(view, column):
    return [view.model().index(line, column).data() for line in range(view.model().rowCount())]


def cell(view, line, column):
    return view.visualRect(view.model().index(line, column)).center()


def click_name(user, view, column):
    user.click(view.header.viewport(), QPoint(view.header.sectionViewportPosition(column) + 20, 12))


def type_in(user, text):
    for letter in text:
        QTest.keyClick(QApplication.focusWidget(), letter)
    user.press(Key.Key_Return)


def test_each_row_has_its_own_fit_and_a_row_without_a_target_is_predicted(page):
    assert texts(page.beside, 1) == ["0.2571", "−1.14 to 8.85", "−0.9714", "0.9143", "−0.2000"]
    assert texts(page.beside, 0)[1] == "3.857"
    assert "95% interval" in page.beside.model().index(1, 1).data(Qt.ItemDataRole.ToolTipRole)
    heads = [(shown.kind_line, shown.missing_line) for shown in page.grid.header.columns]
    assert heads == [("Category", "0 missing"), ("Number", "0 missing"), ("Number", "1 missing")]
    assert page.grid.header.columns[0].bars.tolist() == [1, 1, 0.5]


def test_the_numbers_of_rows_select_them_as_their_cells_do(user, page):
    numbers = page.grid.verticalHeader().viewport()
    first, second, third, _, last = (QPoint(8, cell(page.grid, line, 0).y()) for line in range(5))
    user.drag(numbers, first, third)
    user.click(numbers, last, modifier=Modifier.ControlModifier)
    assert user.state.selection.tolist() == [True, True, True, False, True]
    user.click(numbers, second, modifier=Modifier.ShiftModifier)
    assert user.state.selection.tolist() == [False, True, True, True, True]


def test_sorting_moves_whole_rows_and_puts_missing_last(user, page):
    click_name(user, page.grid, 2)
    click_name(user, page.grid, 2)
    assert texts(page.grid, 2) == ["10", "9", "5", "2", ""]
    assert (texts(page.beside, 1)[0], page.grid.model().headerData(0, Qt.Orientation.Vertical)) == (
        "−0.2000",
        "6",
    )
    click_name(user, page.beside, 1)
    assert texts(page.grid, 1) == ["3", "5", "1", "4", "2"]
    user.click(page.grid.viewport(), cell(page.grid, 0, 1))
    assert np.flatnonzero(user.state.selection).tolist() == [2]


def test_selection_is_shared_and_drawn(user, page):
    grid = page.grid
    user.drag(grid.viewport(), cell(grid, 1, 0), cell(grid, 3, 0))
    user.click(grid.viewport(), cell(grid, 2, 0), modifier=Modifier.ControlModifier)
    assert np.flatnonzero(user.state.selection).tolist() == [1, 3]
    user.press(Key.Key_A, Modifier.ControlModifier)
    assert user.state.selection.all()
    user.state.select_rows([4])
    user.wait()
    picture = grid.viewport().grab().toImage()
    washed = [
        picture.pixelColor(cell(grid, line, 0)) == QColor(user.state.look.accent_wash) for line in range(5)
    ]
    assert washed == [False, False, False, False, True]


def test_an_excluded_row_is_greyed(user, page):
    def darkest():
        picture = page.grid.viewport().grab(page.grid.visualRect(page.grid.model().index(3, 2))).toImage()
        return min(
            picture.pixelColor(x, y).value() for x in range(picture.width()) for y in range(picture.height())
        )

    before = darkest()
    user.click(page.grid.viewport(), cell(page.grid, 3, 0))
    user.click(user.window.status.selection.exclude_button)
    assert darkest() > before + 50


def test_an_edit_refits_can_be_undone_and_never_touches_the_file(user, page):
    user.click(page.grid.viewport(), cell(page.grid, 1, 2))
    type_in(user, "3,5")
    assert (user.state.result.n_used, texts(page.grid, 2)[1], page.grid.currentIndex().row()) == (5, "3.5", 2)
    user.press(Key.Key_Delete)
    assert texts(page.grid, 2)[2] == ""
    QGuiApplication.clipboard().setText("6\n")
    user.press(Key.Key_V, Modifier.ControlModifier)
    assert texts(page.grid, 2)[2] == "6.0"
    for _ in range(3):
        user.press(Key.Key_Z, Modifier.ControlModifier)
    assert texts(page.grid, 2) == ["2", "", "5", "9", "10"]
    assert (user.folder / "data.csv").read_text() == GAPS


@pytest.mark.parametrize(
    ("typed", "why"), [("six", "needs a number"), ("1,234", "two ways"), ("5%", "not in %")]
)
def test_a_cell_that_cannot_be_read_is_refused(user, page, typed, why):
    user.click(page.grid.viewport(), cell(page.grid, 0, 1))
    type_in(user, typed)
    assert why in page.hint.text()
    assert not user.state.document.edits


def test_an_added_row_is_predicted(user, page):
    user.click(page.add_button)
    type_in(user, "xeno")
    user.press(Key.Key_Right)
    type_in(user, "6")
    assert texts(page.grid, 0)[5] == "xeno"
    assert texts(page.beside, 0)[5] == "12.31"
    for _ in range(3):
        user.press(Key.Key_Z, Modifier.ControlModifier)
    assert page.grid.model().rowCount() == 5


def test_a_column_can_be_read_as_another_kind_and_edits_stay(user, page):
    user.click(page.grid.viewport(), cell(page.grid, 0, 2))
    type_in(user, "1")
    page.grid.ask_for_menu(1)
    user.choose(page.grid.menu, "Read as category")
    assert (user.state.document.table["x"].is_category, texts(page.grid, 2)[0]) == (True, "1")


def test_other_data_takes_its_place_even_with_no_rows(user, page):
    click_name(user, page.grid, 1)
    user.load({"x": np.zeros(0), "y": np.zeros(0)})
    user.click(page.add_button)
    assert texts(page.grid, 1) == [""]


def test_a_sort_that_ends_during_typing_does_not_move_the_entry_to_another_row(user, page):
    user.click(page.grid.viewport(), cell(page.grid, 0, 1))
    user.press(Key.Key_7)
    user.state.set_view(data_sort=["x", False, True])
    type_in(user, "5")
    assert user.state.document.table["x"].values.tolist() == [75, 2, 3, 4, 5]
    assert texts(page.grid, 1) == ["75", "5", "4", "3", "2"]


def test_the_corner_of_the_table_has_a_name(user):
    grids = user.show("data").findChildren(QTableView)
    assert grids and all(grid.findChild(QAbstractButton).accessibleName() for grid in grids)


def paste(user, page, line, column, text):
    user.click(page.grid.viewport(), cell(page.grid, line, column))
    QGuiApplication.clipboard().setText(text)
    user.press(Key.Key_V, Modifier.ControlModifier)


def test_copied_cells_land_on_the_lines_shown_as_one_step(user, page):
    click_name(user, page.grid, 0)
    paste(user, page, 0, 1, "20\t1e2\r\n40\t\r\n")
    assert (texts(page.grid, 1)[:2], texts(page.grid, 2)[:2]) == (["20", "40"], ["100", ""])
    assert ({edit.row for edit in user.state.document.edits}, user.state.history.count()) == ({1, 3}, 1)


@pytest.mark.parametrize(
    ("text", "why"), [("1\n2\n3", "3 rows"), ("1\t2\t3", "3 columns"), ("1\nsix", "needs a number")]
)
def test_copied_cells_that_do_not_fit_change_nothing(user, page, text, why):
    document = user.state.document
    paste(user, page, 3, 1, text)
    assert user.state.document is document and why in page.hint.text()


@pytest.mark.parametrize("gap", "\t,")
def test_a_copied_table_with_names_is_new_data(user, page, gap):
    paste(user, page, 0, 0, "p,q\n1,2\n2,5\n3,7\n".replace(",", gap))
    assert user.state.document.table.names == ("p", "q")


def test_a_label_in_another_case_joins_its_level_unless_typed_over_it(user, page):
    for line in (0, 1):
        user.click(page.grid.viewport(), cell(page.grid, line, 0))
        type_in(user, "A")
    assert texts(page.grid, 0)[:2] == ["a", "A"]


def test_a_row_added_at_the_end_stays_in_sight_and_level_with_its_fit(user):
    user.load({"x": np.arange(60.0), "y": np.arange(60.0) ** 2})
    page = user.show("data")
    user.press_button("Add row")
    type_in(user, "7")
    assert page.grid.rowViewportPosition(60) == page.beside.rowViewportPosition(60)
    assert page.grid.viewport().rect().contains(page.grid.visualRect(page.grid.currentIndex()))


def test_a_wide_table_has_its_target_beside_the_fit_with_thousands_marks(user):
    others = {f"A long name {j}": [1, 2, 3, 4] for j in range(8)}
    user.load({"g": list("aabb"), **others, "price": [1_000, 5_000, 20_000, 30_000]}, "price ~ g")
    page = user.show("data")
    assert [texts(page.beside, j)[3] for j in range(3)] == ["30,000", "25,000", "5,000"]
    click_name(user, page.beside, 0)
    click_name(user, page.beside, 0)
    assert texts(page.beside, 0) == ["30,000", "20,000", "5,000", "1,000"]


def test_the_furthest_rows_come_first_in_the_targets_own_units_and_are_copied_so(user):
    # The model expects 100 in the first group and 1,000 in the second.
    user.load({"g": list("aaabbb"), "price": [100, 50, 200, 1_250, 800, 1_000]}, "log(price) ~ g")
    user.state.edit(
        "Exclude",
        user.state.document.with_added_row()
        .with_cells([(6, "g", "a")])
        .with_cells([(6, "price", 10)])
        .excluding(np.arange(7) == 6),
    )
    page = user.show("data")
    user.click(page.furthest)
    assert [float(texts(page.beside, j)[0].replace("−", "-")) for j in range(3)] == [100, -90, -90]
    assert (set(texts(page.grid, 1)[1:3]), texts(page.grid, 1)[-2:]) == ({"50", "200"}, ["100", "1000"])
    user.state.select_rows([3, 6])
    page.grid.setFocus()
    user.press(Key.Key_C, Modifier.ControlModifier)
    assert QApplication.clipboard().text().splitlines() == [
        "g\tprice\tFitted\tResidual\tResidual %",
        "a\t10\t100\t-90.0\t-90.00%",
        "b\t1250\t1000\t250.0\t25.00%",
    ]


def test_a_small_number_among_huge_ones_keeps_its_digits(user):
    user.load({"x": np.arange(4.0), "y": [41625, 1.66342198, 401600588, 115551653]}, "y ~ x")
    assert texts(user.show("data").grid, 1) == ["41625", "1.66", "401600588", "115551653"]
