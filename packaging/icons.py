"""The icon in each system's format, from the one drawing."""

from pathlib import Path

from PIL import Image
from product import ROOT, SYSTEM, WORK
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

_SIZES = (16, 20, 24, 32, 40, 48, 64, 256)


def draw_icon() -> Path:
    reader = QImageReader(str(ROOT / "resources" / "icons" / "app.svg"))
    reader.setScaledSize(QSize(1024, 1024))
    reader.read().save(str(WORK / "icon.png"))
    path = WORK / ("icon.icns" if SYSTEM == "macos" else "icon.ico")
    with Image.open(WORK / "icon.png") as image:
        image.save(path, sizes=[(size, size) for size in _SIZES])
    return path
