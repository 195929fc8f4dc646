"""The 3D plane page."""

from __future__ import annotations

from dataclasses import dataclass, replace

from PySide6.QtCore import Qt

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import PAD
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    Picker,
    button,
    column,
    holder,
    label,
    literal,
    row,
    shortened,
)
from linreg_gui.model.formulas.column_roles import best_feature
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.generator import PRESETS, Generator
from linreg_gui.present.scenes.plane import PlaneScene, plane_scene

from .fit_page import ADJUSTING
from .page import PlotPage
from .plane_plot import PlanePlot

_GESTURES = "Drag or use the arrow keys to turn, scroll to zoom, Shift-drag to select, double-click to reset."


@dataclass(frozen=True)
class _TooFew:
    """The model has under two number features. `candidate` is the best column to add."""

    candidate: str | None


def _prepare(snapshot: Snapshot, _: Progress) -> PlaneScene | _TooFew:
    result, view = snapshot.result, snapshot.view
    scene = plane_scene(result, snapshot.document.truth, pair=view.plane_pair, adjusted=view.adjusted)
    if scene is not None:
        return scene
    unsuitable = [column.name for column in result.table.columns if column.kind not in ("number", "date")]
    best = best_feature(result.table, result.spec.columns[0], (*result.spec.columns, *unsuitable))
    return _TooFew(best.name if best else None)


class PlanePage(PlotPage):
    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "3D plane", PlanePlot)
        canvas.setObjectName("plane_view")
        canvas.setAccessibleDescription(_GESTURES)
        self.first = Picker("First axis", lambda name: self._pick(0, name), 12)
        self.second = Picker("Second axis", lambda name: self._pick(1, name), 12)
        self.adjusted = Picker("Points", lambda adjusted: state.set_view(adjusted=adjusted), 12)
        super().__init__(state, canvas, self.first, self.second, self.adjusted, gestures=_GESTURES)
        self._advice = label(role="muted", wrap=True)
        self._advice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add_button = button("", self._add_feature, "primary")
        title = label("A plane needs two number features", "name")
        title.setAlignment(Qt.AlignmentFlag.AlignCenter)
        offer = column(
            STRETCH, title, self._advice, row(STRETCH, self.add_button, STRETCH), STRETCH, margin=PAD
        )
        self._offer = holder(offer)
        self._offer.hide()
        self.overlay.insertWidget(1, self._offer, 100)
        self.follower = Follower(
            self, state, _prepare, self._draw, self._clear, view_keys=("plane_pair", "adjusted")
        )
        state.view_changed.connect(self._on_view_changed)

    def _draw(self, scene: PlaneScene | _TooFew) -> None:
        if isinstance(scene, _TooFew):
            self._clear(None)
            self._show_offer(scene)
            return
        self._offer.hide()
        for picker, axis in zip((self.first, self.second), scene.axes, strict=False):
            picker.offer([(name, name) for name in scene.choices], axis.label)
            picker.setVisible(len(scene.choices) > 2)
        self.adjusted.offer(ADJUSTING, self.state.view.adjusted)
        self.adjusted.setVisible(bool(scene.caption))
        self.reset_button.show()
        self.set_caption(scene.caption)
        plot = self.canvas.single()
        assert isinstance(plot, PlanePlot)
        plot.show_scene(scene)
        look = self.state.look
        keys = [Key("Fitted plane" if scene.flat else "Fitted surface", look.fit, opacity=0.35)]
        keys += [Key("True plane", look.truth, line=DASHED, opacity=0.18)] if scene.truth is not None else []
        stems = "Residuals" if len(scene.stems) == len(scene.rows) else "Residuals (a sample)"
        self.canvas.show_keys(
            [*keys, Key(stems, look.muted, line=SOLID), *role_keys(scene.result, scene.has_strays)]
        )

    def _clear(self, _: object) -> None:
        self.canvas.wipe()
        self.set_caption("")
        for widget in (self._offer, self.first, self.second, self.adjusted, self.reset_button):
            widget.hide()

    def _show_offer(self, scene: _TooFew) -> None:
        possible = scene.candidate is not None or isinstance(self.state.document.source, Generator)
        self.add_button.setText(
            literal(f"Add {shortened(scene.candidate, 40)}") if scene.candidate else "Add a second feature"
        )
        self.add_button.setVisible(possible)
        advice = (
            "Add one, and the line becomes a plane." if possible else "This data has no other number column."
        )
        self._advice.setText(advice)
        self._offer.show()

    def _add_feature(self) -> None:
        scene, document = self.follower.scene, self.state.document
        if isinstance(scene, _TooFew) and scene.candidate is not None and scene.candidate in document.table:
            self.state.edit(f"Add {scene.candidate}", document.with_feature(scene.candidate))
        elif isinstance(source := document.source, Generator):
            slopes = (*source.slopes, PRESETS["Two features"].slopes[1])
            self.state.edit("Add a feature", document.regenerated(replace(source, slopes=slopes)))

    def _pick(self, position: int, name: str) -> None:
        if isinstance(scene := self.follower.scene, PlaneScene):
            pair = [axis.label for axis in scene.axes[:2]]
            pair = pair[::-1] if name == pair[1 - position] else pair
            pair[position] = name
            self.state.set_view(plane_pair=tuple(pair))

    def _on_view_changed(self, keys: set[str]) -> None:
        if "camera" not in keys:
            return
        if not self.isVisible():
            self.follower.redraw()
        for plot in self.canvas.plots if self.isVisible() else ():
            assert isinstance(plot, PlanePlot)
            plot.turn()
