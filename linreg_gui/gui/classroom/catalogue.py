"""The names of the activities, which is all that launching the app needs of them."""

from __future__ import annotations

from collections.abc import Mapping

from linreg_gui.gui.state.app_state import AppState

# By the view setting "activity".
ACTIVITIES: dict[str | None, str] = {
    None: "Just the fit",
    "move": "Move points",
    "guess": "Guess the line",
    "squares": "R² as squares",
    "loss": "Loss surface",
    "sampling": "Sampling",
    "degree": "Overfitting",
}
LESSON_SUFFIX = ".linlesson"


def activity_in(view: Mapping[str, object]) -> str | None:
    return next((key for key in ACTIVITIES if key == view.get("activity")), None)


def start_activity(state: AppState, key: str | None) -> None:
    state.set_view(activity=key, tab="fit", reveal=None)
