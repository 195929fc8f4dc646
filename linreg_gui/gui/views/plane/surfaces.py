"""Drawing the 3D view's surfaces: the fit's as tinted glass, and the truth's as a wire frame."""

from __future__ import annotations

import numpy as np

from linreg_gui.gui.plots.sketch import DASHED, Sketch
from linreg_gui.present.scenes.plane import PlaneScene, Surface

from .camera import Camera

_MESH_LINES = 7
_SHADES = 14
# The opacity of a lone surface, and of each among several, which must not add up to brown.
_ALONE, _AMONG_OTHERS = 0.22, 0.12
# A curved surface's light and dark are stretched to the full range, unless they differ by less than this.
_LEAST_CONTRAST = 0.3


def draw_surfaces(fills: Sketch, lines: Sketch, scene: PlaneScene, camera: Camera, dense: bool) -> None:
    look, alone = fills.look, len(scene.surfaces) == 1
    with fills, lines:
        for surface in scene.surfaces:
            colour = look.fit if surface.group is None else look.groups[surface.group]
            screen, opacity = camera.project(surface.grid), _ALONE if alone else _AMONG_OTHERS
            # From above it covers the whole plot, and is lighter for that.
            opacity *= float(np.interp(abs(camera.elevation), (30, 90), (1, 0.5)))
            rim = _outline(screen)
            if surface.flat:
                fills.polygon(*rim, colour, opacity, smooth=False)
            else:
                _shade(fills, surface, screen, camera, colour, opacity)
            if alone or not surface.flat:
                lines.line(*_mesh(screen, surface.flat), colour, 1, opacity=0.8 if dense else 0.4)
            lines.line(*rim, colour, 1.6)
        if scene.truth is not None:
            lines.line(*_outline(camera.project(scene.truth.grid)), look.truth, 1.6, DASHED)


def _shade(
    sketch: Sketch, surface: Surface, screen: np.ndarray, camera: Camera, colour: str, opacity: float
) -> None:
    """Like glass, it is darker where it turns away from the eye. A fold shows as two layers."""
    facing = camera.facing(surface.slopes).ravel()
    light = np.abs(facing)
    dark = 0.5 - (light - (light.min() + light.max()) / 2) / max(np.ptp(light), _LEAST_CONTRAST)
    shades = np.nan_to_num(dark * (_SHADES - 1)).round().astype(int)
    # The underside gets shapes of its own, so that it darkens the top where they overlap.
    shades[facing < 0] += _SHADES
    corners = (screen[:, :-1, :-1], screen[:, 1:, :-1], screen[:, 1:, 1:], screen[:, :-1, 1:])
    quads = np.stack(corners, axis=-1).reshape(2, -1, 4)
    for shade in np.unique(shades).tolist():
        strength = opacity * (0.4 + 2.4 * (shade % _SHADES) / (_SHADES - 1))
        x, y = quads[:, shades == shade]
        sketch.polygon(x, y, colour, strength, smooth=False)


def _mesh(screen: np.ndarray, flat: bool) -> tuple[np.ndarray, np.ndarray]:
    last = screen.shape[1] - 1
    inner = np.linspace(0, last, _MESH_LINES).round().astype(int)[1:-1]
    lines = np.concatenate([screen[:, inner], screen.transpose(0, 2, 1)[:, inner]], axis=1)
    x, y = lines[..., ::last] if flat else lines
    return x, y


def _outline(grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    x, y = np.hstack([grid[:, 0, :-1], grid[:, :-1, -1], grid[:, -1, :0:-1], grid[:, ::-1, 0]])
    return x, y
