"""What the pages of the views tab have in common."""

from __future__ import annotations

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from linreg_gui.gui.plots.canvas import GESTURES, Canvas
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    column,
    holder,
    icon_button,
    keep_in_step,
    label,
    row,
    set_paragraph,
    wrapping_row,
)
from linreg_gui.gui.widgets.menus import FreshMenu, MenuButton, add_choice
from linreg_gui.gui.widgets.styling import icon

# An entry under Plot options: its text, its view setting, and whether it is on.
PlotSwitch = tuple[str, str, bool]


class PlotPage(QWidget):
    """A row of controls, a canvas, and a caption that says how to read it."""

    def __init__(self, state: AppState, canvas: Canvas, *controls: QWidget, gestures: str = GESTURES) -> None:
        super().__init__()
        self.state, self.canvas = state, canvas
        self.reset_button = icon_button("Reset view", canvas.reset_view, f"Reset view\n{gestures}")
        self.reset_button.setStyleSheet("padding: 0")
        tip = "Choose what is drawn, and colour or label the points by any column"
        self.points_button = MenuButton("Plot options", self._list_options, tip)
        self._column_menus = (
            FreshMenu(self, partial(self._list_columns, "colour_by", "Automatic"), "&Colour by"),
            FreshMenu(self, partial(self._list_columns, "label_by", "Nothing"), "&Label with"),
        )
        self.points_button.setObjectName("plot_options")
        self.points_button.hide()
        canvas.keys_shown.connect(self._show_points_button)
        buttons = row(STRETCH, self.points_button, self.reset_button, gap=TIGHT)
        self.overlay = column(buttons, STRETCH, margin=2, gap=0)
        canvas.viewport().setLayout(self.overlay)
        self.controls = wrapping_row(*controls, STRETCH, gap=PAD, margin=(PAD, GAP, GAP, 0))
        self.control_bar = holder(self.controls)
        self.caption = label(role="small", wrap=True)
        self.caption.setContentsMargins(PAD, 0, PAD, TIGHT)
        self.body = column(self.control_bar, canvas, self.caption, gap=0, grow=canvas)
        self.setLayout(self.body)
        self.set_caption("")
        keep_in_step(self._dress, state.look_changed)
        keep_in_step(self._show_bar, state.look_changed, state.suspension_changed, state.activity_changed)

    def set_caption(self, text: str) -> None:
        set_paragraph(self.caption, text)
        self.caption.setVisible(bool(text))

    def switches(self) -> list[PlotSwitch]:
        """What Plot options can turn on and off in the picture on show."""
        return []

    def _list_options(self, menu: QMenu) -> None:
        for text, setting, is_on in self.switches():
            add_choice(menu, text, is_on, partial(self.state.set_view, **{setting: not is_on}))
        menu.addSeparator()
        for columns in self._column_menus:
            menu.addMenu(columns)

    def _list_columns(self, setting: str, unset: str, menu: QMenu) -> None:
        state = self.state
        for name in (None, *state.document.table.names):
            is_chosen = name == getattr(state.view, setting)
            add_choice(menu, name or unset, is_chosen, partial(state.set_view, **{setting: name}))

    def _show_points_button(self) -> None:
        wanted = self.canvas.shows_rows and not self.control_bar.isHidden()
        self.points_button.setVisible(wanted)
        self.canvas.legend.reserve(self.points_button.sizeHint().width() + GAP if wanted else GAP)

    def _show_bar(self) -> None:
        """On a projector the plot needs the room, and a lesson has made these choices already."""
        state = self.state
        led = state.suspended_work is not None or (state.activity is not None and state.view.tab == "fit")
        self.controls.setSpacing(state.look.px(GAP))
        self.control_bar.setVisible(not (state.look.presenting and led))
        self._show_points_button()

    def _dress(self) -> None:
        self.reset_button.setIcon(icon("reset", self.state.look.muted))
