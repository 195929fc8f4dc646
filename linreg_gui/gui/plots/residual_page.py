"""The Residuals page."""

from __future__ import annotations

from dataclasses import dataclass

from ...model.progress import Progress
from ...model.result import Result
from ...present.axes import Axis, Range, span
from ...present.cloud import Cloud, point_styles
from ..follower import Follower, Snapshot
from ..state import AppState
from .canvas import Canvas
from .legend import role_keys
from .page import PlotPage


@dataclass(frozen=True)
class _Scene:
    result: Result
    cloud: Cloud
    x_range: Range
    y_range: Range


def _prepare(snapshot: Snapshot, _: Progress) -> _Scene:
    points = snapshot.result.points
    cloud = Cloud.of(points.fitted, points.residual, points.rows, point_styles(points))
    reach = max(map(abs, span(cloud.y)))
    return _Scene(snapshot.result, cloud, span(cloud.x), (-reach, reach))


class ResidualPage(PlotPage):
    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Residual plot")
        canvas.setObjectName("residual_view")
        super().__init__(state, canvas)
        self.follower = Follower(self, state, _prepare, self._draw, canvas.wipe)

    def _draw(self, scene: _Scene) -> None:
        plot = self.canvas.single()
        plot.set_axes(
            Axis(f"Fitted {scene.result.spec.formula.target.label}"), Axis("Residual (actual − fitted)")
        )
        plot.frame(scene.x_range, scene.y_range)
        plot.set_points(scene.cloud)
        with plot.over as over:
            over.level(0, scene.x_range, self.state.look.muted)
        self.canvas.show_keys(role_keys(scene.result))
