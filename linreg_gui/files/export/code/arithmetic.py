"""What the scripts share: arithmetic in either language."""

from __future__ import annotations

from collections.abc import Callable

from linreg_gui.model.formulas.expression import Expr


def arithmetic(node: Expr, column: Callable[[str], str], language: str, nested: bool = False) -> str:
    """`column` spells a column's values, and `language` is r or python."""

    def leaf(part: Expr) -> str:
        if part.is_column:
            return column(part.name)
        return f"({part.label})" if part.value < 0 else part.label

    return node.exported(lambda operator: getattr(operator, language), leaf, nested)
