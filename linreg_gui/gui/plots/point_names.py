"""Names beside points, wherever there is room for them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import LIGHT, SMALL
from linreg_gui.gui.widgets.basic import shortened
from linreg_gui.gui.widgets.painting import set_type
from linreg_gui.gui.widgets.styling import metrics, translucent
from linreg_gui.model.formulas.column_roles import label_column
from linreg_gui.model.subsample import subsample
from linreg_gui.model.table import Table
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.row_names import point_name
from linreg_gui.present.scenes.cloud import NO_POINTS, Cloud

from .spanning import Spanning

# Room is looked for on a grid of squares this many pixels across.
_SQUARE = 3
_MOST_KNOWN, _MOST_TRIED = 4_000, 100
# A strip of residuals is lower than this, and would only repeat the names above it.
_LOWEST_PLOT = 90
_LONGEST = 32
_POINT, _NAME = 1, 2
_NONE = np.empty(0, np.intp)


class PointNames(Spanning):
    """No name covers another. Only that of a selected point may cover other points."""

    def __init__(self) -> None:
        super().__init__()
        # What the last paint found room for.
        self.placed: list[tuple[str, QRectF]] = []
        self._cloud, self._look = NO_POINTS, LIGHT
        self._selected = self._others = _NONE
        self._name: Callable[[int], str] = str
        self.hide()

    def show_names(self, cloud: Cloud, state: AppState, selected: np.ndarray, axis: Axis) -> None:
        """Those of the `selected` positions and, if a column labels the points, of all that fit."""
        table, chosen = state.fitted_document.table, state.view.label_by
        name_all = chosen is not None and chosen in table and len(cloud) > 0
        wanted = cloud.rows is not None and (len(selected) > 0 or name_all)
        self.setVisible(wanted)
        self.placed, self._look, self._cloud, self._name = [], state.look, NO_POINTS, str
        if wanted:
            self._cloud, self._selected = cloud, selected
            self._others = _furthest(cloud, selected) if name_all else _NONE
            self._name = _naming(cloud, table, chosen if name_all else None, selected, axis)
            self.update()

    def paint(self, painter: QPainter, *_: object) -> None:
        self.placed = list(self._places(painter.transform()))
        painter.setTransform(QTransform())
        set_type(painter, self._look, SMALL, self._look.ink)
        for text, box in self.placed:
            painter.fillRect(box, translucent(self._look.paper, 0.72))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, text)

    def _places(self, to_device: QTransform) -> Iterator[tuple[str, QRectF]]:
        area, sizes = to_device.mapRect(self.boundingRect()), metrics(self._look, SMALL)
        if area.height() < self._look.px(_LOWEST_PLOT):
            return

        def in_view(which: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            x = self._cloud.x[which].astype(float) * to_device.m11() + to_device.dx() - area.left()
            y = self._cloud.y[which].astype(float) * to_device.m22() + to_device.dy() - area.top()
            inside = (x >= 0) & (x < area.width()) & (y >= 0) & (y < area.height())
            return which[inside], x[inside], y[inside]

        taken = np.zeros((int(area.height()) // _SQUARE + 1, int(area.width()) // _SQUARE + 1), np.uint8)
        some = subsample(len(self._cloud), _MOST_KNOWN)
        some = np.arange(len(self._cloud)) if isinstance(some, slice) else some
        _, x, y = in_view(np.concatenate([some, self._others]))
        taken[y.astype(int) // _SQUARE, x.astype(int) // _SQUARE] = _POINT
        _, x, y = in_view(self._selected)
        taken[y.astype(int) // _SQUARE, x.astype(int) // _SQUARE] = _NAME
        height = sizes.height() - 2
        for which, gap, may_cover in ((self._selected, 8, (0, _POINT)), (self._others, 6, (0,))):
            for i, px, py in zip(*(v[:_MOST_TRIED].tolist() for v in in_view(which)), strict=True):
                text = self._name(i)
                width = sizes.horizontalAdvance(text) + 2
                box = _free_box(taken, px, py, width, height, self._look.px(gap), may_cover) if text else None
                if box is not None:
                    yield text, box.translated(area.topLeft())


def _furthest(cloud: Cloud, but: np.ndarray) -> np.ndarray:
    """The positions of the points most worth naming, the furthest from the model first."""
    far = -np.abs(cloud.y - cloud.y.mean() if cloud.residual is None else cloud.residual)
    furthest = np.argpartition(far, min(_MOST_KNOWN, len(far) - 1))[:_MOST_KNOWN]
    furthest = furthest[np.argsort(far[furthest])]
    return furthest[~np.isin(furthest, but)]


def _naming(
    cloud: Cloud, table: Table, column: str | None, selected: np.ndarray, axis: Axis
) -> Callable[[int], str]:
    """From a position in the cloud to its name. A lone selected point gives its residual too."""
    labels = label_column(table) if column is None else table[column]

    @cache
    def name(i: int) -> str:
        if cloud.rows is None or cloud.rows[i] >= table.n_rows:
            return ""
        row = int(cloud.rows[i])
        text = shortened(" ".join(point_name(table, labels, row).split()), _LONGEST)
        text = point_name(table, None, row) if i in selected and not text else text
        if selected.tolist() == [i] and cloud.residual is not None and np.isfinite(cloud.residual[i]):
            text += f", residual {axis.spelt_gap(float(cloud.residual[i]))}"
        return text

    return name


def _free_box(
    taken: np.ndarray, x: float, y: float, width: int, height: int, gap: int, may_cover: tuple[int, ...]
) -> QRectF | None:
    """A place to the right of a point, or to its left, above or below. It is then marked as taken."""
    beside, over = y - height / 2, x - width / 2
    corners = ((x + gap, beside), (x - gap - width, beside), (over, y - gap - height), (over, y + gap))
    for most in may_cover:
        for left, top in corners:
            down = slice(int(top // _SQUARE), int((top + height) // _SQUARE) + 1)
            across = slice(int(left // _SQUARE), int((left + width) // _SQUARE) + 1)
            inside = min(top, left) >= 0 and down.stop <= taken.shape[0] and across.stop <= taken.shape[1]
            if inside and max(taken[down, across].tobytes()) <= most:
                taken[down, across] = _NAME
                return QRectF(left, top, width, height)
    return None
