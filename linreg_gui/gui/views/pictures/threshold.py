"""The Fit tab's picture of a yes/no model's calls: a threshold slider, the four counts and the ROC curve."""

from __future__ import annotations

import math

import numpy as np
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.plots.sketch import DASHED, SOLID
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TITLE
from linreg_gui.gui.widgets.basic import label, row
from linreg_gui.gui.widgets.number_controls import NumberSlider
from linreg_gui.present.formatting.axes import Axis
from linreg_gui.present.formatting.numbers import percent, share
from linreg_gui.present.scenes.cloud import Cloud
from linreg_gui.present.scenes.threshold import ThresholdScene, Tile, threshold_scene

from .picture import Drawing, PicturePage

_HALF_TILE = 0.47
_RATES = (-0.03, 1.03)


class ThresholdControls(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.slider = NumberSlider("Threshold", (0, 100), (0, 100), self._choose, decimals=2)
        self.slider.box.setSuffix("%")
        self.setLayout(row(label("Call it a yes from a chance of"), self.slider))
        self.setContentsMargins(PAD, GAP, PAD + GAP, 0)

    def _choose(self, per_cent: float) -> None:
        self._state.set_view(threshold=per_cent / 100)


def _draw(page: PicturePage, scene: ThresholdScene) -> None:
    look, threshold = page.state.look, scene.threshold(page.state.view.threshold)
    if controls := page.findChild(ThresholdControls):
        controls.slider.show_value(round(100 * threshold, 2))
    counts, roc = page.canvas.side_by_side(2)
    tiles = scene.tiles(threshold)
    _draw_counts(counts, scene, tiles)
    _draw_roc(roc, scene, tiles)
    area = "needs both outcomes" if math.isnan(scene.area) else f"area {share(scene.area)}"
    keys = [Key("Right", look.good, opacity=0.35), Key("Wrong", look.warning, opacity=0.35)]
    keys += [Key(f"ROC curve, {area}", look.fit, line=SOLID), Key(f"At {percent(threshold, 3)}", style=0)]
    page.canvas.show_keys([*keys, Key("Guessing", look.muted, line=DASHED)])
    page.canvas.title = f"Right and wrong calls of {scene.event.target.label}"
    page.set_caption(scene.caption(threshold))


def _draw_counts(plot: Plot, scene: ThresholdScene, tiles: list[Tile]) -> None:
    look, levels = plot.state.look, (scene.event.level, scene.event.other)
    called, actual = (
        Axis("Called", levels=levels),
        Axis(f"Actual {scene.event.target.label}", levels=levels[::-1]),
    )
    plot.set_up(called, actual, (-0.5, 1.5), (-0.5, 1.5))
    with plot.over as over, plot.sketch("counts") as words:
        over.boxes(-0.5, 1.5, -0.5, 1.5, look.paper, 1)
        for tile in tiles:
            x, y = tile.column, 1 - tile.row
            verdict, colour = ("right", look.good) if tile.row == tile.column else ("wrong", look.warning)
            edges = x - _HALF_TILE, x + _HALF_TILE, y - _HALF_TILE, y + _HALF_TILE
            over.boxes(*edges, colour, 0.06 + 0.3 * np.nan_to_num(tile.share))
            words.text(x, y, tile.text, look.ink, (0.5, 0.85), TITLE, bold=True)
            if not math.isnan(tile.share):
                words.text(x, y, f"{percent(tile.share, 3)} {verdict}", look.ink, (0.5, 0))


def _draw_roc(plot: Plot, scene: ThresholdScene, tiles: list[Tile]) -> None:
    look = plot.state.look
    false, true = Axis("False positive rate", is_share=True), Axis("True positive rate", is_share=True)
    plot.set_up(false, true, _RATES, _RATES, Cloud.of(np.array([tiles[2].share]), np.array([tiles[0].share])))
    x, y = scene.roc
    with plot.under as under:
        under.band(x, np.zeros(len(x)), y, look.fit, 0.08)
        under.line([0, 1], [0, 1], look.muted, 1.2, DASHED)
        under.line(x, y, look.fit, 2.4)


DRAWINGS = {"threshold": Drawing(lambda seen, _: threshold_scene(seen.result), _draw, ThresholdControls)}
