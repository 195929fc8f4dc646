import json
import threading

import numpy as np
import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QLabel

from linreg_gui.files import spreadsheet
from linreg_gui.gui.importing.receipt import ReceiptPanel
from linreg_gui.gui.importing.settings import ImportSettings

CTRL = Qt.KeyboardModifier.ControlModifier
SHOPS = "Returns\nShop,x,y\na,1,2\nb,2,5\nc,4,7\nd,7,11\ne,9,20\nTotal,23,45\n"


@pytest.fixture
def receipt(window):
    return window.findChild(ReceiptPanel)


def test_a_clean_file_opens_with_no_note_or_dialog(user, receipt):
    user.open_text("x,y\n1,2\n2,5\n3,6\n")
    assert (receipt.lines, user.window.banner.isVisible(), user.window.findChild(ImportSettings)) == (
        [],
        False,
        None,
    )


def test_every_reference_export_opens_or_says_why_not(user, reference):
    for name, case in json.loads(
        (reference / "imports" / "expected.json").read_text(encoding="utf-8")
    ).items():
        if "refuse" in case:
            user.open(reference / "imports" / name)
            assert "decimal" in user.window.banner.text.text()
        elif (reference / "imports" / name).exists() and isinstance(case["target"], str):
            formula = f"`{case['target']}` ~ " + " + ".join(f"`{feature}`" for feature in case["features"])
            user.window.opener.open(reference / "imports" / name, formula)
            user.wait()
            assert user.state.result.coefficients.estimate == pytest.approx(case["coefficients"], rel=1e-6), (
                name
            )


def test_a_note_shows_its_cells_and_can_be_reversed_and_undone(user, receipt):
    user.open_text(SHOPS)
    assert receipt.lines[1].accessibleName() == "Row 8, Total, set aside."
    user.click(receipt.lines[1])
    card = QApplication.activePopupWidget()
    assert [card.cells.text(0, j) for j in range(4)] == ["8", "Total", "23", "45"]
    assert card.cells.viewport().height() >= card.cells.rowHeight(0)
    user.press(Qt.Key.Key_Escape, widget=card)
    assert QApplication.activePopupWidget() is None
    user.press(Qt.Key.Key_Space, widget=receipt.lines[1])
    user.choose(QApplication.activePopupWidget(), "Keep as data")
    assert user.state.result.n_used == 6
    assert "You chose instead" in receipt.lines[1].accessibleName()
    user.press(Qt.Key.Key_Z, CTRL)
    assert user.state.result.n_used == 5


def test_a_doubt_is_put_as_a_choice_and_blocks_only_its_column(user):
    user.open_text("x\tm\ty\n1\t1,250\t2\n2\t2,500\t5\n3\t2,750\t6\n4\t4,125\t9\n")
    assert user.equation.startswith("ŷ = ")
    assert "decimal or a thousands mark" in user.window.banner.text.text()
    user.tick("m")
    user.state.message_posted.emit(None)
    user.tick("m")
    user.press_button("Thousands: 1250", user.window.banner)
    user.tick("m")
    assert user.state.result.table["m"].values[0] == 1250
    assert user.state.document.spec.formula.text == "y ~ x + m"


def test_two_tables_are_a_choice_and_the_open_data_stays_until_then(user):
    before = user.equation
    user.open_text("x,y\n1,2\n2,5\n3,6\n\np,q\n1,3\n2,4\n3,9\n")
    assert user.equation == before
    user.press_button("Table from row 6, “p”", user.window.banner)
    assert user.equation.startswith("predicted q = ")


def test_settings_preview_live_and_apply_only_when_asked(user):
    user.open_text("a;b\nx;y\n1;2\n2;5\n3;6\n")
    user.press_button("Import settings…")
    settings = user.window.findChild(ImportSettings)

    def previewed():
        return [shown.column.name for shown in settings.result_view.cells.columns]

    user.pick(settings.pickers["separator"], "Comma")
    assert len(previewed()) == 1
    user.press_button("Back to automatic", settings)
    written = settings.written
    user.click(written.viewport(), written.visualRect(written.model().index(2, 0)).center())
    assert previewed() == ["1", "2"]
    user.type(settings.header_row, "2")
    user.click(settings.result_view.header.viewport(), QPoint(20, 10))
    user.choose(settings.result_view.menu, "Read as category")
    assert not user.state.document.table.columns[0].is_category
    user.click(settings.apply_button)
    assert user.state.document.table["x"].levels == ("1", "2", "3")


