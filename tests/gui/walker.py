"""Someone who tries whatever the window offers. Controls are found by their Qt class, never by name."""

import random
from collections import Counter, deque
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeySequence, QShortcut, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLabel,
    QLineEdit,
    QMenu,
    QMessageBox,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QWidget,
)

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.shaping.column_dialog import ExpressionBox
from tests.gui.user import LEFT, MIDDLE, PLAIN, RIGHT, spot
from tests.gui.walk_data import EXPRESSIONS, FORMULAS, NUMBERS, WORDS

_KEYS = (
    "Left Right Up Down Shift+Left Shift+Right Shift+Up Shift+Down Home End PgUp PgDown Space Return Esc "
    "Tab Backtab Del F2 Menu + - Ctrl+A"
)
_MODIFIERS = (*[PLAIN] * 4, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier)
_CONTROLS = (QAbstractButton, QComboBox, QLineEdit, QAbstractSlider, QAbstractItemView, QTabBar, Canvas)
_HANDLERS = ("mousePressEvent", "mouseMoveEvent", "keyPressEvent", "event")


def is_control(widget):
    """One of Qt's controls, a label that answers the pointer, or a widget that handles input itself."""
    # Scroll bars, tabs' arrows and the like are Qt's own business.
    if isinstance(widget, QScrollBar) or isinstance(widget.parent(), QTabBar) or not widget.isEnabled():
        return False
    if isinstance(widget, QLabel) and (widget.hasMouseTracking() or "href" in widget.text()):
        return True
    own = type(widget).__module__.startswith("linreg_gui")
    return isinstance(widget, _CONTROLS) or (own and any(name in vars(type(widget)) for name in _HANDLERS))


def shown(kind, roots):
    return [
        widget
        for root in roots
        for widget in root.findChildren(kind)
        if widget.isVisible() and widget.window() is root
    ]


