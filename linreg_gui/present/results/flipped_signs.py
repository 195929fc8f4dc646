"""Why an effect points the other way from its feature's own correlation."""

from __future__ import annotations

from linreg_gui.model.answers.features import once_a_fit
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.formatting.numbers import fixed


@once_a_fit
def flip_remarks(result: Result) -> dict[str, str]:
    """A sentence for each such feature, by its name."""
    if len(result.feature_names) < 2:
        return {}
    # The first model has one feature, and shows sooner without the code of the checks.
    from linreg_gui.model.checks.collinearity import flipped_signs

    target = result.target.unlogged.label
    remarks = {}
    for flip in flipped_signs(result):
        label = result.coding.coefficients[flip.position].label
        way, r = "more" if flip.correlation > 0 else "less", fixed(flip.correlation, 2)
        alone = f"{label} goes with {way} {target} (r = {r})"
        if flip.variable in result.coding.levels or result.event:
            alone = f"the effect of {flip.variable.columns[0]} runs the other way"
        remarks[flip.variable.columns[0]] = (
            f"Taken alone, {alone}. That is due to its link with {flip.through}, "
            "and the effect above is what is left beside the other features."
        )
    return remarks
