"""The Residuals page: the diagnostic plots, one at a time or the usual four together."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from linreg_gui.gui.plots.canvas import Canvas, grid_cells
from linreg_gui.gui.plots.legend import Key, role_keys
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.widgets.basic import Picker, shortened
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.scenes.cloud import OBSERVED

from .page import PlotPage
from .share_drawing import draw_shares

if TYPE_CHECKING:
    from linreg_gui.present.scenes.figure import Figure
    from linreg_gui.present.scenes.residuals import PlotKind

_FOUR = "four"
_BAND_OPACITY = 0.16
_LONGEST_NAME = 32


@dataclass(frozen=True)
class _Scene:
    result: Result
    figures: list[Figure]


def _kinds(result: Result | None) -> dict[str, PlotKind]:
    # The page is made at launch, and its plots are loaded when it is first shown.
    from linreg_gui.present.scenes.residuals import plots_of

    return plots_of(result)


def _chosen(key: str, result: Result | None) -> str:
    return key if key in (*_kinds(result), _FOUR) else "residuals"


def _prepare(snapshot: Snapshot, progress: Progress) -> _Scene:
    from linreg_gui.model.checks.diagnostics import Diagnostics

    result, view = snapshot.result, snapshot.view
    diagnostics, key, kinds = Diagnostics(result), _chosen(view.residual_plot, result), _kinds(result)
    if key != _FOUR:
        return _Scene(result, [kinds[key].make(diagnostics, view.residual_subject)])
    figures = []
    for i, kind in enumerate(list(kinds.values())[:4]):
        progress(i / 4)
        figures.append(kind.make(diagnostics, None))
    return _Scene(snapshot.result, figures)


class ResidualPage(PlotPage):
    """Its view settings are "residual_plot", a key of `plots_of` or "four", and "residual_subject"."""

    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Residual plot")
        canvas.setObjectName("residual_view")
        self.kind = Picker("Diagnostic plot", lambda key: state.set_view(residual_plot=key), 16)
        self.subject = Picker("Feature to plot", lambda key: state.set_view(residual_subject=key), 14)
        super().__init__(state, canvas, self.kind, self.subject)
        keys = ("residual_plot", "residual_subject")
        self.follower = Follower(self, state, _prepare, self._draw, self._clear, view_keys=keys)

    def _show_controls(self, result: Result | None) -> None:
        view, kinds = self.state.view, _kinds(self.state.result)
        key, subject = _chosen(view.residual_plot, self.state.result), view.residual_subject
        self.kind.offer(
            [*((kind.title, each) for each, kind in kinds.items()), ("Four at a glance", _FOUR)], key
        )
        subjects = kinds[key].subjects(result) if result and key in kinds else []
        self.subject.setVisible(len(subjects) > 1)
        if subjects:
            self.subject.offer(
                subjects, subject if any(s == subject for _, s in subjects) else subjects[0][1]
            )

    def _clear(self, reason: Refusal | None) -> None:
        self._show_controls(None)
        self.canvas.wipe()
        self.set_caption(str(reason or ""))

    def _draw(self, scene: _Scene) -> None:
        self._show_controls(scene.result)
        several, keys = len(scene.figures) > 1, []
        plots = self.canvas.arrange(grid_cells(len(scene.figures)))
        for plot, figure in zip(plots, scene.figures, strict=True):
            keys += self._draw_figure(plot, figure, several)
        if any(figure.cloud.style is not None for figure in scene.figures):
            has_strays = any(len(figure.cloud.strays) for figure in scene.figures)
            keys = role_keys(scene.result, has_strays) + keys
        self.canvas.show_keys(list(dict.fromkeys(keys)))
        self.canvas.title = f"Residuals of {scene.result.target.label}" if several else ""
        self.set_caption(words_for(scene.result).four_plots if several else scene.figures[0].caption)

    def _draw_figure(self, plot: Plot, figure: Figure, small: bool) -> list[Key]:
        look, keys = self.state.look, []
        axes, ranges = (figure.x_axis, figure.y_axis), (figure.x_range, figure.y_range)
        plot.set_up(*axes, *ranges, figure.cloud, crowding=4 if small else 1, compact=small)
        draw_shares(plot, [figure.shares[1]] if figure.shares else [], small=False)
        if figure.shares:
            keys.append(Key("Observed share" if small else figure.shares[0], style=OBSERVED))
        with plot.under as under, plot.over as over:
            if figure.level is not None:
                over.level(figure.level, figure.x_range, look.muted)
            if figure.joined:
                under.line(figure.cloud.x, figure.cloud.y, look.muted, 1, opacity=0.4)
            if figure.trend and len(figure.trend[1][0]):
                over.line(*figure.trend[1], look.fit)
                keys.append(Key("Trend" if small else figure.trend[0], look.fit, line=SOLID))
            if figure.band:
                under.band(*figure.band[1:], look.fit, _BAND_OPACITY)
                keys.append(Key(figure.band[0], look.fit, opacity=_BAND_OPACITY))
            if figure.guide:
                over.line(*figure.guide[1], look.fit, 1.2, DASHED)
                keys.append(Key(figure.guide[0], look.fit, line=DASHED))
            if not small:
                for x, y, text in figure.texts:
                    on_right = x > sum(figure.x_range) / 2
                    over.text(x, y, f" {shortened(text, _LONGEST_NAME)} ", look.ink, (float(on_right), 0.5))
        return keys
