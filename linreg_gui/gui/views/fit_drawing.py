"""Drawing a FitScene on a canvas."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from linreg_gui.gui.plots.canvas import Canvas, grid_cells
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.markers import MOST_MARKERS
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, DOTTED, SOLID, Sketch
from linreg_gui.gui.plots.track import Track
from linreg_gui.gui.state.look import Look
from linreg_gui.model.answers.curves import averaged_values
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.axes import span
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.scenes.cloud import OBSERVED
from linreg_gui.present.scenes.fit import FitScene
from linreg_gui.present.scenes.panels import Curve, Panel

from .share_drawing import draw_shares

_CONFIDENCE_OPACITY, _PREDICTION_OPACITY = 0.2, 0.07


@dataclass(frozen=True)
class FitMarks:
    """Which of the model's marks to draw."""

    confidence: bool = True
    prediction: bool = True
    line: bool = True
    truth: bool = True
    # The residuals under a lone panel, and the least that their axis reaches either way.
    strip: bool = True
    strip_reach: float = 0.0

    @classmethod
    def bare(cls, line: bool = True, truth: bool = False) -> FitMarks:
        return cls(confidence=False, prediction=False, line=line, truth=truth, strip=False)


def draw_fit(canvas: Canvas, scene: FitScene, shown: FitMarks, spare: int = 0) -> None:
    """`spare` blank plots stand to the right of a lone panel, for the caller to draw in."""
    cells = grid_cells(len(scene.panels))
    strip = shown.strip and scene.strip is not None and not scene.panels[0].axis.levels
    heights = (3, 2) if canvas.state.look.presenting else (4, 1)
    beside = [(0, 1 + i, 1) for i in range(spare)]
    plots = canvas.arrange([*cells, (1, 0, 1)], heights) if strip else canvas.arrange(cells + beside)
    compact = len(cells) > 4
    for plot, panel, (_, column, _) in zip(plots, scene.panels, cells, strict=False):
        across = panel.axis.unnamed if strip else panel.axis
        # The panels share one y range, so the first column's axis serves them all.
        up = scene.axis if column == 0 else scene.axis.unnamed
        # Outcomes share two narrow strips.
        crowding = (len(cells) + spare) * (8 if panel.shares else 1)
        plot.set_up(
            across,
            up,
            panel.x_range,
            scene.y_range,
            panel.cloud,
            crowding=crowding,
            compact=compact,
            x_ticks=not strip,
            y_ticks=column == 0 or not compact,
        )
        draw_panel(plot, panel, scene, shown)
    if strip:
        _draw_strip(plots[1], plots[0], scene, shown.strip_reach)


def fit_keys(scene: FitScene, shown: FitMarks, look: Look, without: Result | None) -> list[Key]:
    level, result = percent(scene.result.spec.level), scene.result
    for_one_case = shown.prediction and result.has_squares
    keys = [Key("Fitted", look.fit, line=SOLID)] if shown.line else []
    if scene.group is not None:
        keys = [Key(f"{scene.group.name}:")]
        keys += [Key(name, look.groups[i], style=i, line=SOLID) for i, name in enumerate(scene.group.levels)]
    if shown.truth and any(panel.truth for panel in scene.panels):
        keys.append(Key("True", look.truth, line=DASHED))
    if without is not None:
        keys.append(Key("Without selected", look.ink, line=DOTTED))
    colour = look.fit if scene.group is None else look.muted
    if any(panel.shares for panel in scene.panels):
        keys.append(Key("Observed share", style=OBSERVED))
    if result.covariance.defined and result.dispersion > 0:
        centre = words_for(result).centre
        keys += [Key(f"{level} for the {centre}", colour, opacity=0.3)] if shown.confidence else []
        keys += [Key(f"{level} for one new case", colour, opacity=0.12)] if for_one_case else []
    return keys + role_keys(result, scene.has_strays, scene.group is not None)


