"""Working the window as a person would, with real mouse and key events."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QComboBox

from linreg_gui.document import Document, Example
from linreg_gui.gui.comparing.analysis import AnalysisPage
from linreg_gui.model import Table
from linreg_gui.model.fitting.fit import read_formula

LEFT, MIDDLE, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier

# Tests move the mouse faster than pyqtgraph would otherwise listen.
pg.setConfigOption("mouseRateLimit", 0)


class User:
    def __init__(self, qtbot, window, folder):
        self.qtbot, self.window, self.folder = qtbot, window, folder
        self.state = window.state

    @property
    def equation(self):
        """Where the font makes it wrap, its terms are held together by other spaces."""
        return self.window.headline.equation.text().replace("\xa0", " ")

    @property
    def analysis(self):
        """The open page of the Compare tab."""
        (page,) = filter(AnalysisPage.isVisible, self.window.findChildren(AnalysisPage))
        return page

    def wait(self):
        """Until no work is left and the window has been painted."""
        quiet = 0
        while quiet < 2:
            self.qtbot.waitUntil(lambda: self.state.is_idle, timeout=60_000)
            # A change of size climbs the layouts one level at a time.
            for _ in range(12):
                QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
            QApplication.processEvents()
            quiet = quiet + 1 if self.state.is_idle else 0

    def load(self, columns, formula=None):
        """Start on some columns of data, with no file."""
        document = Document.opened(Table.from_mapping(columns), Example("Test data"))
        if formula:
            document = document.with_spec(formula=read_formula(formula, document.table, document.spec))
        self.state.replace_document(document)
        self.wait()

    def open(self, path):
        self.window.opener.open(path)
        self.wait()

    def open_text(self, text, name="data.csv"):
        path = self.folder / name
        path.write_text(text, encoding="utf-8", newline="")
        self.open(path)
        return path

    def click(self, widget, at=None, button=LEFT, modifier=PLAIN):
        assert widget.isVisible()
        at = at or (
            QPoint(8, widget.height() // 2) if isinstance(widget, QCheckBox) else widget.rect().center()
        )
        QTest.mouseClick(widget, button, modifier, at)
        self.wait()

    def press_button(self, text, within=None):
        (found,) = [
            button
            for button in (within or self.window).findChildren(QAbstractButton)
            if button.isVisible() and button.text() == text
        ]
        self.click(found)

    def press(self, key, modifier=PLAIN, widget=None):
        QTest.keyClick(widget or QApplication.focusWidget() or self.window, key, modifier)
        self.wait()

    def type(self, widget, text):
        """Replace what a box holds, and press Enter."""
        widget.setFocus()
        widget.selectAll()
        QTest.keyClicks(widget, text)
        self.press(Qt.Key.Key_Return, widget=widget)

    def pick(self, picker, text):
        index = picker.findText(text)
        assert index >= 0, [picker.itemText(i) for i in range(picker.count())]
        picker.showPopup()
        picker.view().setCurrentIndex(picker.model().index(index, 0))
        self.press(Qt.Key.Key_Return, widget=picker.view())
        self.window.activateWindow()
        self.wait()

    def choose(self, menu, *texts):
        """Click through an open menu and its submenus."""
        action = next(action for action in menu.actions() if action.text() == texts[0])
        QTest.mouseClick(menu, LEFT, PLAIN, menu.actionGeometry(action).center())
        if texts[1:]:
            self.qtbot.waitUntil(QApplication.activePopupWidget().isVisible)
            self.qtbot.waitUntil(lambda: QApplication.activePopupWidget() is not menu)
            self.choose(QApplication.activePopupWidget(), *texts[1:])
        self.window.activateWindow()
        self.wait()

    def tick(self, feature, button=LEFT):
        features = self.window.model_panel.features
        features.scrollToItem(features.item_for(feature))
        box = features.visualItemRect(features.item_for(feature)).topLeft() + QPoint(12, 12)
        self.click(features.viewport(), box, button)

    def show(self, key):
        """Click a tab, and return its page."""
        views = self.window.views
        self.click(views.tabBar(), views.tabBar().tabRect(list(views.titles).index(key)).center())
        return views.page(key)

    def show_table(self, name):
        """Open All tables at one of them, and return its view."""
        self.press_button("All tables", self.window.results)
        page = self.window.views.page("fit")
        (picker,) = [box for box in page.findChildren(QComboBox) if box.accessibleName() == "Table"]
        self.pick(picker, name)
        return page.table

    def tick_plot_option(self, *texts):
        menu = self.window.views.currentWidget().points_button.menu()
        menu.popup(self.window.pos())
        self.choose(menu, *texts)

    def drag(self, widget, start, end, button=LEFT, modifier=PLAIN, steps=4):
        QTest.mouseMove(widget, start)
        QTest.mousePress(widget, button, modifier, start)
        for step in range(1, steps + 1):
            QTest.mouseMove(widget, start + (end - start) * (step / steps))
            QApplication.processEvents()
        QTest.mouseRelease(widget, button, modifier, end)
        self.wait()

    def scroll(self, widget, at, notches):
        turn = QPoint(0, 120 * notches)
        event = QWheelEvent(
            QPointF(at), widget.mapToGlobal(QPointF(at)), QPoint(), turn,
            Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False,
        )  # fmt: skip
        QApplication.sendEvent(widget, event)
        self.wait()


def spot(canvas, x, y, plot=0):
    """Where a data point lies in the canvas's viewport."""
    return canvas.mapFromScene(canvas.plots[plot].vb.mapViewToScene(QPointF(x, y)))


def pixels(canvas):
    """What is drawn, as rows by columns by RGB."""
    canvas.finish_drawing()
    image = canvas.viewport().grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def has_colour(canvas, at, colour, reach=3, tolerance=70):
    """Whether something close to `colour` is drawn near a spot."""
    patch = pixels(canvas)[at.y() - reach : at.y() + reach + 1, at.x() - reach : at.x() + reach + 1]
    return bool((np.abs(patch - QColor(colour).getRgb()[:3]).max(axis=-1) <= tolerance).any())
