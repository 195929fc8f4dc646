"""Formulas that between them put each operator round a sum, and inside a quotient."""

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import ADD, DIVIDE, FACTOR, OPERATORS, SPLINE

_A, _B = Expr.column("a"), Expr.column("b")
_OPERANDS = (Expr(ADD, (_A, Expr.number(0.5))), Expr(DIVIDE, (_B, Expr.number(3))))
EVERY_OPERATOR = [
    f"y ~ {Expr(DIVIDE, (_B, Expr(operator, _OPERANDS[: operator.arity]))).text}"
    for operator in OPERATORS.values()
    if operator not in (FACTOR, SPLINE)
] + ["y ~ spline(a, 3) + b", "y ~ spline(b, 2)*h"]
