import gc
import threading
import weakref

import numpy as np
from PySide6.QtCore import QObject

from linreg_gui.gui.state import history
from linreg_gui.gui.state.worker import Worker


def test_only_the_newest_job_is_delivered(qtbot):
    owner = QObject()
    worker, gate, delivered = Worker(owner), threading.Event(), []
    for answer in (1, 2, 3):
        worker.run(lambda _, answer=answer: gate.wait(10) and answer, delivered.append, delivered.append)
    gate.set()
    qtbot.waitUntil(lambda: worker.task is None)
    assert delivered == [3]


def test_a_job_can_wait_for_one_of_low_priority(qtbot):
    owner, gate, delivered = QObject(), threading.Event(), []
    Worker(owner).run(lambda _: gate.wait(20), delivered.append, delivered.append)
    Worker(owner).run(lambda _: gate.set(), lambda _: None, delivered.append, low_priority=True)
    qtbot.waitUntil(lambda: delivered == [True], timeout=10_000)


def test_long_work_shows_progress_and_can_be_cancelled(user, qtbot):
    def endless(progress):
        while True:
            progress(0.5)
            threading.Event().wait(0.005)

    heard = []
    user.state.loading.run(
        endless, heard.append, heard.append, title="Waiting", cancelled=lambda: heard.append(0)
    )
    qtbot.waitUntil(user.window.status.progress.cancel_button.isVisible)
    assert user.window.status.progress.bar.value() == 50
    user.click(user.window.status.progress.cancel_button)
    assert heard == [0]


def test_edits_during_a_large_fit_end_on_the_last_one(user):
    rng = np.random.default_rng(0)
    user.load({name: rng.normal(size=100_000) for name in "abcy"}, "y ~ a")
    for name in "bc":
        user.state.edit("Add", user.state.document.with_feature(name))
    user.state.history.undo()
    user.wait()
    assert user.state.result.spec.formula.text == "y ~ a + b"
    assert user.window.views.page("fit").follower.scene.result is user.state.result


def test_undo_forgets_the_oldest_data_rather_than_filling_memory(user, monkeypatch):
    monkeypatch.setattr(history, "MOST_BYTES", 3 * 2 * 50 * 8)
    for _ in range(9):
        user.click(user.window.data_panel.generator.new_sample)
    while user.state.history.canUndo():
        user.state.history.undo()
    assert user.state.document.source.seed == 6


def test_hidden_views_do_not_keep_the_last_file_in_memory(user):
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 300))
    user.load({"a": a, "b": b, "c": c, "y": y}, "y ~ a + b")
    for key in ("residuals", "plane", "predict", "data", "compare"):
        user.show(key)
    for page in ("help", "ridge", "lasso", "huber"):
        user.state.set_view(compare_page=page)
        user.wait()
    user.show("fit")
    column = weakref.ref(user.state.document.table["a"])
    user.load({"x": [1, 2, 3], "y": [2, 4, 5]})
    gc.collect()
    assert column() is None
