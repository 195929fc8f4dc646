"""Keeping a model to compare others with."""

from dataclasses import replace

from linreg_gui.gui.state.app_state import AppState

# One colour and marker is left for the current model.
MOST_PINNED = 7


def pin(state: AppState) -> None:
    document = state.document
    if document.spec in document.pinned:
        return
    if len(document.pinned) >= MOST_PINNED:
        state.tell(f"Up to {MOST_PINNED} models can be pinned. Unpin one first.", trouble=True)
    else:
        state.edit("Pin model", replace(document, pinned=(*document.pinned, document.spec)))