def test_the_sheet_picker(user, receipt):
    book = openpyxl.Workbook()
    for sheet, names in ((book.active, "xy"), (book.create_sheet("R&D"), "pq")):
        for cells in (list(names), [1, 2], [2, 5], [3, 6]):
            sheet.append(cells)
    book.save(user.folder / "book.xlsx")
    user.open(user.folder / "book.xlsx")
    user.pick(receipt.sheet, "R&D")
    assert user.state.document.spec.formula.text == "q ~ p"
    assert user.window.model_panel.guess.isVisible()


def test_a_guessed_model_stays_a_guess_when_a_question_is_answered(user):
    user.open_text("x\tm\tq\n1\t1,250\t2\n2\t2,500\t5\n3\t2,750\t6\n4\t4,125\t9\n")
    user.press_button("Thousands: 1250", user.window.banner)
    assert user.window.model_panel.guess.isVisible()
    user.tick("m")
    user.window.commands.actions["reload"].trigger()
    user.wait()
    assert not user.window.model_panel.guess.isVisible()


def test_paste(user):
    QGuiApplication.clipboard().setText("one cell")
    user.press(Qt.Key.Key_V, CTRL)
    assert "no table to paste" in user.window.banner.text.text()
    QGuiApplication.clipboard().setText("Dose\tYield\r\n1,5\t3\r\n2,5\t5\r\n4\t8\r\n")
    user.press(Qt.Key.Key_V, CTRL)
    assert user.equation == "predicted Yield = 0 + 2 Dose"


def test_reload_keeps_the_model_and_the_work_on_rows_that_are_still_there(user):
    path = user.open_text("x,y,z\n1,2,3\n2,5,1\n3,6,4\n4,9,1\n5,9,5\n")
    document = user.state.document.with_target("z").with_feature("x").excluding(np.arange(5) % 3 == 1)
    user.state.edit("Work", document.with_cells([(0, "y", 2.5)]).with_added_row().with_cells([(5, "x", 8)]))
    path.write_text("x,y,z\n1,2,3\n2,5,1\n3,6,4\n4,9,1\n0,0,7\n5,9,6\n")
    user.press(Qt.Key.Key_R, CTRL)
    now = user.state.document
    assert now.spec.formula == document.spec.formula
    assert (now.table["y"].values[0], now.table["x"].values[4:].tolist()) == (2.5, [0, 5, 8])
    assert np.flatnonzero(now.spec.excluded(7)).tolist() == [1]
    assert "1 exclusion did not carry over" in user.window.banner.text.text()

    path.write_text("")
    user.press(Qt.Key.Key_R, CTRL)
    assert user.state.document is now
    assert "is empty" in user.window.banner.text.text()


def test_coming_back_to_a_changed_file_offers_to_reload_it(user, qapp):
    path = user.open_text("x,y\n1,2\n2,5\n3,6\n")
    path.write_text("x,y\n1,2\n2,5\n3,6\n4,9\n")
    qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
    user.wait()
    assert "has changed" in user.window.banner.text.text()
    user.press_button("Reload", user.window.banner)
    assert user.state.document.table.n_rows == 4


def test_a_slow_file_can_be_cancelled(user, monkeypatch):
    arrived, before = threading.Event(), user.state.document
    monkeypatch.setattr(spreadsheet, "file_bytes", lambda _: arrived.wait(30) and SHOPS.encode())
    user.window.opener.open(user.folder / "slow.csv")
    user.qtbot.waitUntil(user.window.status.progress.cancel_button.isVisible)
    user.click(user.window.status.progress.cancel_button)
    arrived.set()
    user.state.loading.join()
    user.wait()
    assert user.state.document is before


