"""The 3D scene, projected in numpy into an ordinary plot and stacked in depth order.

Everything on the far side of the fitted surface is drawn first, then the surface, then the near side.
"""

from __future__ import annotations

from itertools import product
from typing import Any

import numpy as np
from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation

from linreg_gui.gui.plots.markers import MOST_MARKERS, style_colour
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.scenes.cloud import BELOW, NO_POINTS, OTHER, Cloud
from linreg_gui.present.scenes.plane import PlaneScene

from .box import Box, draw_box, fitted_box
from .camera import Camera, opening
from .surfaces import draw_surfaces

_DEGREES_A_PIXEL = 0.4
_DEGREES_A_NUDGE = 60
_TURN_MS = 600
# Dots are as small as among this many times as many, so that they leave their stems in sight.
_CROWDING = 3
_Places = tuple[np.ndarray, np.ndarray]


class PlanePlot(Plot):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.shown: PlaneScene | None = None
        self.opening = Camera()
        self.hideAxis("left")
        self.hideAxis("bottom")
        # By whether its points are above the surface, and whether they are on the eye's side of it.
        self.depths = {
            (above, near): self.new_layer(8 if near else -8, 0 if above else BELOW)
            for above, near in product((False, True), repeat=2)
        }
        self.shadows = self.new_layer(-20, OTHER)
        self._box: Box | None = None
        self._opened_on: object = None
        self._turned_from = Camera()
        self.turning = QVariantAnimation(self, startValue=0.0, endValue=1.0, duration=_TURN_MS)
        self.turning.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self.turning.valueChanged.connect(self.redraw)
        self.vb.sigResized.connect(self._fit_box)

    @property
    def camera(self) -> Camera:
        """Where it rests, or will when it has turned."""
        return Camera(*self.state.view.camera) if self.state.view.camera else self.opening

    @property
    def passing(self) -> Camera:
        """Where it is now."""
        if self.turning.state() != QVariantAnimation.State.Running:
            return self.camera
        return self._turned_from.towards(self.camera, self.turning.currentValue())

    @property
    def target_axis(self) -> Axis:
        return self.shown.axes[2] if self.shown else Axis()

    def show_scene(self, scene: PlaneScene) -> None:
        self.shown = scene
        # The angle must hold still while a slider moves the same model.
        if self._opened_on != (subject := (scene.names, scene.result.spec.formula)):
            self._opened_on = subject
            self.opening = opening(scene.slopes, scene.shadows, len(scene.surfaces))
        self._fit_box()

    def turn_to(self, camera: Camera | None) -> None:
        """Smoothly. None is the opening angle."""
        self._turned_from = self.passing
        self.turning.stop()
        self.turning.start()
        self.state.set_view(camera=camera and (camera.azimuth, camera.elevation))

    def redraw(self) -> None:
        """Draw the same scene from where the camera now is."""
        if self.shown is not None:
            self._draw(self.shown)
            self.draw_highlight()

    def restyle(self) -> None:
        self.draw_highlight()

    def wipe(self) -> None:
        self.shown = None
        super().wipe()

    def forget_view(self) -> None:
        super().forget_view()
        self._opened_on = None

    def reset_view(self) -> None:
        super().reset_view()
        if self.state.view.camera:
            self.turn_to(None)

    def nudge(self, across: float, up: float) -> None:
        self._orbit(-across * _DEGREES_A_NUDGE, -up * _DEGREES_A_NUDGE)

    def left_drag(self, event: Any) -> None:
        if event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
            self.select_box(event, adding=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
            return
        self.sketch("selection box").clear()
        moved = event.scenePos() - event.lastScenePos()
        self._orbit(-moved.x() * _DEGREES_A_PIXEL, moved.y() * _DEGREES_A_PIXEL)

    def draw_residuals(self, positions: np.ndarray) -> None:
        with self.sketch("residuals", 14) as sketch:
            if self.shown is not None and len(positions):
                sketch.segments(*self._stems(self.shown, positions), sketch.look.ink, 1.6)

    def _orbit(self, across: float, up: float) -> None:
        camera = self.passing.orbited(across, up)
        self.turning.stop()
        self.state.set_view(camera=(camera.azimuth, camera.elevation))

    def _fit_box(self, *_: object) -> None:
        if self.shown is not None:
            self._box = fitted_box(self.shown, self.state.look, *self.pixels)
            self.frame(*self._box.view)
            self._draw(self.shown)
            self.show_selection()

    def _stems(self, scene: PlaneScene, which: np.ndarray) -> tuple[_Places, _Places]:
        feet = self.passing.project(np.array([*scene.points[:2, which], scene.feet[which]]))
        return (self.cloud.x[which], self.cloud.y[which]), (feet[0], feet[1])

    def _draw(self, scene: PlaneScene) -> None:
        assert self._box is not None
        camera, look = self.passing, self.state.look
        draw_box(self.sketch("walls", -30), self.sketch("axis labels", 30), self._box, camera)
        x, y = camera.project(scene.points)
        self.cloud = Cloud(x, y, scene.rows, scene.style, scene.residual)
        count, drawn = len(self.cloud), Cloud(x, y, None, scene.style)
        dense, top_seen = count > MOST_MARKERS, _top_seen(scene, camera)
        for (above, near), layer in self.depths.items():
            side, stems = slice(scene.n_below, None) if above else slice(scene.n_below), scene.stems
            stems = stems[(stems >= scene.n_below) == above]
            if isinstance(top_seen, bool):
                part = drawn.subset(side) if (top_seen == above) == near else NO_POINTS
            else:
                part = drawn.subset(side).subset((top_seen[side] == above) == near)
                stems = stems[(top_seen[stems] == above) == near]
            layer.set_cloud(part, look, count if dense else _CROWDING * count, always_dense=dense)
            with self.sketch(f"stems {above} {near}", 7 if near else -9) as sketch:
                if len(part) and len(stems):
                    colour = look.muted if scene.coloured else style_colour(look, 0 if above else BELOW)
                    sketch.segments(*self._stems(scene, stems), colour, 1, opacity=0.6)
        # The floor is seen only from above, and from straight above the points cover their shadows.
        self.shadows.setOpacity(float(np.interp(camera.elevation, (0, 8, 55, 85), (0, 0.4, 0.4, 0))))
        shadow_x, shadow_y = camera.project(scene.shadows)
        # Half of the outcomes lie on the floor already.
        shadows = NO_POINTS if scene.event else Cloud(shadow_x, shadow_y)
        self.shadows.set_cloud(shadows, look, _CROWDING * count)
        # A dense cloud hides the surface altogether, so there its mesh shows through.
        lines = self.sketch("surface lines", 12 if dense else 1)
        draw_surfaces(self.sketch("surface", 0), lines, scene, camera, dense)


def _top_seen(scene: PlaneScene, camera: Camera) -> bool | np.ndarray:
    """Whether the eye sees the top of the surface or, where it folds, of the part at each point."""
    seen = camera.facing(scene.slopes) > 0
    if seen.all() or not seen.any() or len(scene.rows) > MOST_MARKERS:
        return bool(seen.mean() >= 0.5)
    i, j = ((scene.points[:2] + 1) / 2 * len(seen)).astype(int).clip(0, len(seen) - 1)
    return seen[i, j]
