"""What the scripts share: arithmetic in either language."""

from __future__ import annotations

from collections.abc import Callable

from linreg_gui.model.formulas.expression import DAYS_A_YEAR, EPOCH_YEAR, FUNCTIONS, Expr


def arithmetic(
    node: Expr, column: Callable[[str], str], module: str, power: str, nested: bool = False
) -> str:
    """`column` spells a column's values, and `module` goes in front of a function."""
    if node.op == "column":
        return column(node.name)
    if node.op == "number":
        return f"({node.label})" if node.value < 0 else node.label
    is_call = node.op in FUNCTIONS and node.op != "years"
    args = [arithmetic(arg, column, module, power, not is_call) for arg in node.args]
    if is_call:
        return f"{module}{node.op}({args[0]})"
    if node.op == "years":
        text = f"{EPOCH_YEAR} + {args[0]} / {DAYS_A_YEAR}"
    else:
        text = f"-{args[0]}" if node.op == "neg" else f" {node.op.replace('**', power)} ".join(args)
    return f"({text})" if nested else text
