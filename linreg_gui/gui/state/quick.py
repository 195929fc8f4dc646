"""Which models are small enough to work on between two frames."""

from __future__ import annotations

from linreg_gui.document import Document

# Rows times coefficients up to which a fit takes less than a frame.
_QUICK_CELLS = 20_000
_QUICK_COEFFICIENTS = 8
# Each feature is a panel to draw, and the checks look through every column.
_QUICK_FEATURES, _QUICK_COLUMNS = 3, 100


def is_quick(document: Document) -> bool:
    """Whether work on this model is over too soon to be worth a thread."""
    table, width = document.table, 1
    if len(document.spec.formula.features) > _QUICK_FEATURES or len(table.columns) > _QUICK_COLUMNS:
        return False
    for term in document.spec.formula.terms:
        columns = 1
        for variable in term:
            name = variable.columns[0]
            if variable.is_spline:
                columns *= int(variable.args[1].value)
            elif (
                name in table
                and table.n_rows <= _QUICK_CELLS
                and (variable.is_factor or table[name].is_category)
            ):
                columns *= len(table[name].as_category.levels)
        width += columns
    return width <= _QUICK_COEFFICIENTS and table.n_rows * width <= _QUICK_CELLS
