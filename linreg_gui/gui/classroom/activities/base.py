"""What the activities share: following the fit, and saying so when the model does not suit."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Generic, TypeVar

from PySide6.QtWidgets import QLayout, QWidget

from linreg_gui.gui.plots.plot import Plot
from linreg_gui.gui.state.background import Message
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, PAD
from linreg_gui.gui.views.fit_page import FitPage, prepare_fit
from linreg_gui.gui.widgets.banner import Banner
from linreg_gui.gui.widgets.basic import column, holder, label, row, shortened
from linreg_gui.model.fitting.event import as_straight_line
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.correlation import best_feature
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import Spec
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Kind
from linreg_gui.model.teaching.line_loss import Loss, is_straight
from linreg_gui.present.formatting.axes import Range, span
from linreg_gui.present.scenes.fit import FitScene
from linreg_gui.view_settings import ViewSettings

Figures = TypeVar("Figures")


class Unsuitable(Refusal):
    """The model does not suit the activity. `spec` would, and `offer` names the change."""

    def __init__(self, message: str, offer: str, spec: Spec) -> None:
        super().__init__(message)
        self.offer, self.spec = offer, spec


@dataclass(frozen=True)
class Prepared(Generic[Figures]):
    scene: FitScene
    figures: Figures | Refusal


class Activity(QWidget, Generic[Figures]):
    """A bar under the Fit view's canvas, which draws on that canvas for as long as it is visible."""

    # The view settings that need new figures, and those that only need drawing again.
    figure_keys: ClassVar[tuple[str, ...]] = ()
    drawing_keys: ClassVar[tuple[str, ...]] = ()
    keeps_controls: ClassVar[bool] = False
    # The relative widths of its plots, from the left.
    widths: ClassVar[tuple[int, ...]] = ()
    # Why it has no meaning for a fit that is not by least squares, if it has none.
    without_squares: ClassVar[str] = ""

    def __init__(self, page: FitPage) -> None:
        super().__init__()
        self.page, self.state, self.canvas = page, page.state, page.canvas
        # The groups of controls, by the names that the view setting "tools" chooses among.
        self.tools: dict[str, QWidget] = {}
        self.readout = label(role="strong", wrap=True)
        self.advice = Banner(self.state, closable=False)
        self._controls = holder(column(self.readout, self.controls(), gap=GAP - 2))
        self.setLayout(column(self.advice, self._controls, margin=(PAD, 0, PAD, GAP)))
        keys = (*page.FIGURE_KEYS, *self.figure_keys)
        self.follower = Follower(
            self, self.state, self._prepare, self._draw, self._clear, view_keys=keys, title="Drawing"
        )
        self.state.on_view((*page.DRAWING_KEYS, *self.drawing_keys), self.follower.redraw)
        self.state.on_view(["tools"], self._show_tools)
        self.state.document_replaced.connect(self.forget)
        self._show_tools()

    def controls(self) -> QLayout:
        raise NotImplementedError

    def tool(self, name: str, *controls: QWidget) -> QWidget:
        self.tools[name] = holder(row(*controls))
        return self.tools[name]

    def own_plots(self, count: int) -> list[Plot]:
        """Blank plots, two to a row, for what is not a scene of the fit."""
        self.page.clear()
        return self.canvas.arrange([(*divmod(i, 2), 1) for i in range(count)])

    def work(self, snapshot: Snapshot, scene: FitScene, progress: Progress) -> Figures:
        """The numbers to draw, or a Refusal. This may run on another thread."""
        raise NotImplementedError

    def draw(self, scene: FitScene, figures: Figures) -> None:
        raise NotImplementedError

    def invitation(self) -> tuple[str, str] | None:
        return None

    def hides_notices(self) -> bool:
        return False

    def redraw(self) -> None:
        self.follower.redraw()

    def withdraw(self) -> None:
        """Take down whatever wiping the canvas leaves."""

    def forget(self) -> None:
        """Other work has taken the document's place."""

    def leave(self) -> None:
        self.hide()
        # While hidden this drops any work under way, and has the next showing start afresh.
        self.follower.refresh()
        self.follower.scene = None
        self.withdraw()

    def nudge(self, across: int, up: int) -> None:
        """Answer Shift with an arrow key."""

    def drag(self, plot: Plot, event: Any) -> bool:
        return False

    def click(self, plot: Plot, event: Any) -> bool:
        return False

    @property
    def figures(self) -> Figures | None:
        prepared = self.follower.scene
        return None if prepared is None or isinstance(prepared.figures, Refusal) else prepared.figures

    def _prepare(self, snapshot: Snapshot, progress: Progress) -> Prepared[Figures]:
        # An activity reads places in the plot as the columns' own values.
        scene = prepare_fit(snapshot, progress, plain_x=True)
        try:
            if self.without_squares and not snapshot.result.has_squares:
                line = as_straight_line(snapshot.result.table, snapshot.result.spec)
                raise Unsuitable(self.without_squares, "Fit a straight line", line)
            return Prepared(scene, self.work(snapshot, scene, progress))
        except Refusal as refusal:
            return Prepared(scene, refusal)

    def _draw(self, prepared: Prepared[Figures]) -> None:
        if isinstance(prepared.figures, Refusal):
            self._clear(prepared.figures)
            self.page.draw(prepared.scene)
            return
        self.advice.show_message(None)
        self._controls.show()
        self.draw(prepared.scene, prepared.figures)
        self.canvas.share_width(*self.widths[: len(self.canvas.plots)])
        for plot in self.canvas.plots:
            plot.tool = self

    def _clear(self, reason: Refusal | None) -> None:
        self.withdraw()
        self.page.clear()
        self._controls.hide()
        offers = ((reason.offer, partial(self._adopt, reason)),) if isinstance(reason, Unsuitable) else ()
        self.advice.show_message(Message(str(reason), offers, trouble=False) if reason else None)

    def _adopt(self, reason: Unsuitable) -> None:
        self.state.edit(reason.offer, replace(self.state.document, spec=reason.spec))

    def _show_tools(self) -> None:
        chosen = self.state.view.tools
        for name, tool in self.tools.items():
            tool.setHidden(chosen is not None and name not in chosen)


