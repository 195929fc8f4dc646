"""The 3D plane page."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import PAD, Look
from linreg_gui.gui.views.page import PlotPage, PlotSwitch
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
from linreg_gui.model.formulas.correlation import best_feature
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.generator import PRESETS, Generator
from linreg_gui.model.wording import listed
from linreg_gui.present.scenes.cloud import BELOW, HELD_OUT, OTHER
from linreg_gui.present.scenes.plane import PlaneScene, plane_scene

from .camera import FROM_ABOVE, Camera, edge_on
from .plot import PlanePlot

_GESTURES = "Drag or use the arrow keys to turn, scroll to zoom, Shift-drag to select, double-click to reset."


@dataclass(frozen=True)
class _TooFew:
    """The model has under two number features. `candidate` is the best column to add."""

    candidate: str | None


def _prepare(snapshot: Snapshot, _: Progress) -> PlaneScene | _TooFew:
    result = snapshot.result
    if scene := plane_scene(result, snapshot.document.truth, snapshot.view):
        return scene
    unsuitable = [column.name for column in result.table.columns if column.kind not in ("number", "date")]
    best = best_feature(result.table, result.spec.columns[0], (*result.spec.columns, *unsuitable))
    return _TooFew(best.name if best else None)


class PlanePage(PlotPage):
    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "3D plane", PlanePlot)
        canvas.setObjectName("plane_view")
        canvas.setAccessibleDescription(_GESTURES)
        self.first = Picker("First axis", lambda name: self._pick(0, name), 9)
        self.second = Picker("Second axis", lambda name: self._pick(1, name), 9)
        super().__init__(state, canvas, self.first, self.second, gestures=_GESTURES)
        self.edge_on = button(
            "Edge on",
            lambda: self._turn(self.edge_on),
            tip="Look along the plane, to see how far the points lie from it",
        )
        self.from_above = button(
            "From above",
            lambda: self._turn(self.from_above),
            tip="Look down, to see where the data lies, and where it is above the fit",
        )
        for each in (self.edge_on, self.from_above):
            each.setCheckable(True)
            self.controls.addWidget(each)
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
            self, state, _prepare, self._draw, self._clear, view_keys=("plane_pair", "adjusted", "colour_by")
        )
        state.on_view(["camera"], self._follow_camera)

    def switches(self) -> list[PlotSwitch]:
        scene = self.follower.scene
        is_adjustable = isinstance(scene, PlaneScene) and scene.adjustable
        return [("Adjusted points", "adjusted", self.state.view.adjusted)] if is_adjustable else []

    def _draw(self, scene: PlaneScene | _TooFew) -> None:
        if isinstance(scene, _TooFew):
            self._clear(None)
            self._show_offer(scene)
            return
        self._offer.hide()
        for picker, shown in zip((self.first, self.second), scene.names, strict=True):
            picker.offer(scene.choices, shown)
            picker.setVisible(len(scene.choices) > 2)
        for widget in (self.reset_button, self.edge_on, self.from_above):
            widget.show()
        self.set_caption(scene.caption)
        self.canvas.single().show_scene(scene)
        self._mark_angle()
        self.canvas.title = f"{scene.axes[2].name} against {listed(scene.names)}"
        self.canvas.show_keys(_keys(scene, self.state.look))

    def _clear(self, _: object) -> None:
        self.canvas.wipe()
        self.set_caption("")
        for widget in (
            self._offer,
            self.first,
            self.second,
            self.reset_button,
            self.edge_on,
            self.from_above,
        ):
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
            pair = list(scene.names)
            pair = pair[::-1] if name == pair[1 - position] else pair
            pair[position] = name
            self.state.set_view(plane_pair=tuple(pair))

    def _follow_camera(self) -> None:
        if not self.isVisible():
            self.follower.redraw()
        elif self.canvas.plots:
            self._plot.redraw()
            self._mark_angle()

    @property
    def _plot(self) -> PlanePlot:
        return cast(PlanePlot, self.canvas.plots[0])

    def _angles(self) -> dict[QPushButton, Camera]:
        shown = self._plot.shown
        return {self.edge_on: edge_on(shown.slopes), self.from_above: FROM_ABOVE} if shown else {}

    def _turn(self, clicked: QPushButton) -> None:
        """A second click turns back."""
        self._plot.turn_to(self._angles().get(clicked) if clicked.isChecked() else None)

    def _mark_angle(self) -> None:
        for each, camera in self._angles().items():
            each.setChecked(camera == self._plot.camera)


def _keys(scene: PlaneScene, look: Look) -> list[Key]:
    if scene.group is None:
        keys = [Key("Fitted plane" if scene.flat else "Fitted surface", look.fit, opacity=0.35)]
    else:
        keys = [Key(f"{scene.group.name}:")]
        keys += [Key(name, look.groups[i], i, opacity=0.2) for i, name in enumerate(scene.group.levels)]
    keys += [Key("True plane", look.truth, line=DASHED)] if scene.truth is not None else []
    above, below = (OTHER, HELD_OUT + OTHER) if scene.coloured else (0, BELOW)
    event = scene.event
    keys += [Key(f"{scene.result.target.label}:")] if event else []
    keys += [Key(event.level if event else "Above the fit", style=above)]
    keys += [Key(event.other if event else "Below", style=below)]
    # In front of a class a second line of keys would cost the box its height.
    if len(scene.stems) and not look.presenting:
        stems = "Residuals" if len(scene.stems) == len(scene.rows) else "Residuals (a sample)"
        keys.append(Key(stems, look.muted, line=SOLID))
    return keys + [key for key in role_keys(scene.result, scene.has_strays) if key.style]
