"""The Fit page: the data with the model through it."""

from __future__ import annotations

from ...model.progress import Progress
from ...present.fit_scene import PANELS_A_PAGE, FitScene, fit_scene
from ..follower import Follower, Snapshot
from ..state import AppState
from ..widgets import Picker, checkbox, tooltip
from .canvas import Canvas
from .fit_drawing import Shown, draw_fit, draw_without_selection, fit_keys
from .page import PlotPage

ADJUSTING = [("Adjusted points", True), ("Raw points", False)]


def prepare_fit(snapshot: Snapshot, progress: Progress) -> FitScene:
    view = snapshot.view
    return fit_scene(
        snapshot.result,
        snapshot.document.truth,
        focus=view.get("fit_focus"),
        page=view.get("fit_page", 0),
        adjusted=view.get("adjusted", True),
        progress=progress,
    )


class FitPage(PlotPage):
    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Fit plot")
        canvas.setObjectName("fit_view")
        self.focus = Picker(
            "Features to show", lambda pick: state.set_view(fit_focus=pick[0], fit_page=pick[1]), 11
        )
        self.adjusted = Picker("Points", lambda adjusted: state.set_view(adjusted=adjusted), 12)
        self.confidence = checkbox("Confidence band", lambda on: state.set_view(confidence_band=on))
        self.confidence.setToolTip(tooltip("Where the true mean is likely to lie."))
        self.prediction = checkbox("Prediction band", lambda on: state.set_view(prediction_band=on))
        self.prediction.setToolTip(tooltip("Where one new case is likely to fall."))
        super().__init__(state, canvas, self.focus, self.adjusted, self.confidence, self.prediction)
        keys = ("fit_focus", "fit_page", "adjusted")
        self.follower = Follower(self, state, prepare_fit, self._draw, self._clear, view_keys=keys)
        state.view_changed.connect(self._on_view_changed)
        state.without_selection_changed.connect(self._draw_comparison)

    def _shown(self, scene: FitScene) -> Shown:
        view = self.state.view
        # Several groups' prediction bands overlap into mud, so they start hidden.
        return Shown(view.get("confidence_band", True), view.get("prediction_band", scene.group is None))

    def _draw(self, scene: FitScene) -> None:
        view, features, shown = self.state.view, scene.result.spec.formula.features, self._shown(scene)
        starts = range(0, len(features), PANELS_A_PAGE)
        pages = [f"Features {start + 1} to {min(start + PANELS_A_PAGE, len(features))}" for start in starts]
        choices = [(text if len(pages) > 1 else "All features", (None, i)) for i, text in enumerate(pages)]
        page = view.get("fit_page", 0) if view.get("fit_page", 0) < len(pages) else 0
        current = (view["fit_focus"], 0) if view.get("fit_focus") in features else (None, page)
        self.focus.offer([*choices, *((name, (name, 0)) for name in features)], current)
        self.focus.setVisible(len(features) > 1)
        self.adjusted.offer(ADJUSTING, view.get("adjusted", True))
        self.adjusted.setVisible(scene.adjustable)
        self.confidence.setChecked(shown.confidence)
        self.prediction.setChecked(shown.prediction)
        self.set_caption(scene.caption)
        draw_fit(self.canvas, scene, shown)
        self._draw_comparison()

    def _draw_comparison(self) -> None:
        scene, state = self.follower.scene, self.state
        if scene is None or not self.isVisible():
            self.follower.redraw()
            return
        without = state.without_selection if scene.result is state.result else None
        draw_without_selection(self.canvas, scene, without)
        self.canvas.show_keys(fit_keys(scene, self._shown(scene), state.look, without))

    def _clear(self, _: object) -> None:
        self.canvas.wipe()
        self.set_caption("")

    def _on_view_changed(self, keys: set[str]) -> None:
        if keys & {"confidence_band", "prediction_band"}:
            self.follower.redraw()
