"""A Look as Qt's palette, style sheet, fonts and icons."""

from __future__ import annotations

from functools import cache
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication, QWidget

from linreg_gui.gui.state.look import BODY, DARK, LARGE, LIGHT, SMALL, TITLE, Look
from linreg_gui.shipped import RESOURCES

_ICON_PIXELS = 54


def system_look() -> Look:
    return DARK if QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT


def apply_look(window: QWidget, look: Look) -> None:
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    role = QPalette.ColorRole
    palette = QPalette(QColor(look.panel), QColor(look.panel))
    for colour, roles in (
        (look.paper, (role.Base, role.ToolTipBase)),
        (look.panel, (role.AlternateBase,)),
        (look.ink, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)),
        (look.accent, (role.Highlight, role.Accent, role.Link)),
        (look.on_accent, (role.HighlightedText,)),
        (look.muted, (role.PlaceholderText,)),
        (look.border, (role.Mid,)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    QApplication.setPalette(palette)
    sizes = {"small": SMALL, "body": BODY, "large": LARGE, "title": TITLE, "box": 14}
    sizes = {name: look.px(size) for name, size in sizes.items()}
    # A slider's knob is round only if these agree to the pixel.
    radius, groove = look.px(7), 2 * look.px(2)
    sizes |= {"knob_radius": radius, "knob": 2 * radius - 4, "slider": 2 * radius + 4}
    sizes |= {"groove": groove, "overhang": radius - groove // 2}
    values = vars(look) | {name: f"{size}px" for name, size in sizes.items()}
    sheet = Template((RESOURCES / "style.qss").read_text(encoding="utf-8"))
    tick = "tick-dark" if look.dark else "tick-light"
    window.setStyleSheet(sheet.substitute(values, icons=(RESOURCES / "icons").as_posix(), tick=tick))


@cache
def font(look: Look, size: int = BODY, bold: bool = False) -> QFont:
    chosen = QApplication.font()
    chosen.setPixelSize(look.px(size))
    chosen.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return chosen


@cache
def metrics(look: Look, size: int = BODY, bold: bool = False) -> QFontMetrics:
    return QFontMetrics(font(look, size, bold))


def translucent(colour: str, opacity: float) -> QColor:
    faded = QColor(colour)
    faded.setAlphaF(opacity)
    return faded


@cache
def icon(name: str, colour: str) -> QIcon:
    """resources/icons/<name>.svg, drawn in a colour."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes().replace(b"currentColor", colour.encode())
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(drawing)).render(painter)
    return QIcon(pixmap)
