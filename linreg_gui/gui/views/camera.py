"""Looking at the box from -1 to 1, in parallel projection."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

# The box is drawn a little lower than it is wide.
_HEIGHT = 0.8
_MOST_REACH = 1.27


@dataclass(frozen=True)
class Camera:
    """Angles in degrees."""

    azimuth: float = -58.0
    elevation: float = 20.0

    def orbited(self, across: float, up: float) -> Camera:
        return Camera((self.azimuth + across + 180) % 360 - 180, min(max(self.elevation + up, -89.0), 89.0))

    @cached_property
    def towards_eye(self) -> np.ndarray:
        """The direction, in box coordinates, along which points cover one another."""
        a, e = np.radians([self.azimuth, self.elevation])
        return np.array([np.cos(e) * np.cos(a), np.cos(e) * np.sin(a), np.sin(e) / _HEIGHT])

    @cached_property
    def _screen(self) -> np.ndarray:
        a, e = np.radians([self.azimuth, self.elevation])
        right = [-np.sin(a), np.cos(a), 0.0]
        up = [-np.sin(e) * np.cos(a), -np.sin(e) * np.sin(a), np.cos(e) * _HEIGHT]
        # Tilted, the box stands taller, so the camera steps back to keep it in view from every side.
        reach = 2**0.5 * abs(np.sin(e)) + np.cos(e) * _HEIGHT
        return np.array([right, up]) * min(1, _MOST_REACH / reach)

    def project(self, points: np.ndarray) -> np.ndarray:
        """Screen x and y for an array whose first axis is x, y and z."""
        flat = points.reshape(3, -1)
        return (self._screen.astype(points.dtype) @ flat).reshape(2, *points.shape[1:])
