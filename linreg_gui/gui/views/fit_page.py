"""The Fit page: the data with the model through it, or whichever picture answers the question asked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from linreg_gui.gui.plots.canvas import Canvas
from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.widgets.basic import column
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.scenes.fit import FitScene, fit_scene

from .fit_drawing import FitMarks, draw_fit, draw_without_selection, fit_keys
from .page import PlotSwitch
from .pictures import PICTURE_KEYS, PICTURES, chosen_picture
from .pictures.picture import Picture, PicturePage
from .question_bar import QuestionBar


def prepare_fit(snapshot: Snapshot, progress: Progress, *, plain_x: bool = False) -> FitScene:
    return fit_scene(snapshot.result, snapshot.document.truth, snapshot.view, progress, plain_x)


class FitPage(PicturePage):
    # The view settings that need a new scene, and those that only need it drawn again.
    FIGURE_KEYS = ("focus", "picture", "by", "fit_page", "adjusted", "colour_by", "prediction_band")
    DRAWING_KEYS = ("confidence_band", "strip", "true_line")

    def __init__(self, state: AppState) -> None:
        canvas = Canvas(state, "Fit plot")
        canvas.setObjectName("fit_view")
        self.question = QuestionBar(state)
        super().__init__(state, canvas, *self.question.widgets)
        # The picture on the canvas, or None for the points, and the controls of those shown so far.
        self.picture: Picture | None = None
        self._controls: dict[str, QWidget] = {}
        self._picture_controls = column(gap=0)
        self.body.insertLayout(1, self._picture_controls)
        self._drawn: tuple[FitScene, FitMarks, Sequence[Key]] | None = None
        self.follower = Follower(
            self,
            state,
            prepare_fit,
            self.draw,
            self._clear,
            view_keys=self.FIGURE_KEYS,
            wanted=self._shows_points,
        )
        self.answers = Follower(
            self,
            state,
            _prepare_answer,
            self._draw_answer,
            self._refuse_answer,
            view_keys=PICTURE_KEYS,
            wanted=self._load_chosen,
            slow=True,
            title="Working it out",
        )
        state.on_view(self.DRAWING_KEYS, self.follower.redraw)
        state.without_selection_changed.connect(self._draw_comparison)
        state.activity_changed.connect(self.answers.refresh)
        self._refitting = QTimer(self, singleShot=True, interval=0)
        self._refitting.timeout.connect(self.answers.redraw)
        # A picture fits its words and its lines to the canvas.
        canvas.resized.connect(self._refitting.start)
        self.clear()

    def chosen(self) -> Picture | None:
        """The picture to show, or None for the points."""
        state = self.state
        return None if state.result is None or state.activity else chosen_picture(state.result, state.view)

    def _load_chosen(self) -> bool:
        """Whether there is a picture. Its code is loaded here, as PySide makes its classes with no lock."""
        picture = self.chosen()
        return picture is not None and picture.drawing is not None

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
        self, scene: FitScene, shown: FitMarks | None = None, keys: Sequence[Key] = (), spare: int = 0
    ) -> list[Plot]:
        """Draw a scene, with any further legend `keys`. Return its plots, then `spare` blank ones."""
        shown = shown or self.shown(scene)
        shown = replace(shown, truth=shown.truth and self.state.view.true_line)
        self._change_to(None)
        self._show_question(scene.result)
        self.set_caption(scene.caption)
        draw_fit(self.canvas, scene, shown, spare)
        self._drawn = scene, shown, keys
        self._draw_comparison()
        return self.canvas.plots

    def clear(self) -> None:
        self._change_to(None)
        self._wipe()
        self.question.hide()

    def _wipe(self) -> None:
        self._drawn = None
        self.canvas.wipe()
        self.canvas.title = ""
        self.show_table(None)
        self.set_caption("")

    def _change_to(self, picture: Picture | None) -> None:
        if picture is self.picture:
            return
        self.picture = picture
        self._wipe()
        if picture and (make := picture.drawing.controls) and picture.key not in self._controls:
            self._controls[picture.key] = make(self.state)
            self._picture_controls.addWidget(self._controls[picture.key])
        for key, controls in self._controls.items():
            controls.setVisible(picture is not None and key == picture.key)

    def _show_question(self, result: Result) -> None:
        view, activity = self.state.view, self.state.activity
        if activity is not None and not activity.keeps_controls:
            self.question.hide()
            return
        titles = {} if activity else {p.key: p.title for p in PICTURES if p.applies(result, view)}
        self.question.show(
            result, {"points": "Points"} | titles, self.picture.key if self.picture else "points"
        )
        if activity is not None:
            self.question.by.hide()

    def switches(self) -> list[PlotSwitch]:
        activity = self.state.activity
        if self._drawn is None or (activity is not None and not activity.keeps_controls):
            return []
        scene, shown, _ = self._drawn
        switches = [("Adjusted points", "adjusted", self.state.view.adjusted)] if scene.adjustable else []
        switches.append(("Confidence band", "confidence_band", shown.confidence))
        if scene.result.has_squares:
            switches.append(("Prediction band", "prediction_band", shown.prediction))
        return switches

    def _shows_points(self) -> bool:
        """An activity prepares and draws its own scene."""
        return self.state.activity is None and self.chosen() is None

    def _clear(self, _: object) -> None:
        # The points stay until a picture is ready, unless they fell behind the model while out of sight.
        if self.state.activity is None and (self.chosen() is None or self.follower.stale):
            self.clear()

    def _draw_answer(self, found: tuple[Result, Picture, Any]) -> None:
        result, picture, scene = found
        if picture is self.chosen():
            self._change_to(picture)
            self._show_question(result)
            picture.drawing.draw(self, scene)

    def _refuse_answer(self, refusal: Refusal | None) -> None:
        if (picture := self.chosen()) is not None and self.state.result is not None:
            self._change_to(picture)
            self._show_question(self.state.result)
            self._wipe()
            self.set_caption(str(refusal or ""))

    def _draw_comparison(self) -> None:
        state = self.state
        if not self.isVisible():
            (state.activity or self.follower).redraw()
        elif self._drawn is not None:
            scene, shown, keys = self._drawn
            without = state.without_selection if scene.result is state.result and shown.line else None
            draw_without_selection(self.canvas, scene, without)
            self.canvas.show_keys([*fit_keys(scene, shown, state.look, without), *keys])


def _prepare_answer(snapshot: Snapshot, progress: Progress) -> tuple[Result, Picture, Any]:
    picture = chosen_picture(snapshot.result, snapshot.view)
    assert picture is not None
    return snapshot.result, picture, picture.drawing.prepare(snapshot, progress)
