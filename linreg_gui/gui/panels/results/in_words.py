"""The effects in sentences."""

from __future__ import annotations

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, heading, label, link, row, show_text
from linreg_gui.gui.widgets.steady_height import Steady
from linreg_gui.model.progress import Progress
from linreg_gui.present.results.effect_lines import FEW_COEFFICIENTS
from linreg_gui.present.results.effects import Sentence, effect_sentences

from .result_section import ResultSection

# Few enough characters to leave room for the checks below, and more for each row that a short list lacks.
_CHARACTERS_AT_FIRST, _FOR_A_ROW, _USUAL_ROWS = 260, 100, 4
_MOST_FEATURES = 40
_NO_CAUSE = "These are patterns in the data, not proof of cause."


def _prepare(snapshot: Snapshot, progress: Progress) -> list[Sentence]:
    result, first = snapshot.result, snapshot.view.focus
    if first is None and result.coding.width <= FEW_COEFFICIENTS:
        # A small model begins where its list does, so that one can watch a slope change as others join it.
        first = next(iter(result.feature_names), None)
    return effect_sentences(result, progress, first, _MOST_FEATURES)


class InWords(ResultSection):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self._shows_all = False
        self.text = QLabel(wordWrap=True, textFormat=Qt.TextFormat.RichText)
        self.text.setMinimumWidth(1)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.more = link("", self._toggle)
        self.note = label(role="small", wrap=True)
        title = row(heading("In words"), STRETCH, self.more)
        self.setLayout(column(title, Steady(column(self.text, self.note, gap=TIGHT)), gap=TIGHT))
        self.follower = Follower(
            self,
            state,
            _prepare,
            self._draw,
            lambda _: self._draw([]),
            view_keys=("focus",),
            low_priority=True,
        )

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self.follower.redraw()

    def _draw(self, sentences: list[Sentence]) -> None:
        self.caught_up()
        width = self.state.result.coding.width if self.state.result else 0
        listed = width if width <= FEW_COEFFICIENTS else len({sentence.feature for sentence in sentences})
        room = _CHARACTERS_AT_FIRST + _FOR_A_ROW * max(_USUAL_ROWS - listed, 0)
        first = 2 if sum(len(sentence.text) for sentence in sentences[:2]) <= room else 1
        first = max(first, sum(sentence.feature == self.state.view.focus for sentence in sentences[:2]))
        shown = sentences if self._shows_all else sentences[:first]
        show_text(
            self.text, "".join(_paragraph(sentence, GAP if i else 0) for i, sentence in enumerate(shown))
        )
        self.more.setText("Fewer" if self._shows_all else f"{len(sentences) - first:,} more")
        self.more.setVisible(len(sentences) > first)
        nothing = "No effect to describe yet." if self.follower.scene is not None else ""
        self.note.setText(_NO_CAUSE if shown else nothing)


def _paragraph(sentence: Sentence, gap: int) -> str:
    before, size, after = map(escape, sentence.parts)
    return f'<p style="margin: {gap}px 0 0 0">{before}<b>{size}</b>{after}</p>'
