"""Looking at the box from -1 to 1, in parallel projection."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

_OPENING_ELEVATION = 18.0
# How squarely a lone surface should face the eye at first: enough to see it, and the points on both sides.
_OPENING_FACING = 0.36


@dataclass(frozen=True)
class Camera:
    """Angles in degrees."""

    azimuth: float = -55.0
    elevation: float = _OPENING_ELEVATION

    def orbited(self, across: float, up: float) -> Camera:
        return Camera(_turn(self.azimuth + across), min(max(self.elevation + up, -90.0), 90.0))

    def towards(self, other: Camera, share: float) -> Camera:
        """Part of the way to another camera, by the shorter way round."""
        across, up = _turn(other.azimuth - self.azimuth), other.elevation - self.elevation
        return self.orbited(share * across, share * up)

    @cached_property
    def towards_eye(self) -> np.ndarray:
        """The direction, in box coordinates, along which points cover one another."""
        a, e = np.radians([self.azimuth, self.elevation])
        return np.array([np.cos(e) * np.cos(a), np.cos(e) * np.sin(a), np.sin(e)])

    def facing(self, slopes: np.ndarray) -> np.ndarray:
        """From 1, where a surface with these slopes along x and y shows its top squarely, to -1."""
        x, y, z = self.towards_eye
        return (z - slopes[0] * x - slopes[1] * y) / np.sqrt(1 + slopes[0] ** 2 + slopes[1] ** 2)

    @cached_property
    def _screen(self) -> np.ndarray:
        a, e = np.radians([self.azimuth, self.elevation])
        right = np.array([-np.sin(a), np.cos(a), 0.0])
        up = np.array([-np.sin(e) * np.cos(a), -np.sin(e) * np.sin(a), np.cos(e)])
        # From the side the floor gets room for any azimuth, or the box would pulse as it turns.
        floor = 2**0.5 + (np.abs(right).sum() - 2**0.5) * np.sin(e) ** 8
        return np.array([right / floor, up / (floor * abs(np.sin(e)) + np.cos(e))])

    def project(self, points: np.ndarray) -> np.ndarray:
        """Screen x and y, each from -1 to 1, for an array whose first axis is x, y and z."""
        flat = points.reshape(3, -1)
        return (self._screen.astype(points.dtype) @ flat).reshape(2, *points.shape[1:])


FROM_ABOVE = Camera(-90.0, 90.0)


def opening(slopes: np.ndarray, floor: np.ndarray, n_surfaces: int) -> Camera:
    """An angle that shows surfaces with these slopes rising, and the points on the `floor` well spread."""
    facing = _OPENING_FACING / n_surfaces

    def fault(camera: Camera) -> float:
        unusual = abs(_turn(camera.azimuth - Camera.azimuth)) / 900
        spread = camera.project(floor)[0].std() if floor.size else 0
        return float(np.abs(camera.facing(slopes) - facing).mean() + unusual - spread)

    sides, turns = (-90.0, -180.0, 0.0, 90.0), (25, 35, 55, 65)
    return min((Camera(side + turn) for side in sides for turn in turns), key=fault)


def edge_on(slopes: np.ndarray) -> Camera:
    """Along the surface's level lines, so that a plane is a line that rises to the right."""
    across, along = slopes.reshape(2, -1).mean(axis=1)
    return Camera(float(np.degrees(np.arctan2(-across, along))), 0.0)


def _turn(degrees: float) -> float:
    return (degrees + 180) % 360 - 180
