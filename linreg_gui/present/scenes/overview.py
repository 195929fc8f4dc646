"""The overview of a model of many features: what matters most, beside actual against predicted."""

from __future__ import annotations

from dataclasses import dataclass, replace

from linreg_gui.model.answers.importance import importance
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.wording import listed
from linreg_gui.present.formatting.axes import span
from linreg_gui.present.results.feature_effects import Direction, Effect, feature_effects

from .cloud import point_styles
from .fit import FitScene
from .panels import actual_against_predicted
from .scales import target_axis


@dataclass(frozen=True, eq=False)
class Overview:
    effects: list[Effect]
    title: str
    beside: FitScene

    def bars(self, most: int) -> list[Effect]:
        if len(self.effects) <= most:
            return self.effects
        rest = self.effects[most - 1 :]
        names, share = [effect.feature for effect in rest], sum(effect.share for effect in rest)
        return [
            *self.effects[: most - 1],
            Effect(f"{len(rest):,} others", share, Direction.VARIES, listed(names, 4)),
        ]


def overview(result: Result, progress: Progress) -> Overview:
    panel = actual_against_predicted(result, point_styles(result.points))
    y_range, strays = span(panel.cloud.y_ends, panel.cloud.x_ends), len(panel.cloud.strays) > 0
    beside = FitScene(
        result=result,
        panels=(replace(panel, x_range=y_range),),
        axis=target_axis(result),
        y_range=y_range,
        group=None,
        adjustable=False,
        caption="",
        strip=None,
        has_strays=strays,
    )
    title = f"Share of {result.family.explained_name}"
    return Overview(
        feature_effects(result, progress),
        title if importance(result).exact else f"{title} (approximate)",
        beside,
    )
