"""Ways in which work or a user's file could go missing without a question."""

from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from linreg_gui.files.atomic import replacing
from linreg_gui.files.project import Project, write_project
from linreg_gui.gui.importing.importer import Importer
from linreg_gui.gui.panels.model.model_options import ModelOptions
from linreg_gui.gui.projects import project_file
from linreg_gui.gui.runtime.user_folders import Claim
from linreg_gui.model import ErrorKind, Errors, Kind
from linreg_gui.source import Choice

ROWS = [f"{i % 4}.125,{i},{3 * i + i % 5}" for i in range(40)]


def export(rows):
    return "\n".join(["dose,x,y", *rows, ""])


@pytest.mark.parametrize("then", [Path.unlink, lambda path: path.write_text(export(ROWS[:12]))])
def test_a_projects_data_outlives_its_spreadsheet(user, tmp_path, then):
    path = user.open_text(export(ROWS))
    write_project(Project(user.state.document.with_cells([(1, "y", 4.5)])), tmp_path / "a.linreg")
    then(path)
    user.open(tmp_path / "a.linreg")
    importer, doses = user.window.findChild(Importer), user.state.document.table["dose"].values
    for kind in (Kind.CATEGORY, Kind.NUMBER):
        importer.choose(Choice("", "kind", kind, "dose"))
        user.wait()
        table = user.state.document.table
        assert (table["dose"].kind, table.n_rows, table["y"].values[1]) == (kind, 40, 4.5)
    assert table["dose"].values.tolist() == doses.tolist()

    importer.choose(Choice("", "header_row", 0))
    user.wait()
    assert user.state.document.table is table
    assert user.window.banner.isVisible()


def test_the_import_settings_of_a_changed_file_offer_to_reload_it(user):
    user.open_text(export(ROWS)).write_text(export(ROWS[:12]))
    user.press_button("Import settings…")
    user.press_button("Reload", user.window.banner)
    assert user.state.document.table.n_rows == 12


def test_undoing_a_reload_does_not_leave_other_rows_selected(user):
    user.open_text(export(ROWS)).write_text(export(ROWS[::-1]) + "\n")
    user.press(Qt.Key.Key_R, Qt.KeyboardModifier.ControlModifier)
    assert user.state.document.table["x"].values[0] == 39
    user.state.select_rows([0])
    user.click(user.window.commands.button("undo"))
    assert user.state.selection is None


def test_a_dropped_file_is_copied_and_never_moved_even_over_a_text_box(user, tmp_path):
    (path := tmp_path / "doses.csv").write_text(export(ROWS))
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    box = next(box for box in user.window.findChildren(QLineEdit) if box.isVisible())
    at = box.mapTo(user.window, box.rect().center())
    for offered in (Qt.DropAction.MoveAction, Qt.DropAction.MoveAction | Qt.DropAction.CopyAction):
        how = (offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
        for event in (QDragEnterEvent(at, *how), QDragMoveEvent(at, *how), QDropEvent(QPointF(at), *how)):
            QApplication.sendEvent(user.window.windowHandle(), event)
            assert not event.isAccepted() or event.dropAction() == Qt.DropAction.CopyAction
    user.wait()
    assert user.state.document.name == "doses.csv"


def test_nothing_is_dropped_on_a_presentation(user, tmp_path):
    (tmp_path / "doses.csv").write_text(export(ROWS))
    data, before = QMimeData(), user.state.document
    data.setUrls([QUrl.fromLocalFile(tmp_path / "doses.csv")])
    user.window.commands.actions["present"].trigger()
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(user.window.windowHandle(), QDropEvent(QPointF(50, 50), *how))
    user.wait()
    assert user.state.document is before


def test_pasted_data_is_asked_about(user, monkeypatch):
    QGuiApplication.clipboard().setText(export(ROWS))
    user.window.commands.actions["paste"].trigger()
    user.wait()
    monkeypatch.setattr(project_file, "ask", lambda *_: QMessageBox.StandardButton.Cancel)
    user.click(user.window.commands.button("generate"))
    assert user.state.document.name == "Pasted cells"


def test_nothing_is_recorded_while_a_step_runs(user):
    user.load({"x": np.arange(30), "y": np.arange(30) % 7})
    user.press_button("Options")
    options, history = user.window.findChild(ModelOptions), user.state.history
    for errors in (Errors(ErrorKind.NEWEY_WEST), Errors()):
        user.state.edit("Errors", user.state.document.with_spec(errors=errors))
    history.undo()
    user.wait()
    options.lag.selectAll()
    QTest.keyClicks(options.lag, "7")
    history.redo()
    assert (history.count(), history.index(), user.state.document.spec.errors) == (2, 2, Errors())


@pytest.mark.parametrize("left", ["", "4242\nlinreg\nanother-computer\n"])
def test_only_a_running_window_holds_a_claim(tmp_path, left):
    (tmp_path / "work.lock").write_text(left)
    first, second = Claim(tmp_path / "work"), Claim(tmp_path / "work")
    assert (first.take(), second.take()) == (True, False)


def test_a_save_waits_for_a_file_that_is_held_for_a_moment(tmp_path, monkeypatch):
    refusals, move = [PermissionError()] * 2, Path.replace

    def held(*paths):
        if refusals:
            raise refusals.pop()
        return move(*paths)

    monkeypatch.setattr(Path, "replace", held)
    with replacing(tmp_path / "a") as file:
        file.write(b"whole")
    assert (tmp_path / "a").read_bytes() == b"whole"


def test_a_note_for_the_report_is_unsaved_work_and_a_turned_camera_is_not(user):
    user.open_text(export(ROWS))
    user.state.set_view(camera=(10.0, 20.0))
    assert not user.window.isWindowModified()
    user.state.set_view(report_note="Prices exclude tax.")
    assert user.window.isWindowModified()
