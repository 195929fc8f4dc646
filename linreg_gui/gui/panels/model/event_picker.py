"""For a target with two values: which one's chance is modelled, or a straight line instead."""

from __future__ import annotations

from dataclasses import replace

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import Picker
from linreg_gui.model.fitting.event import as_straight_line, two_values
from linreg_gui.model.fitting.family import family_of

_HELP = (
    "Logistic regression fits an S-curve to the chance of one of the two values. "
    "A straight line is simpler, but can give chances below 0 or above 1."
)


class EventPicker(Picker):
    """Its values are the two levels, and None for the line. It hides for any other target."""

    def __init__(self, state: AppState) -> None:
        super().__init__("What is modelled", self._choose, tip=_HELP)
        self._state = state

    def refresh(self) -> None:
        table, spec = self._state.document.table, self._state.document.spec
        target, logistic = spec.formula.target, family_of(table, spec).link.curved
        levels = two_values(table[target.columns[0]]) if not target.is_computed else []
        result = self._state.result
        if not levels and result and result.event and result.target == target:
            # A filter may have left two of many values.
            levels = sorted((result.event.level, result.event.other))
        choices = [(f"Chance of {level} (logistic)", level) for level in reversed(levels)]
        event = spec.event if spec.event is not None else next(reversed(levels), "")
        self.offer([*choices, ("Straight line", None)], event if logistic else None)
        self.setVisible(bool(levels or spec.logistic))

    def _choose(self, event: str | None) -> None:
        document = self._state.document
        if event is not None:
            self._state.edit(f"Model the chance of {event}", document.with_spec(logistic=True, event=event))
        else:
            line = as_straight_line(document.table, document.spec)
            self._state.edit("Fit a straight line", replace(document, spec=line))
