"""Formula text to a Formula. The text is parsed with `ast` against an allow-list and never evaluated."""

from __future__ import annotations

import ast
import math
import re
from collections.abc import Callable, Collection

from linreg_gui.model.refusal import Refusal

from .advice import EXAMPLE, NESTING, USE_I, for_function, for_sign
from .expression import BARE_NAME, Expr
from .formula import MAX_COEFFICIENTS, Formula, Term, distinct_terms
from .operators import ADD, DIVIDE, FUNCTIONS, MULTIPLY, POWER, SUBTRACT
from .spline import MOST_PIECES, USUAL_PIECES, spline

MAX_LENGTH = 200_000
MAX_DEPTH = 40
MAX_POWER = 30
# The names, numbers and signs in one variable, and in all the terms met while a formula is multiplied out.
MAX_PARTS = 200
_MOST_WORK = 100_000

_TOKEN = re.compile(
    r"\s*(?:`(?P<quoted>(?:[^`]|``)*)`"
    r"|(?P<number>(?>[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))"
    rf"|(?P<call>{BARE_NAME})\s*\(|(?P<name>{BARE_NAME})|(?P<sign>\*\*|[-+*/^:().~,])|(?P<other>\S+))"
)
_CALLS = {name: name for name in (*FUNCTIONS, "log1p", "spline", "C", "I")}
_CALLS |= {"ln": "log", "ns": "spline", "factor": "C", "as.factor": "C"}
_ARITHMETIC = {ast.Add: ADD, ast.Sub: SUBTRACT, ast.Mult: MULTIPLY, ast.Div: DIVIDE, ast.Pow: POWER}
_EVERY_OTHER = "rest"


def parse_formula(text: str, others: Callable[[Collection[str]], list[Expr]]) -> Formula:
    """Parse `text`. `others` gives the variables that "." stands for, given the target's columns."""
    if len(text) > MAX_LENGTH:
        raise Refusal(f"The formula is longer than {MAX_LENGTH:,} characters.")
    source, names = _as_python(text)
    if source.count("~") != 1:
        raise Refusal(f"A formula needs one ~ between the target and the features. {EXAMPLE}")
    try:
        left, right = (ast.parse(side.strip(), mode="eval").body for side in source.split("~"))
    except SyntaxError:
        raise Refusal(f"The formula is incomplete, or a bracket or sign is missing. {EXAMPLE}") from None
    except (RecursionError, MemoryError):
        raise Refusal("The formula is too long or too deeply nested.") from None
    return _Reader(names, others).formula(left, right)


def _as_python(text: str) -> tuple[str, dict[str, str]]:
    """Swap names for placeholders, so that `yield` or `Sepal.Length` is a name like any other.

    Outside a function ":" becomes "**", the one Python operator that binds tighter than "*". The power in
    (a + b)^2 must bind tighter still, so it becomes a subscript.
    """
    names: dict[str, str] = {}
    pieces: list[str] = []
    brackets: list[str] = []  # for each open bracket, the function that it is inside, if any
    for match in _TOKEN.finditer(text.strip()):
        kind = str(match.lastgroup)
        token = match[kind]
        in_function = brackets[-1] if brackets else ""
        if kind in ("quoted", "name"):
            placeholder = f"v{len(names)}"
            names[placeholder] = token.replace("``", "`")
            token = placeholder
        elif kind == "number":
            token = _number(token) + ("]" if pieces[-1:] == ["["] else "")
        elif kind == "call":
            brackets.append(_function(token, match.string[match.end() :]))
            token = brackets[-1] + "("
        elif kind == "other" or (in_function and token in ":.") or (token == "," and in_function != "spline"):
            raise Refusal(for_sign(token, in_function))
        elif token == "(":
            brackets.append(in_function)
        elif token == ")":
            del brackets[-1:]
        elif in_function:
            token = token.replace("^", "**")
        else:
            token = _between_terms(token, pieces[-1:] in ([")"], [_EVERY_OTHER]))
        if len(brackets) > MAX_DEPTH:
            raise Refusal("The formula is too deeply nested.")
        pieces.append(token)
    return " ".join(pieces), names


def _number(token: str) -> str:
    if not math.isfinite(float(token)):
        raise Refusal(f"The number {token[:20]} is too large.")
    return repr(float(token))


def _function(name: str, arguments: str) -> str:
    if not (function := _CALLS.get(name.removeprefix("np."), _CALLS.get(name.lower()))):
        raise Refusal(for_function(name, arguments))
    return function


def _between_terms(sign: str, follows_group: bool) -> str:
    """A sign outside any function, as Python. Only a group of terms can have a power there."""
    if sign == "/":
        raise Refusal(f"{USE_I} {NESTING}")
    if sign in ("**", "^") and not follows_group:
        raise Refusal(USE_I)
    return {"**": "[", "^": "[", ":": "**", ".": _EVERY_OTHER}.get(sign, sign)