def test_a_note_is_read_and_reversed_by_keys_alone(user, receipt):
    user.open_text(SHOPS)
    receipt.lines[1].setFocus()
    user.press(Qt.Key.Key_Space)
    user.press(Qt.Key.Key_Escape, widget=QApplication.activePopupWidget())
    assert user.window.focusWidget() is receipt.lines[1]
    user.press(Qt.Key.Key_Space, widget=receipt.lines[1])
    for key in (Qt.Key.Key_Up, Qt.Key.Key_Return):
        user.press(key, widget=QApplication.activePopupWidget())
    assert user.state.result.n_used == 6 and user.window.focusWidget().text() == "Import settings…"


def test_periods_across_the_top_become_rows_in_one_click(user, reference):
    user.open(reference / "exports" / "series_in_rows.csv")
    user.press_button("Turn periods into rows", user.window.banner)
    table = user.state.document.table
    assert (table.n_rows, table.names[:2], user.state.result.n_used) == (14, ("Year", "Tourists"), 14)
    user.press(Qt.Key.Key_Z, CTRL)
    assert user.state.document.table.n_rows == 8


def test_the_encoding_is_chosen_by_its_preview(user, reference):
    user.open(reference / "exports" / "gbk_shops.csv")
    user.press_button("门店 面积 员工 (Simplified Chinese)", user.window.banner)
    assert user.state.document.table.names[0] == "门店"


def test_a_kept_total_is_named_beside_the_fit(user):
    user.open_text("Shop,x,y\na,1,2\nb,2,5\nTotal,30,9\nc,4,7\nd,7,11\n")
    banner, notices = user.window.banner, user.window.status.notices
    question = banner.message
    assert "Row 4 (“Total”)" in banner.text.text() and "Total" not in notices.text()
    banner.show_message(None)
    assert "Row 4 (“Total”)" in notices.text()
    banner.show_message(question)
    user.wait()
    user.press_button("Set aside", banner)
    assert user.state.result.n_used == 4 and notices.text().startswith("Drag across")


def test_every_encoding_that_can_read_the_names_has_a_button(user):
    (user.folder / "a.csv").write_bytes("銷售金額,面積\n1,2\n3,5\n4,9\n".encode("cp950"))
    user.open(user.folder / "a.csv")
    user.press_button("銷售金額 面積 (Traditional Chinese)", user.window.banner)
    assert user.state.document.table.names == ("銷售金額", "面積")


@pytest.mark.parametrize(("n_tables", "last"), [(3, "Preview…"), (8, "More choices…")])
def test_a_question_offers_every_table_or_says_that_there_are_more(user, n_tables, last):
    user.open_text("\n".join(f"pressure {i},volume {i}\n1,2\n2,5\n3,{i}\n" for i in range(n_tables)))
    offers = [text for text, _ in user.window.banner.message.offers]
    assert offers[-1] == last
    user.press_button(offers[2], user.window.banner)
    assert "volume 2" in user.equation


def test_a_long_note_still_says_what_was_chosen(user, receipt):
    rows = "".join(f"firm {i},{i},{i * i % 17}\n" for i in range(1, 20))
    user.open_text(f"firm,x,y\n{rows}Total of the selected industries,90,70\n{rows}")
    user.press_button("Set aside", user.window.banner)
    shown = receipt.lines[0].findChildren(QLabel)[-1].text()
    assert "…" in shown and shown.endswith("You chose instead: set aside.")


def test_a_title_is_shown_whole_on_its_card(user, receipt):
    title = "Key data by industry division and by year of survey"
    user.open_text(SHOPS.replace("Returns", title))
    user.click(receipt.lines[0])
    card = QApplication.activePopupWidget()
    assert card.cells.text(0, 1) == title
    user.press(Qt.Key.Key_Escape, widget=card)


def test_a_column_with_no_values_is_called_empty(user):
    user.open_text("x,remark,y\n1,,2\n2,,5\n3,,6\n")
    assert user.window.model_panel.features.item_for("remark").text(1) == "empty"


def test_a_loggers_forecast_tells_its_seconds_apart(user):
    times = np.datetime64("2024-03-01T23:57:00") + 10 * np.arange(17)
    user.open_text("time,heat\n" + "".join(f"{at},{i + i * i % 5}\n" for i, at in enumerate(times)))
    table = user.show("fit").table
    assert [table.text(i, 0)[8:] for i in range(3)] == ["01 23:59:50", "02 00:00:00", "02 00:00:10"]