def needs_line(result: Result, message: str) -> Refusal:
    """A refusal that offers the nearest straight-line model, if the data has one."""
    table, formula = result.table, result.spec.formula
    target = formula.target.columns[0]
    others = [column.name for column in table.columns if column.kind not in (Kind.NUMBER, Kind.DATE)]
    used = [name for name in formula.features if name not in (*others, target)]
    if not used and (best := best_feature(table, target, others)):
        used = [best.name]
    if not used:
        return Refusal(f"{message} This data has no other number column.")
    spec = replace(result.spec, formula=Formula.of(target, used[:1]), weights=None)
    return Unsuitable(message, f"Fit a line on {shortened(used[0], 30)}", spec)


def loss_of(result: Result) -> Loss:
    if not is_straight(result):
        raise needs_line(result, "This needs a line through two columns as they are, with no weights.")
    if result.rank < 2 or not result.summary.tss:
        raise Refusal("This needs points that differ in both directions.")
    return Loss.of(result)


def given_frame(view: ViewSettings) -> tuple[Range, Range] | None:
    if view.frame is None or view.frame[0] >= view.frame[1] or view.frame[2] >= view.frame[3]:
        return None
    return view.frame[:2], view.frame[2:]


def framed(scene: FitScene, x: Range, y: Range) -> FitScene:
    return replace(scene, panels=(replace(scene.panels[0], x_range=x),), y_range=y)


def around_points(scene: FitScene, margin: float = 0.12) -> FitScene:
    """The scene, framed on its points whatever its curves do."""
    cloud = scene.panels[0].cloud
    return framed(scene, span(cloud.x, margin=margin), span(cloud.y, margin=margin))
