"""The pinned models and the current one: their figures, their coefficients, and the way back to each."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtWidgets import QStackedWidget

from linreg_gui.document import Document
from linreg_gui.gui.plots.legend import Key
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.gui.state.look import TIGHT, Look
from linreg_gui.gui.widgets.basic import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    label,
    link,
    row,
    show_text,
)
from linreg_gui.gui.widgets.cell_table import CellTable, TableCell
from linreg_gui.model.comparing.comparison import Comparison, compare
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.present import comparison as words
from linreg_gui.present.formatting.axes import Axis, span
from linreg_gui.present.formatting.numbers import percent
from linreg_gui.present.model_names import current_name, describe, named_specs
from linreg_gui.present.scenes.cloud import MOST_GROUPS, Cloud

from .analysis import PlottedPage
from .pinning import pin

_MODELS_IN_VIEW, _TESTS_IN_VIEW = 4, 2
# The height of everything but the list of models and the plot's own rows.
_OTHER_HEIGHT = 180


@dataclass(frozen=True)
class _Scene:
    document: Document
    comparison: Comparison
    terms: list[tuple[str, list[int | None]]]


def _prepare(snapshot: Snapshot, progress: Progress) -> _Scene:
    document = snapshot.document
    specs = named_specs(document.pinned, document.spec)
    comparison = compare(document.table, specs, words.chosen_folds(snapshot.view), progress)
    return _Scene(document, comparison, words.coefficient_rows(comparison))


def _figure(measure: words.Measure, place: int | None, look: Look) -> TableCell:
    if place is None:
        return TableCell()
    if place == measure.best:
        return TableCell(f"✓ {measure.texts[place]}", colour=look.good, bold=True, tip=measure.meaning)
    return TableCell(measure.texts[place], tip=measure.meaning)


def _axis_title(comparison: Comparison) -> str:
    """It names a level or a scale only if all the models share it."""
    levels = {percent(entry.result.spec.level) for entry in comparison.entries}
    scales = {entry.result.link.scale for entry in comparison.entries}
    size = "Standardised coefficient"
    if len(scales) == 1 and all(scales):
        size = f"{scales.pop().capitalize()} per standard deviation"
    return f"{size}, with its {levels.pop()} interval" if len(levels) == 1 else f"{size}, with its interval"


class SideBySidePage(PlottedPage):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Coefficient plot", "Coefficients")
        self.pin_button = button("Pin this model", lambda: pin(state), "primary")
        self._hint = ElidedLabel(role="muted")
        self.models = CellTable(state, "Models. Enter goes back to one, and Delete unpins it.")
        self.models.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.models.clicked.connect(self._on_clicked)
        self.models.entered_row.connect(self._go_back)
        self.models.deleted_row.connect(self._unpin)
        self.shift = label(role="strong", wrap=True)
        self.notes = label(role="small", wrap=True)
        self._coefficients = QStackedWidget()
        self._coefficients.addWidget(self.canvas)
        self._coefficients.addWidget(self.table)
        self.notes.setContentsMargins(0, 0, 0, TIGHT)
        self._switch = link("Show as a table", self._switch_form)
        notes = row(self.notes, self._switch, grow=self.notes)
        notes.setAlignment(self._switch, Qt.AlignmentFlag.AlignBottom)
        body = column(self.shift, notes, self._coefficients, gap=0, grow=self._coefficients)
        above = column(row(self.pin_button, self._hint, STRETCH), self.models)
        self.follow(body, _prepare, self._draw, "Comparing", above=above)
        state.document_changed.connect(self._list_models)

    def show_trouble(self, refusal: Refusal | None) -> None:
        super().show_trouble(refusal)
        self._list_models()

    def showEvent(self, event: object) -> None:
        self._list_models()

    def _switch_form(self) -> None:
        as_table = self._coefficients.currentWidget() is self.canvas
        self._coefficients.setCurrentWidget(self.table if as_table else self.canvas)
        self._switch.setText("Show as a plot" if as_table else "Show as a table")

    def _on_clicked(self, index: QModelIndex) -> None:
        last = index.column() == self.models.model().columnCount() - 1
        (self._unpin if last else self._go_back)(index.row())

    def _go_back(self, position: int) -> None:
        document = self.state.document
        if position < len(document.pinned):
            self.state.edit("Go back to a pinned model", replace(document, spec=document.pinned[position]))

    def _unpin(self, position: int) -> None:
        document = self.state.document
        pinned = document.pinned[:position] + document.pinned[position + 1 :]
        self.state.edit("Unpin model", replace(document, pinned=pinned))

    def _list_models(self) -> None:
        """The list follows the document, so that a model can be unpinned even if the comparison fails."""
        if not self.isVisible():
            return
        document, look, scene = self.state.document, self.state.look, self.follower.scene
        measures = words.measures(scene.comparison) if scene else []
        # Each model's place in the comparison, unless that is of other work.
        places = {}
        if scene and scene.document == document:
            places = {entry.name: i for i, entry in enumerate(scene.comparison.entries)}
        rows, specs = [], list(named_specs(document.pinned, document.spec).items())
        for i, (name, spec) in enumerate(specs):
            text = describe(spec, dict(specs[:i]))
            model = TableCell(text, True, bold=spec == document.spec, tip=describe(spec))
            figures = [_figure(measure, places.get(name), look) for measure in measures]
            unpin = TableCell("×" if i < len(document.pinned) else "", colour=look.accent, tip="Unpin")
            rows.append([TableCell(name, True, bold=True), model, *figures, unpin])
        header = [
            TableCell(),
            TableCell("Model", True),
            *(TableCell(m.short, tip=m.meaning) for m in measures),
            TableCell(),
        ]
        self.models.show_cells(header, len(rows), lambda i, j: rows[i][j], stretch=1)
        self.models.fit_height(_MODELS_IN_VIEW)
        self.pin_button.setEnabled(document.spec not in document.pinned)
        if not document.pinned:
            self._hint.setText("Pin it, change it, and see the two side by side.")
        elif len(rows) == 1:
            self._hint.setText("Now change the model: tick a feature, or choose another form.")
        else:
            self._hint.setText("Click a model to go back to it.")

    def _draw(self, scene: _Scene) -> None:
        self._list_models()
        comparison = scene.comparison
        specs = named_specs(scene.document.pinned, scene.document.spec)
        current = current_name(specs, scene.document.spec)
        about = current if len(comparison.tests) > _TESTS_IN_VIEW else None
        show_text(self.shift, words.shift_sentence(comparison, current))
        self.notes.setText("\n".join(words.comparison_notes(comparison, about)))
        self.models.scrollTo(self.models.model().index(list(specs).index(current), 0))
        header = [TableCell("Estimate (SE)", True), *(TableCell(entry.name) for entry in comparison.entries)]

        def cell(i: int, j: int) -> TableCell:
            name, positions = scene.terms[i]
            return (
                TableCell(words.coefficient_text(comparison.entries[j - 1], positions[j - 1]))
                if j
                else TableCell(name, True)
            )

        self.table.show_cells(header, len(scene.terms), cell)
        self._draw_plot(scene, list(specs))

    def _draw_plot(self, scene: _Scene, names: list[str]) -> None:
        entries, look = scene.comparison.entries, self.state.look
        # The plot runs upwards, and the intercept has no size to compare.
        terms = [term for term in scene.terms[::-1] if words.is_slope(scene.comparison, term[1])]
        plot = self.canvas.single()
        marks, keys = [], []
        with plot.under as under:
            under.line(0, [-1, len(terms)], look.muted, 1)
            for i, entry in enumerate(entries):
                style, found = names.index(entry.name) % MOST_GROUPS, entry.result.coefficients
                pairs = [(y, at[i]) for y, (_, at) in enumerate(terms) if at[i] is not None]
                y, at = np.array(pairs, dtype=int).reshape(-1, 2).T
                heights = y + ((len(entries) - 1) / 2 - i) * min(0.22, 0.7 / len(entries))
                standardised = np.array([found.estimate, found.ci_low, found.ci_high]) * entry.standardiser
                x, low, high = standardised[:, at]
                under.segments((low, heights), (high, heights), look.groups[style], 2)
                marks.append(np.array([x, heights, low, high, np.full(len(x), style)]))
                keys.append(Key(entry.name, style=style))
        x, y, low, high, styles = np.hstack(marks)
        across = Axis(_axis_title(scene.comparison))
        up = Axis(levels=tuple(name for name, _ in terms) or ("",))
        room = self.height() - self.models.maximumHeight() - look.px(_OTHER_HEIGHT)
        in_view = max(3, room // look.px(max(16, 7 * len(entries))))
        lines = max(len(terms) - in_view, 0) - 0.6, len(terms) - 0.4
        cloud = Cloud.of(x, y, style=styles.astype(np.uint8))
        plot.set_up(across, up, span(x, low, high, (0, 0)), lines, cloud, compact=True)
        more = (
            [Key(f"First {in_view} of {len(terms):,}; right-drag for more")] if len(terms) > in_view else []
        )
        self.canvas.show_keys(keys + more if len(entries) > 1 else more)
