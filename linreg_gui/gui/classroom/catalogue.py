"""The names of the activities, which is all that launching the app needs of them."""

from __future__ import annotations

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.view_settings import ViewSettings

# By the view setting "activity".
ACTIVITIES: dict[str | None, str] = {
    None: "Just the fit",
    "move": "Move points",
    "guess": "Guess the line",
    "squares": "R² as squares",
    "products": "Correlation",
    "game": "Guess the correlation",
    "working": "Show the working",
    "loss": "Loss surface",
    "sampling": "Sampling",
    "shuffle": "Is the slope real?",
    "degree": "Overfitting",
    "curves": "Bias and variance",
    "side_by_side": "Fits side by side",
}
# In the view setting "knobs", this keeps the tabs during a lesson.
TABS = "tabs"


def activity_in(view: ViewSettings) -> str | None:
    return view.activity if view.activity in ACTIVITIES else None


def start_activity(state: AppState, key: str | None) -> None:
    state.set_view(activity=key, tab="fit", reveal=None, stage=None, tools=None)
