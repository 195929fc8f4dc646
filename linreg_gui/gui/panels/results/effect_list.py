"""The features of a large model, the most important first. Each opens to its coefficients."""

from __future__ import annotations

from dataclasses import replace

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QListView

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.follower import Follower, Snapshot
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import STRETCH, column, heading, label, row
from linreg_gui.gui.widgets.explainer import Explainer
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress
from linreg_gui.present.results.effect_lines import (
    FeatureLine,
    LevelLine,
    feature_lines,
    level_lines,
)
from linreg_gui.present.tables.answer_tables import SHARE
from linreg_gui.present.tables.explanations import explain_coefficient
from linreg_gui.present.tables.glossary import Explanation

from .effect_rows import EffectRows
from .result_section import ResultSection, all_tables_link, lists_effects


class EffectList(ResultSection):
    def __init__(self, state: AppState) -> None:
        super().__init__(state)
        self.view = view = EffectRows(state)
        view.chosen.connect(self._choose)
        view.unfolded.connect(self._unfold)
        self.explainer = Explainer(view, state, self._explain)
        self._title = label(role="small")
        self._header = row(heading("Effects"), self._title, STRETCH, all_tables_link(state))
        self.setLayout(column(self._header, view, gap=TIGHT))
        self.follower = Follower(
            self,
            state,
            self._prepare,
            self._draw,
            lambda _: self._draw(None),
            wanted=lambda: lists_effects(state.result),
            slow=True,
            # The overview has then worked out the same effects.
            low_priority=True,
        )
        state.without_selection_changed.connect(self.follower.refresh)
        state.document_replaced.connect(self.view.opened.clear)
        state.on_view(["focus"], self._show_focus)

    def _prepare(self, snapshot: Snapshot, progress: Progress) -> tuple[Result, list[FeatureLine]]:
        without = self.state.without_selection
        same = without is not None and without.spec.formula == snapshot.result.spec.formula
        return snapshot.result, feature_lines(snapshot.result, without if same else None, progress)

    def _draw(self, found: tuple[Result, list[FeatureLine]] | None) -> None:
        self.caught_up()
        lines: list[FeatureLine | LevelLine] = []
        if found is not None:
            self._title.setText(f"and share of {found[0].family.explained_name}")
            for line in found[1]:
                name = line.effect.feature
                lines += [line, *(level_lines(found[0], name) if name in self.view.opened else ())]
        self.view.show_lines(lines)
        self.setMaximumHeight(self.view.maximumHeight() + self._header.sizeHint().height() + GAP)

    def _choose(self, i: int) -> None:
        """Choosing the focus again goes back to all the features."""
        name = self.view.feature_at(i)
        again = name == self.state.view.focus and isinstance(self.view.lines[i], FeatureLine)
        self.state.set_focus(None if again else name)

    def _unfold(self, i: int, opened: bool) -> None:
        name = self.view.feature_at(i)
        (self.view.opened.add if opened else self.view.opened.discard)(name)
        self.follower.redraw()
        self._go_to(
            name, QListView.ScrollHint.PositionAtTop if opened else QListView.ScrollHint.EnsureVisible
        )

    def _go_to(self, name: str | None, place: QListView.ScrollHint) -> None:
        i = next((i for i in range(self.view.count()) if self.view.feature_at(i) == name), None)
        if i is not None:
            self.view.setCurrentRow(i)
            self.view.scrollTo(self.view.currentIndex(), place)

    def _show_focus(self) -> None:
        if self.view.lines and self.view.feature_at(self.view.row_at(None)) != self.state.view.focus:
            self._go_to(self.state.view.focus, QListView.ScrollHint.EnsureVisible)

    def _explain(self, at: QPoint | None) -> tuple[list[Explanation], QRect]:
        i = self.view.row_at(at)
        if self.follower.scene is None or not 0 <= i < len(self.view.lines):
            return [], QRect()
        line, area = self.view.lines[i], self.view.visualItemRect(self.view.item(i))
        if isinstance(line, FeatureLine):
            return [replace(SHARE, title=f"{line.effect.feature}: {line.effect.brief}")], area
        if (j := line.position) is None:
            return [], area
        return [explain_coefficient(self.follower.scene[0], j, key) for key in ("estimate", "interval")], area