class _Reader:
    def __init__(self, names: dict[str, str], others: Callable[[Collection[str]], list[Expr]]) -> None:
        self._names = names
        self._others = others
        self._intercept = True
        self._work = 0
        self._target_columns: tuple[str, ...] = ()
        # Each variable's place in order of first mention.
        self._places: dict[Expr, int] = {}

    def formula(self, left: ast.expr, right: ast.expr) -> Formula:
        if not isinstance(left, ast.Name | ast.Call):
            raise Refusal(f"There must be one target to the left of ~. {USE_I}")
        target = self._variable(left)
        if target.is_spline:
            raise Refusal("spline() is for a feature, not for the target.")
        self._target_columns = target.columns
        # As in R, b + a:b means b + b:a, which decides the order of the coefficients.
        terms = [tuple(sorted(term, key=self._places.__getitem__)) for term in self._sum(right, 0)]
        return Formula(target, tuple(terms), self._intercept)

    def _sum(self, node: ast.expr, depth: int) -> list[Term]:
        # A loop, since a sum of 500 features is a tree 500 deep.
        parts: list[tuple[bool, ast.expr]] = []
        while isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub):
            parts.append((isinstance(node.op, ast.Add), node.right))
            node = node.left
        parts.append((True, node))
        terms: dict[frozenset[Expr], Term] = {}
        for added, part in reversed(parts):
            while isinstance(part, ast.UnaryOp):
                added, part = added == isinstance(part.op, ast.UAdd), part.operand
            if isinstance(part, ast.Constant) and part.value in (0, 1):
                self._intercept = added == (part.value == 1)
                continue
            for term in self._counted(self._product(part, depth)):
                if added:
                    terms.setdefault(frozenset(term), term)
                else:
                    terms.pop(frozenset(term), None)
            _check_count(len(terms))
        return list(terms.values())

    def _product(self, node: ast.expr, depth: int) -> list[Term]:
        if depth > MAX_DEPTH:
            raise Refusal("The formula is too deeply nested.")
        if isinstance(node, ast.Name) and node.id == _EVERY_OTHER:
            return self._main_effects(self._others(self._target_columns))
        if isinstance(node, ast.Subscript):
            return self._power(self._product(node.value, depth + 1), node.slice)
        if not isinstance(node, ast.BinOp):
            return self._main_effects([self._variable(node)])
        if isinstance(node.op, ast.Add | ast.Sub):
            return self._sum(node, depth + 1)
        left, right = self._product(node.left, depth + 1), self._product(node.right, depth + 1)
        crossed = self._crossed(left, right)
        return distinct_terms(left + right + crossed) if isinstance(node.op, ast.Mult) else crossed

    def _main_effects(self, variables: list[Expr]) -> list[Term]:
        for variable in variables:
            self._places.setdefault(variable, len(self._places))
        return [(variable,) for variable in variables]

    def _power(self, base: list[Term], power: ast.expr) -> list[Term]:
        """The terms and their interactions up to that order."""
        order = getattr(power, "value", 0)
        # R would take log(x)^2 for log(x), which is never what was meant.
        if len(base) < 2 or order not in range(1, MAX_POWER + 1):
            raise Refusal(USE_I)
        terms = base
        for _ in range(int(order) - 1):
            terms = self._crossed(base, terms)
        return terms

    def _crossed(self, left: list[Term], right: list[Term]) -> list[Term]:
        _check_count(len(left) * len(right))
        return distinct_terms(self._counted([a + b for a in left for b in right]))

    def _counted(self, terms: list[Term]) -> list[Term]:
        for term in terms:
            self._work += sum(len(variable.parts) for variable in term)
            if self._work > _MOST_WORK:
                raise Refusal("The formula is too large once it is multiplied out.")
        return terms

    def _variable(self, node: ast.expr) -> Expr:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "C" and len(node.args) == 1:
            inner = self._expression(node.args[0], 0)
            if not inner.is_column:
                raise Refusal("C() takes one column, as in C(year).")
            return inner.through("C")
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "spline":
            variable = self._spline(node.args)
        else:
            variable = self._expression(node, 0)
        if len(variable.parts) > MAX_PARTS:
            raise Refusal(f"One variable can have up to {MAX_PARTS} names, numbers and signs.")
        if not variable.columns:
            raise Refusal(f"{variable.label} is not a column. {USE_I} {EXAMPLE}")
        return variable

    def _spline(self, args: list[ast.expr]) -> Expr:
        pieces = getattr(args[1], "value", 0) if len(args) == 2 else USUAL_PIECES
        if len(args) not in (1, 2) or pieces not in range(1, MOST_PIECES + 1):
            raise Refusal(f"Write spline(x, n), where n is a whole number of pieces from 1 to {MOST_PIECES}.")
        return spline(self._expression(args[0], 1), int(pieces))

    def _expression(self, node: ast.expr, depth: int) -> Expr:
        if depth > MAX_DEPTH:
            raise Refusal("The formula is too deeply nested.")
        match node:
            case ast.Name(id=name) if name in self._names:
                return Expr.column(self._names[name])
            case ast.Constant(value=float(value)):
                return Expr.number(value)
            case ast.UnaryOp(op=op, operand=operand):
                inner = self._expression(operand, depth + 1)
                return inner.through("neg") if isinstance(op, ast.USub) else inner
            case ast.BinOp(left=left, op=op, right=right):
                args = (self._expression(left, depth + 1), self._expression(right, depth + 1))
                if isinstance(op, ast.Pow) and args[1].value > MAX_POWER:
                    raise Refusal(f"Powers go up to {MAX_POWER}.")
                return Expr(_ARITHMETIC[type(op)], args)
            case ast.Call(func=ast.Name(id=name), args=[arg], keywords=[]) if name in (*FUNCTIONS, "I"):
                inner = self._expression(arg, depth + 1)
                return inner if name == "I" else inner.through(name)
            case ast.Call(func=ast.Name(id="log1p"), args=[arg], keywords=[]):
                return Expr(ADD, (self._expression(arg, depth + 2), Expr.number(1))).through("log")
            case ast.Call(func=ast.Name(id="spline")):
                raise Refusal("spline() is a whole feature, so it cannot stand inside another function.")
        raise Refusal(f"Part of the formula is not understood. {EXAMPLE}")


def _check_count(terms: int) -> None:
    if terms > MAX_COEFFICIENTS:
        raise Refusal(f"The formula has more than {MAX_COEFFICIENTS:,} terms.")
