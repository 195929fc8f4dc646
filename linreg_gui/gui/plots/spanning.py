"""The base of items that may paint anywhere in their plot."""

from __future__ import annotations

import pyqtgraph as pg
from PySide6.QtCore import QRectF


class Spanning(pg.GraphicsObject):
    def viewTransformChanged(self) -> None:
        self.prepareGeometryChange()
        super().viewTransformChanged()

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()
