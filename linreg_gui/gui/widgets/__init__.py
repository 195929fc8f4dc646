"""The controls, cards and dialogs that panels and views share."""