def draw_without_selection(canvas: Canvas, scene: FitScene, without: Result | None) -> None:
    """The same curves again, from the fit that leaves out the selected rows."""
    for plot, panel in zip(canvas.plots, scene.panels, strict=False):
        with plot.sketch("without selection", 25) as sketch:
            if without is not None:
                for curve in panel.curves:
                    heights = averaged_values(without, curve.settings)
                    _track(panel, curve).line(sketch, heights, sketch.look.ink, 2, DOTTED)


def draw_panel(plot: Plot, panel: Panel, scene: FitScene, shown: FitMarks) -> None:
    look = plot.state.look
    plain = look.fit if scene.group is None else look.ink
    draw_shares(
        plot, panel.shares if shown.line else (), small=len(scene.panels) > 1 or len(panel.shares) > 2
    )
    with plot.under as under, plot.over as over:
        if panel.feature is None:
            over.line(panel.x_range, panel.x_range, plain, 1.5)
        if shown.line:
            for curve in panel.curves:
                colour = plain if curve.group is None else look.groups[curve.group]
                _draw_bands(under, over, panel, curve, colour, shown)
                # A level's short mark would be lost among points of its own colour.
                _draw_curve(over, panel, curve, plain if panel.axis.levels else colour)
        if shown.truth and panel.truth is not None:
            over.line(*panel.truth, look.truth, 2, DASHED)


def _is_dense(panel: Panel) -> bool:
    return len(panel.cloud) > MOST_MARKERS and not panel.shares


def _draw_bands(
    under: Sketch, over: Sketch, panel: Panel, curve: Curve, colour: str, shown: FitMarks
) -> None:
    found, track = curve.prediction, _track(panel, curve)
    # Under a dense cloud, a thin line or a narrow band would be lost.
    in_sight, edge_opacity = (over, 0.6) if _is_dense(panel) else (under, 0.3)
    if shown.prediction:
        track.band(under, found.pi_low, found.pi_high, colour, _PREDICTION_OPACITY)
    if shown.prediction and not panel.axis.levels:
        in_sight.line(curve.x, np.array([found.pi_low, found.pi_high]), colour, 1, SOLID, edge_opacity)
    if shown.confidence:
        track.band(in_sight, found.ci_low, found.ci_high, colour, _CONFIDENCE_OPACITY)


def _draw_curve(sketch: Sketch, panel: Panel, curve: Curve, colour: str) -> None:
    track, fit = _track(panel, curve), curve.prediction.fit
    if _is_dense(panel):
        track.line(sketch, fit, sketch.look.paper, 4)
    is_lowest_setting = curve.label and curve is panel.curves[0]
    track.line(sketch, fit, colour, 2.4, DASHED if is_lowest_setting else SOLID)
    if curve.label:
        _label(sketch, panel, curve)


def _label(sketch: Sketch, panel: Panel, curve: Curve) -> None:
    """At its right-hand end: above the highest curve, and below any other."""
    fit = curve.prediction.fit
    above = fit[-1] >= max(each.prediction.fit[-1] for each in panel.curves)
    end = fit[-len(fit) // 4 :]
    y, anchor = (end.max(), (1, 1.2)) if above else (end.min(), (1, -0.2))
    sketch.text(curve.x[-1], y, curve.label, sketch.look.ink, anchor, bold=True)


def _track(panel: Panel, curve: Curve) -> Track:
    """A level whose mean cannot be estimated gets no mark."""
    x = np.where(curve.prediction.estimable, curve.x, np.nan) if panel.axis.levels else curve.x
    return Track(x, panel.half_width)


def _draw_strip(strip: Plot, above: Plot, scene: FitScene, least_reach: float) -> None:
    assert scene.strip is not None
    panel = scene.panels[0]
    reach = max(least_reach, *map(abs, span(scene.strip.y_ends, margin=0.1)))
    strip.setXLink(None)
    strip.set_up(
        panel.axis, scene.axis.of_gaps("Residual"), panel.x_range, (-reach, reach), scene.strip, crowding=4
    )
    strip.setXLink(above)
    strip.under.clear()
    with strip.over as over:
        over.level(0, panel.x_range, strip.state.look.muted)
