"""The Fit page: the data with the model through it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from linreg_gui.gui.plots.canvas import Canvas, GridPlace
from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import Picker, checkbox, row, tooltip
from linreg_gui.model.progress import Progress
from linreg_gui.present.scenes.fit import PANELS_A_PAGE, FitScene, fit_scene

from .fit_drawing import FitMarks, draw_fit, draw_without_selection, fit_keys
from .page import PlotPage

ADJUSTING = [("Adjusted points", True), ("Raw points", False)]


def prepare_fit(snapshot: Snapshot, progress: Progress, *, plain_x: bool = False) -> FitScene:
    view = snapshot.view
    return fit_scene(
        snapshot.result,
        snapshot.document.truth,
        focus=view.focus,
        page=view.fit_page,
        adjusted=view.adjusted,
        plain_x=plain_x,
        colour_by=view.colour_by,
        progress=progress,
    )


class FitPage(PlotPage):
    # The view settings that need a new scene, and those that only need it drawn again.
    FIGURE_KEYS = ("focus", "fit_page", "adjusted", "colour_by")
    DRAWING_KEYS = ("confidence_band", "prediction_band", "strip", "true_line")

    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Fit plot")
        canvas.setObjectName("fit_view")
        self.focus = Picker(
            "Features to show", lambda pick: state.set_view(focus=pick[0], fit_page=pick[1]), 9
        )
        self.adjusted = Picker("Points", lambda adjusted: state.set_view(adjusted=adjusted), 11)
        self.confidence = checkbox("Confidence band", lambda on: state.set_view(confidence_band=on))
        self.confidence.setToolTip(tooltip("Where the true mean is likely to lie."))
        self.prediction = checkbox("Prediction band", lambda on: state.set_view(prediction_band=on))
        self.prediction.setToolTip(tooltip("Where one new case is likely to fall."))
        super().__init__(state, canvas, self.focus, self.adjusted, self.confidence, self.prediction)
        # The canvas, and whatever an activity puts next to it.
        self.body.removeWidget(canvas)
        self.beside = row(canvas, gap=0)
        self.beside.setStretch(0, 1)
        self.body.insertLayout(1, self.beside, 1)
        self._drawn: tuple[FitScene, FitMarks, Sequence[Key]] | None = None
        state.view_changed.connect(self._on_view_changed)
        self.follower = Follower(
            self, state, self._prepare, self._draw, self._clear, view_keys=self.FIGURE_KEYS
        )
        state.without_selection_changed.connect(self._draw_comparison)
        state.look_changed.connect(self._show_bar)
        state.suspension_changed.connect(self._show_bar)
        state.activity_changed.connect(self._show_bar)
        self.clear()
        self._show_bar()

    def shown(self, scene: FitScene, few_spare_rows: int = 1) -> FitMarks:
        view = self.state.view
        # Several groups' prediction bands overlap into mud, so they start hidden.
        # So do bands that would fill the plot, as they do with few spare rows.
        usual = scene.result.df_resid > few_spare_rows
        several = scene.group is not None or any(len(panel.curves) > 1 for panel in scene.panels)
        for_one_case = usual and not several and not scene.result.yes_no_target
        return FitMarks(
            usual if view.confidence_band is None else view.confidence_band,
            for_one_case if view.prediction_band is None else view.prediction_band,
            strip=view.strip,
        )

    def draw(
        self,
        scene: FitScene,
        shown: FitMarks | None = None,
        keys: Sequence[Key] = (),
        spare: Sequence[GridPlace] = (),
    ) -> None:
        """Draw a scene, with any further legend `keys`, and with empty plots in any `spare` cells."""
        shown = shown or self.shown(scene)
        shown = replace(shown, truth=shown.truth and self.state.view.true_line)
        self._show_controls(scene, shown)
        self.set_caption(scene.caption)
        draw_fit(self.canvas, scene, shown, spare)
        self._drawn = scene, shown, keys
        self._draw_comparison()

    def clear(self) -> None:
        for plot in self.canvas.plots:
            plot.tool = None
        for control in (self.focus, self.adjusted):
            control.hide()
        self._drawn = None
        self.canvas.wipe()
        self.set_caption("")

    def _show_controls(self, scene: FitScene, shown: FitMarks) -> None:
        view, features = self.state.view, scene.result.spec.formula.features
        starts = range(0, len(features), PANELS_A_PAGE)
        pages = [
            f"{start + 1}–{min(start + PANELS_A_PAGE, len(features))} of {len(features)}" for start in starts
        ]
        choices = [(text if len(pages) > 1 else "All features", (None, i)) for i, text in enumerate(pages)]
        page = view.fit_page if view.fit_page < len(pages) else 0
        current = (view.focus, 0) if view.focus in features else (None, page)
        plain = self.state.activity is None or self.state.activity.keeps_controls
        self.focus.offer([*choices, *((name, (name, 0)) for name in features)], current)
        self.focus.setVisible(plain and len(features) > 1)
        self.adjusted.offer(ADJUSTING, view.adjusted)
        self.adjusted.setVisible(plain and scene.adjustable)
        bands = {
            "Confidence": (self.confidence, shown.confidence),
            "Prediction": (self.prediction, shown.prediction),
        }
        for name, (box, on) in bands.items():
            # With both pickers the row is full.
            box.setText(name if scene.adjustable else f"{name} band")
            box.setChecked(on)
            box.setVisible(plain)

    def _show_bar(self) -> None:
        """On a projector the plot needs the room, and a lesson has made these choices already."""
        led = self.state.activity is not None or self.state.suspended_work is not None
        self.controls.setSpacing(self.state.look.px(GAP))
        self.control_bar.setVisible(self.state.look.scale == 1 or not led)

    def _prepare(self, snapshot: Snapshot, progress: Progress) -> FitScene | None:
        """An activity prepares its own scene."""
        return None if self.state.activity else prepare_fit(snapshot, progress)

    def _draw(self, scene: FitScene | None) -> None:
        if scene is not None and self.state.activity is None:
            self.draw(scene)

    def _clear(self, _: object) -> None:
        if self.state.activity is None:
            self.clear()

    def _draw_comparison(self) -> None:
        state = self.state
        if not self.isVisible():
            (state.activity or self.follower).redraw()
        elif self._drawn is not None:
            scene, shown, keys = self._drawn
            without = state.without_selection if scene.result is state.result and shown.line else None
            draw_without_selection(self.canvas, scene, without)
            self.canvas.show_keys([*fit_keys(scene, shown, state.look, without), *keys])

    def _on_view_changed(self, keys: set[str]) -> None:
        if keys.intersection(self.DRAWING_KEYS):
            self.follower.redraw()
