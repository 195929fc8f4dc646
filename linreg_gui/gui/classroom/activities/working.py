"""Show the working: the sums behind the fit, a stage at a time."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout

from linreg_gui.gui.classroom.table_board import TableBoard
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import LARGE, PAD, TITLE
from linreg_gui.gui.views.fit_drawing import FitMarks
from linreg_gui.gui.views.fit_page import FitPage
from linreg_gui.gui.widgets.basic import STRETCH, Picker, column, empty, holder, label, row
from linreg_gui.model.progress import Progress
from linreg_gui.model.teaching.line_loss import Loss
from linreg_gui.present.scenes.fit import FitScene
from linreg_gui.present.teaching.working import Stage, working

from .base import Activity, around_points
from .marks import draw_crosshair

# The formulas' share of the width beside the plot.
_SHARE = 0.44


class Working(Activity[tuple[Stage, ...]]):
    drawing_keys = ("stage",)
    without_squares = "A logistic fit is found by repeated steps, so there is no formula to work by hand."

    def __init__(self, page: FitPage) -> None:
        super().__init__(page)
        self.readout.hide()
        self.board = TableBoard(self.state, "The working", TITLE)
        self.lines = column(gap=0)
        self._sheet = holder(column(STRETCH, self.board, self.lines, STRETCH, gap=PAD, margin=PAD))
        self._sheet.hide()
        page.beside.addWidget(self._sheet)

    def controls(self) -> QLayout:
        self.stage = Picker("Stage of the working", lambda i: self.state.set_view(stage=i), 14)
        return row(self.tool("stage", label("Stage"), self.stage), STRETCH)

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> tuple[Stage, ...]:
        return working(snapshot.result)

    def draw(self, scene: FitScene, figures: tuple[Stage, ...]) -> None:
        position = min(self.state.view.stage, len(figures) - 1)
        stage = figures[position]
        self.stage.offer([(f"{i + 1}. {each.title}", i) for i, each in enumerate(figures)], position)
        self.board.show_table(stage.table)
        empty(self.lines)
        for formula, numbers in stage.lines:
            worked = label(numbers.replace("= ", "=\N{NO-BREAK SPACE}"), "strong", wrap=True)
            worked.setStyleSheet(f"font-size: {self.state.look.px(LARGE)}px")
            worked.setContentsMargins(0, 0, 0, PAD)
            for line in (label(formula, "muted", wrap=True), worked):
                line.setAlignment(Qt.AlignmentFlag.AlignCenter if stage.table else Qt.AlignmentFlag.AlignLeft)
                self.lines.addWidget(line)
                line.setVisible(bool(line.text()))
        self.canvas.setVisible(stage.table is None)
        self.page.beside.setStretchFactor(self.canvas, round(100 * (1 - _SHARE)))
        self.page.beside.setStretchFactor(self._sheet, round(100 * _SHARE))
        self._sheet.show()
        if stage.table is None:
            (plot,) = self.page.draw(around_points(scene), FitMarks.bare(line=position > 0))
            draw_crosshair(plot, Loss.of(scene.result))
        else:
            self.page.clear()

    def withdraw(self) -> None:
        self._sheet.hide()
        self.canvas.show()