class Walker:
    def __init__(self, seed, files, folder):
        self.random, self.files, self.folder = random.Random(seed), list(files), folder
        self.window = None
        self.tried = Counter()
        self.trail = deque(maxlen=12)

    @property
    def windows(self):
        return [self.window, *(d for d in self.window.findChildren(QDialog) if d.isVisible())]

    def file_to_open(self, *_):
        if self.random.random() < 0.1:
            return "", ""
        return str(self._least_tried(self.files, lambda path: f"file {path.name}")), ""

    def file_to_save(self, _parent, _title, suggested, kinds):
        folder = self.random.choice([None, self.folder / "no such folder", *[self.folder] * 6])
        if folder is None:
            return "", ""
        path = folder / f"saved{self.random.randrange(2)}{Path(suggested).suffix}"
        if path.suffix in (".linreg", ".linlesson", ".csv") and path not in self.files:
            self.files.append(path)
        return str(path), self.random.choice(kinds.split(";;"))

    def answer(self, box):
        return box.standardButton(self.random.choice(box.buttons())).value

    def step(self):
        # A move can open a menu or a message that does not return until it is answered.
        waiting = QTimer(interval=5, timeout=self._answer_popup)
        waiting.start()
        self._answer_popup() or self._move()
        waiting.stop()

    def _answer_popup(self):
        if isinstance(box := QApplication.activeModalWidget(), QMessageBox):
            box.reject()
        if (popup := QApplication.activePopupWidget()) is not None:
            popup.close()
            if isinstance(popup, QMenu):
                self._choose(popup.actions())
        return popup is not None

    def _move(self):
        modal = QApplication.activeModalWidget()
        if isinstance(modal, QFileDialog):
            name, _ = self.file_to_save(None, "", f"a.{modal.defaultSuffix()}", "")
            if name:
                modal.fileSelected.emit(name)
            modal.reject()
        elif len(self.windows) > 1 and (modal or self.random.random() < 0.7):
            dialog = modal or self.windows[-1]
            dialog.close() if self.random.random() < 0.15 else self._use_control(dialog)
        else:
            moves = {
                self._use_control: 52,
                self._use_plot: 14,
                self._command: 17,
                self._key: 10,
                self._formula: 3.5,
                self._open: 2.5,
                self._resize: 1,
            }
            self.window.activateWindow()
            self.random.choices(list(moves), list(moves.values()))[0]()

    def _least_tried(self, options, name):
        """At random, but leaning to what has been tried least, so that the walk reaches the far corners."""
        names = [name(option) for option in options]
        alike = Counter(names)
        weights = [1 / alike[each] / (1 + self.tried[each]) for each in names]
        (index,) = self.random.choices(range(len(options)), weights)
        self.tried[names[index]] += 1
        self.trail.append(names[index])
        return options[index]

    def _open(self):
        if (name := self.file_to_open()[0]) and self.window.acceptDrops():
            self.window.opener.open(Path(name))

    def _resize(self):
        if not self.window.isFullScreen():
            self.window.resize(*self.random.choice([(1024, 700), (1280, 720), (1500, 900)]))

    def _command(self):
        self._choose([action for action in self.window.actions() if action.objectName() != "quit"])

    def _choose(self, actions):
        if actions := [a for a in actions if a.isEnabled() and a.isVisible() and not a.isSeparator()]:
            action = self._least_tried(actions, lambda a: f"menu {a.objectName() or a.text()[:20]}")
            if (menu := QMenu.menuInAction(action)) is None:
                action.trigger()
            else:
                menu.aboutToShow.emit()
                self._choose(menu.actions())

    def _key(self, widget=None):
        shortcuts = [s.key() for s in self.window.findChildren(QShortcut) if s.isEnabled()]
        keys = [*map(QKeySequence, _KEYS.split()), *shortcuts, *map(QKeySequence, ("Ctrl+Z", "X", "F5"))]
        key = self._least_tried([key for key in keys if key.count()], lambda key: f"key {key.toString()}")
        widget = widget or QApplication.focusWidget() or self.window
        QTest.keyClick(widget, key[0].key(), key[0].keyboardModifiers())

    def _formula(self):
        boxes = [box for box in shown(QLineEdit, [self.window]) if "~" in box.text()]
        if boxes:
            self._type(boxes[0], self._about_columns(FORMULAS))

    def _about_columns(self, patterns):
        names = self.window.state.document.table.names
        quoted = [f"`{name.replace('`', '``')}`" for name in self.random.sample(names, len(names))]
        return self.random.choice(patterns).format(*quoted * 3)

    def _type(self, box, text):
        self.trail.append(f"type {text[:60]!r}")
        box.setFocus()
        box.selectAll()
        box.insert(text)
        QTest.keyClick(box, self.random.choice([*[Qt.Key.Key_Return] * 4, Qt.Key.Key_Tab]))

    def _use_plot(self):
        for canvas in shown(Canvas, [self.window])[:1]:
            self._point_at(canvas)

    def _use_control(self, root=None):
        controls = list(filter(is_control, shown(QWidget, [root or self.window])))
        if not controls:
            return
        widget = self._least_tried(controls, _describe)
        for area in shown(QScrollArea, [widget.window()]):
            if area.isAncestorOf(widget):
                area.ensureWidgetVisible(widget)
        widget.setFocus()
        if isinstance(widget, QAbstractButton):
            QTest.mouseClick(widget, LEFT, PLAIN, QPoint(8, widget.height() // 2))
        elif isinstance(widget, QComboBox):
            if widget.count():
                widget.setCurrentIndex(self.random.randrange(widget.count()))
                widget.activated.emit(widget.currentIndex())
        elif isinstance(widget, QLineEdit):
            if not widget.isReadOnly():
                numeric = isinstance(widget.parent(), QAbstractSpinBox) or self.random.random() < 0.6
                self._type(widget, self.random.choice(NUMBERS if numeric else WORDS))
        elif isinstance(widget, ExpressionBox):
            widget.setPlainText(self._about_columns(EXPRESSIONS))
        elif isinstance(widget, QTabBar):
            QTest.mouseClick(
                widget, LEFT, PLAIN, widget.tabRect(self.random.randrange(widget.count())).center()
            )
        else:
            self._point_at(widget)

    def _place(self, widget, surface):
        """Anywhere, but often on a point or an item."""
        plots = [plot for plot in getattr(widget, "plots", ()) if len(plot.cloud)]
        if plots and self.random.random() < 0.5:
            plot = self.random.choice(plots)
            i = self.random.randrange(len(plot.cloud))
            at = spot(widget, plot.cloud.x[i], plot.cloud.y[i], widget.plots.index(plot))
            if surface.rect().contains(at):
                return at
        return QPoint(
            self.random.randint(1, max(surface.width(), 1)), self.random.randint(1, max(surface.height(), 1))
        )

    def _point_at(self, widget):
        surface = widget.viewport() if isinstance(widget, QAbstractScrollArea) else widget
        at, modifier = self._place(widget, surface), self.random.choice(_MODIFIERS)
        gesture = self.random.choice(
            ["click"] * 3 + ["drag"] * 3 + ["double", "right", "hover", "wheel", "key"]
        )
        self.trail.append(f"{gesture} {_describe(widget)} at {at.x()},{at.y()}")
        widget.setFocus()
        QTest.mouseMove(surface, at)
        if gesture == "drag":
            self._drag(widget, surface, at, modifier)
        elif gesture == "key":
            self._key(widget)
        elif gesture == "hover":
            QApplication.sendEvent(surface, QHelpEvent(QEvent.Type.ToolTip, at, surface.mapToGlobal(at)))
        elif gesture == "right":
            reason = QContextMenuEvent.Reason.Mouse
            QApplication.sendEvent(surface, QContextMenuEvent(reason, at, surface.mapToGlobal(at)))
        elif gesture == "wheel":
            turn = QPoint(0, 120 * self.random.choice([-40, -2, 2, 40]))
            places = QPointF(at), QPointF(surface.mapToGlobal(at))
            phase = Qt.ScrollPhase.NoScrollPhase
            wheel = QWheelEvent(*places, QPoint(), turn, Qt.MouseButton.NoButton, modifier, phase, False)
            QApplication.sendEvent(surface, wheel)
        else:
            QTest.mouseClick(surface, LEFT, modifier, at)
            if gesture == "double":
                QTest.mouseDClick(surface, LEFT, modifier, at)
                QTest.mouseRelease(surface, LEFT, modifier, at)

    def _drag(self, widget, surface, at, modifier):
        """The other hand may press a key on the way."""
        button = self.random.choice([*[LEFT] * 5, MIDDLE, RIGHT])
        QTest.mousePress(surface, button, modifier, at)
        for _ in range(3):
            at = self._place(widget, surface)
            QTest.mouseMove(surface, at)
            if isinstance(widget, Canvas) and self.random.random() < 0.1:
                self._key(widget)
        QTest.mouseRelease(surface, button, modifier, at)


def _describe(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return f"{type(widget).__name__} {(widget.accessibleName() or text)[:20]}"
