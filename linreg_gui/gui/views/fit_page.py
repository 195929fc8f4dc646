"""The Fit page: the data with the model through it, and the teaching activities that draw over it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu, QToolButton

from linreg_gui.gui.classroom.catalogue import ACTIVITIES, activity_in, start_activity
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

if TYPE_CHECKING:
    from linreg_gui.gui.classroom.activities import Activity

ADJUSTING = [("Adjusted points", True), ("Raw points", False)]
_FEW_SPARE_ROWS = 3


def prepare_fit(snapshot: Snapshot, progress: Progress) -> FitScene:
    view = snapshot.view
    return fit_scene(
        snapshot.result,
        snapshot.document.truth,
        focus=view.get("fit_focus"),
        page=view.get("fit_page", 0),
        adjusted=view.get("adjusted", True),
        # An activity reads places in the plot as the columns' own values.
        log_scales=not activity_in(view),
        progress=progress,
    )


def _prepare_plain(snapshot: Snapshot, progress: Progress) -> FitScene | None:
    """An activity prepares its own scene."""
    return None if activity_in(snapshot.view) else prepare_fit(snapshot, progress)


class FitPage(PlotPage):
    # The view settings that need a new scene, and those that only need it drawn again.
    FIGURE_KEYS = ("fit_focus", "fit_page", "adjusted")
    DRAWING_KEYS = ("confidence_band", "prediction_band", "strip", "true_line")

    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Fit plot")
        canvas.setObjectName("fit_view")
        self.focus = Picker(
            "Features to show", lambda pick: state.set_view(fit_focus=pick[0], fit_page=pick[1]), 9
        )
        self.adjusted = Picker("Points", lambda adjusted: state.set_view(adjusted=adjusted), 11)
        self.confidence = checkbox("Confidence band", lambda on: state.set_view(confidence_band=on))
        self.confidence.setToolTip(tooltip("Where the true mean is likely to lie."))
        self.prediction = checkbox("Prediction band", lambda on: state.set_view(prediction_band=on))
        self.prediction.setToolTip(tooltip("Where one new case is likely to fall."))
        super().__init__(state, canvas, self.focus, self.adjusted, self.confidence, self.prediction)
        self.explore = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.explore.setProperty("role", "menu")
        self.explore.setAccessibleName("Explore")
        self.explore.setMenu(QMenu(self.explore))
        self.explore.menu().aboutToShow.connect(self._list_activities)
        self.explore.setToolTip(tooltip("Hands-on ways to see how regression works, on this data."))
        self.controls.addWidget(self.explore)
        # The canvas, and whatever an activity puts next to it.
        self.body.removeWidget(canvas)
        self.beside = row(canvas, gap=0)
        self.beside.setStretch(0, 1)
        self.body.insertLayout(1, self.beside, 1)
        self.activity: Activity | None = None
        self._activities: dict[str, Activity] = {}
        self._drawn: tuple[FitScene, FitMarks, Sequence[Key]] | None = None
        # Connected first, so that the right activity is in place when the followers hear of the change.
        state.view_changed.connect(self._on_view_changed)
        keys = ("activity", *self.FIGURE_KEYS)
        self.follower = Follower(self, state, _prepare_plain, self._draw, self._clear, view_keys=keys)
        state.without_selection_changed.connect(self._draw_comparison)
        state.look_changed.connect(self._show_bar)
        state.aside_changed.connect(self._show_bar)
        self._switch_activity()

    def shown(self, scene: FitScene) -> FitMarks:
        view = self.state.view
        # Several groups' prediction bands overlap into mud, so they start hidden.
        # So do bands that would fill the plot: with one spare row, or a few points placed by hand.
        usual = scene.result.df_resid > (_FEW_SPARE_ROWS if activity_in(view) == "move" else 1)
        for_one_case = usual and scene.group is None and not scene.result.yes_no_target
        bands = view.get("confidence_band", usual), view.get("prediction_band", for_one_case)
        return FitMarks(*bands, strip=view.get("strip") is not False)

    def draw(
        self,
        scene: FitScene,
        shown: FitMarks | None = None,
        keys: Sequence[Key] = (),
        spare: Sequence[GridPlace] = (),
    ) -> None:
        """Draw a scene, with any further legend `keys`, and with empty plots in any `spare` cells."""
        shown = shown or self.shown(scene)
        shown = replace(shown, truth=shown.truth and self.state.view.get("true_line") is not False)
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
        page = view.get("fit_page", 0) if view.get("fit_page", 0) < len(pages) else 0
        current = (view["fit_focus"], 0) if view.get("fit_focus") in features else (None, page)
        plain = activity_in(view) in (None, "move")
        self.focus.offer([*choices, *((name, (name, 0)) for name in features)], current)
        self.focus.setVisible(plain and len(features) > 1)
        self.adjusted.offer(ADJUSTING, view.get("adjusted", True))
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
        led = self.activity is not None or self.state.aside is not None
        self.controls.setSpacing(self.state.look.px(GAP))
        self.control_bar.setVisible(self.state.look.scale == 1 or not led)

    def _draw(self, scene: FitScene | None) -> None:
        if scene is not None and self.activity is None:
            self.draw(scene)

    def _clear(self, _: object) -> None:
        if self.activity is None:
            self.clear()

    def _draw_comparison(self) -> None:
        state = self.state
        if not self.isVisible():
            (self.activity or self).follower.redraw()
        elif self._drawn is not None:
            scene, shown, keys = self._drawn
            without = state.without_selection if scene.result is state.result and shown.line else None
            draw_without_selection(self.canvas, scene, without)
            self.canvas.show_keys([*fit_keys(scene, shown, state.look, without), *keys])

    def _on_view_changed(self, keys: set[str]) -> None:
        if "activity" in keys:
            self._switch_activity()
        if keys.intersection(self.DRAWING_KEYS):
            self.follower.redraw()

    def _switch_activity(self) -> None:
        key = activity_in(self.state.view)
        self.explore.setText(ACTIVITIES[key] if key else "Explore")
        if self.activity is not None:
            self.activity.leave()
        self.activity = None
        self.clear()
        if key is not None:
            if key not in self._activities:
                from linreg_gui.gui.classroom.activities import BY_KEY

                self._activities[key] = BY_KEY[key](self)
                self.body.addWidget(self._activities[key])
            self.activity = self._activities[key]
            self.activity.show()
        self._show_bar()

    def _list_activities(self) -> None:
        menu = self.explore.menu()
        menu.clear()
        for key, text in ACTIVITIES.items():
            action = menu.addAction(text, partial(start_activity, self.state, key))
            action.setCheckable(True)
            action.setChecked(key == activity_in(self.state.view))
