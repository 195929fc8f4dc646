"""The 3D scene, projected in numpy into an ordinary plot and stacked in depth order.

Everything on the far side of the fitted surface is drawn first, then the surface, then the near side. Within
each side, the true plane divides the points in the same way.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from PySide6.QtCore import Qt

from linreg_gui.gui.plots.markers import MOST_MARKERS
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.present.scenes.cloud import NO_POINTS, Cloud
from linreg_gui.present.scenes.plane import GRID, PlaneScene

from .camera import Camera
from .plane_box import draw_box

HOME = ((-1.75, 1.75), (-1.5, 1.3))
_DEGREES_A_PIXEL = 0.4
_DEGREES_A_NUDGE = 60
_GAP = [np.nan] * 3


class PlanePlot(Plot):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.shown: PlaneScene | None = None
        self.hideAxis("left")
        self.hideAxis("bottom")
        self.vb.setAspectLocked(True)
        # From the back: far side of the fit (behind, then before, the truth), then its near side likewise.
        self.depths = [self.new_layer(z) for z in (-12, -8, 8, 12)]
        self._bounds = np.zeros(5, dtype=np.intp)
        self.home = HOME
        self.vb.setRange(xRange=HOME[0], yRange=HOME[1], padding=0)

    @property
    def camera(self) -> Camera:
        return Camera(*self.state.view.camera or ())

    def show_scene(self, scene: PlaneScene) -> None:
        self.shown = scene
        self._bounds = np.searchsorted(scene.side, np.arange(5, dtype=scene.side.dtype))
        self._draw(scene)
        self.show_selection()

    def turn(self) -> None:
        """Draw the same scene from where the camera now is."""
        if self.shown is not None:
            self._draw(self.shown)
            self.draw_highlight()

    def wipe(self) -> None:
        self.shown = None
        super().wipe()

    def reset_view(self) -> None:
        super().reset_view()
        self.state.set_view(camera=None)

    def nudge(self, across: float, up: float) -> None:
        self._orbit(-across * _DEGREES_A_NUDGE, -up * _DEGREES_A_NUDGE)

    def left_drag(self, event: Any) -> None:
        if event.modifiers() & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier):
            self.select_box(event, adding=bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier))
            return
        self.sketch("selection box").clear()
        moved = event.scenePos() - event.lastScenePos()
        self._orbit(-moved.x() * _DEGREES_A_PIXEL, moved.y() * _DEGREES_A_PIXEL)

    def _orbit(self, across: float, up: float) -> None:
        camera = self.camera.orbited(across, up)
        self.state.set_view(camera=(camera.azimuth, camera.elevation))

    def _draw(self, scene: PlaneScene) -> None:
        camera = self.camera
        draw_box(self.sketch("walls", -30), self.sketch("axis labels", 30), scene, camera)
        x, y = camera.project(scene.points)
        self.cloud = Cloud(x, y, scene.rows, scene.style)
        fit_from_above = _seen_from_above(scene.surface, camera)
        from_above = bool(fit_from_above.mean() >= 0.5)
        truth_from_above = scene.truth is None or bool(_seen_from_above(scene.truth, camera).mean() >= 0.5)
        flip = 2 * (not from_above) + (not truth_from_above)

        def depth(which: np.ndarray | slice) -> np.ndarray:
            """A curved surface can show its top in one place and its underside in another."""
            i, j = (_cell(scene.points[axis, which], scene.surface[axis]) for axis in (0, 1))
            return scene.side[which] ^ (2 * ~fit_from_above[i, j] + (not truth_from_above))

        dense = len(self.cloud) > MOST_MARKERS
        depths = None if dense else depth(slice(None))
        for i, layer in enumerate(self.depths):
            which = slice(*self._bounds[i ^ flip : (i ^ flip) + 2]) if depths is None else depths == i
            part = self.cloud.subset(which)
            layer.set_cloud(
                part if len(part) else NO_POINTS, self.state.look, len(self.cloud), always_dense=dense
            )

        tops = scene.points[:, scene.stems].astype(float)
        near = depth(scene.stems) >= 2
        for name, z, own in (("far stems", -9, ~near), ("near stems", 7, near)):
            (x0, y0), (x1, y1) = (
                camera.project(p[:, own]) for p in (tops, np.array([*tops[:2], scene.stem_feet]))
            )
            with self.sketch(name, z) as sketch:
                sketch.segments((x0, y0), (x1, y1), sketch.look.muted, 1, opacity=0.55)
        self._draw_surface(scene, camera)
        self._draw_truth(scene, camera, from_above)

    def _draw_surface(self, scene: PlaneScene, camera: Camera) -> None:
        screen = camera.project(scene.surface)
        rim_x, rim_y = _outline(screen)
        with self.sketch("surface", 0) as sketch:
            colour = sketch.look.fit
            if scene.flat:
                sketch.polygon(rim_x, rim_y, colour, 0.26)
            else:
                # Top and underside are filled apart, so that a fold shows as two layers.
                quads, top = _quads(screen), _seen_from_above(scene.surface, camera).ravel()
                for faces, opacity in ((quads[:, top], 0.3), (quads[:, ~top], 0.42)):
                    sketch.polygon(*_separated(faces), colour, opacity)
        # A dense cloud hides the surface altogether, so there its mesh shows through.
        dense = len(scene.rows) > MOST_MARKERS
        with self.sketch("surface mesh", 20 if dense else 1) as sketch:
            step = 2 if scene.flat else 1
            for lines in (screen[:, ::step], screen.transpose(0, 2, 1)[:, ::step]):
                sketch.line(
                    *_separated(lines[..., :: GRID - 1] if scene.flat else lines),
                    colour,
                    1,
                    opacity=0.9 if dense else 0.4,
                )
            sketch.line(rim_x, rim_y, colour, 1.6)

    def _draw_truth(self, scene: PlaneScene, camera: Camera, from_above: bool) -> None:
        for name, z, sign in (("far truth", -10, -1), ("near truth", 10, 1)):
            with self.sketch(name, z) as sketch:
                if scene.truth is None:
                    continue
                step = GRID - 1 if scene.flat and scene.truth_flat else 1
                truth, surface = scene.truth[:, ::step, ::step], scene.surface[:, ::step, ::step]
                lead = (truth[2] - surface[2]) * (sign if from_above else -sign)
                marked = np.array([*camera.project(truth), lead])
                quads = _quads(marked).transpose(1, 2, 0).tolist()
                x, y, _ = np.array([point for quad in quads for point in (*_positive_part(quad), _GAP)]).T
                sketch.polygon(x, y, sketch.look.truth, 0.08)
                x, y, _ = np.array(_positive_part(_outline(marked).T[:-1].tolist(), broken=True)).T
                sketch.line(x, y, sketch.look.truth, 1.6, DASHED)


def _seen_from_above(surface: np.ndarray, camera: Camera) -> np.ndarray:
    """For each cell of the grid, whether the eye sees its upper face."""
    x, y, z = surface
    slope_x = (np.diff(z, axis=0) / np.diff(x, axis=0))[:, :-1]
    slope_y = (np.diff(z, axis=1) / np.diff(y, axis=1))[:-1]
    eye = camera.towards_eye
    return eye[2] - slope_x * eye[0] - slope_y * eye[1] > 0


def _cell(values: np.ndarray, grid: np.ndarray) -> np.ndarray:
    low, high = grid[0, 0], grid[-1, -1]
    return ((values - low) / (high - low) * (GRID - 1)).astype(int).clip(0, GRID - 2)


def _outline(grid: np.ndarray) -> np.ndarray:
    return np.hstack([grid[:, 0, :-1], grid[:, :-1, -1], grid[:, -1, :0:-1], grid[:, ::-1, 0]])


def _quads(grid: np.ndarray) -> np.ndarray:
    """Coordinates by cell by corner."""
    corners = (grid[:, :-1, :-1], grid[:, 1:, :-1], grid[:, 1:, 1:], grid[:, :-1, 1:])
    return np.stack(corners, axis=-1).reshape(len(grid), -1, 4)


def _separated(lines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """x and y of several lines, with NaN between them."""
    x, y = np.concatenate([lines, np.full((*lines.shape[:2], 1), np.nan)], axis=-1).reshape(2, -1)
    return x, y


def _positive_part(corners: list[list[float]], broken: bool = False) -> list[list[float]]:
    """Clip a loop of (x, y, lead) to where lead is positive. `broken` leaves gaps rather than closing it."""
    kept = []
    for a, b in zip(corners, corners[1:] + corners[:1], strict=True):
        if a[2] >= 0 or broken:
            kept.append(a if a[2] >= 0 else _GAP)
        if a[2] * b[2] < 0:
            share = a[2] / (a[2] - b[2])
            kept.append([start + (end - start) * share for start, end in zip(a, b, strict=True)])
    return kept + kept[:1]
