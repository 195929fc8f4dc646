"""The text of a computed column to an Expr. Nothing is evaluated, and each error knows its place."""

from __future__ import annotations

import difflib
import math
import re
from functools import lru_cache, reduce

from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import (
    ADD,
    LOG,
    LOWEST_BINDING,
    NEGATE,
    NUMBER,
    POWER,
    TEXT,
    Operator,
)
from linreg_gui.model.refusal import Refusal

from .function import Function
from .functions import AND, COMPARISONS, FUNCTIONS, NOT, SIGNS, SYNONYMS
from .tokens import CONSTANTS, Token, tokens

MAX_LENGTH = 100_000
MAX_DEPTH = 100
_SPACES_HINT = "A name with spaces or signs needs backticks: `unit price`."


class Misread(Refusal):
    """A refusal that points at part of an expression. `reason` is the message without the pointer."""

    def __init__(self, refusal: Refusal, text: str, start: int, end: int) -> None:
        self.reason, self.text, self.start, self.end = str(refusal), text, start, end
        before, after = text[max(0, start - 30) : start], text[start : start + 30]
        place = f"{'…' if start > 30 else ''}{before}▶{after}{'…' if text[start + 30 :] else ''}"
        super().__init__(
            f"{refusal} See character {start + 1}: {place}", code=refusal.code, column=refusal.column
        )


def parse_expression(text: str) -> Expr:
    return _parsed(text)[0]


def pointing(refusal: Refusal, text: str, part: Expr) -> Misread:
    """The refusal, pointing at where `part` of the expression is written."""
    return Misread(refusal, text, *_parsed(text)[1].get(part, (0, len(text))))


@lru_cache(maxsize=256)
def _parsed(text: str) -> tuple[Expr, dict[Expr, tuple[int, int]]]:
    if len(text) > MAX_LENGTH:
        raise Refusal(f"The expression is longer than {MAX_LENGTH:,} characters.")
    parser = _Parser(text)
    expression = parser.expression(LOWEST_BINDING)
    parser.expect("")
    return expression, parser.places


class _Parser:
    def __init__(self, text: str) -> None:
        self._text, self._tokens, self._at = text, tokens(text), 0
        self._depth = 0
        # Each node's height in the tree, by its id. `_made` keeps the nodes alive, so that no id is reused.
        self._heights: dict[int, int] = {}
        self._made: list[Expr] = []
        self.places: dict[Expr, tuple[int, int]] = {}

    @property
    def _next(self) -> Token:
        return self._tokens[self._at]

    @property
    def _sign(self) -> str | None:
        return self._next.value if self._next.kind in ("sign", "end") else None

    def _error(self, message: str, first: Token, last: Token | None = None) -> Misread:
        return Misread(Refusal(message), self._text, first.start, (last or first).end)

    def _placed(self, node: Expr, first: Token) -> Expr:
        self._made.append(node)
        height = self._heights[id(node)] = 1 + max(
            (self._heights.get(id(a), 1) for a in node.args), default=0
        )
        if height > MAX_DEPTH:
            raise self._error("The expression is too long. Make part of it a column of its own.", first)
        self.places.setdefault(node, (first.start, self._tokens[self._at - 1].end))
        return node

    def expect(self, sign: str) -> None:
        token = self._next
        if self._sign == sign:
            self._at += 1
        elif token.kind == "end":
            raise self._error("A closing bracket is missing.", token)
        elif self._sign == ")":
            raise self._error("This bracket closes nothing.", token)
        elif self._sign == ",":
            raise self._error("A comma belongs between a function's values. Write 1,5 as 1.5.", token)
        elif token.kind == "other":
            raise self._unexpected(token)
        else:
            raise self._error(f"A sign such as + or * is missing here. {_SPACES_HINT}", token)

    def _unexpected(self, token: Token) -> Misread:
        if token.kind == "end":
            return self._error("The expression stops short: a column or a number is needed here.", token)
        if token.value in ("`", '"', "'", "[", "“"):
            return self._error(f"This {token.value} is never closed.", token)
        hint = _SPACES_HINT if token.kind == "other" else "A column or a number is needed."
        return self._error(f"{self._text[token.start : token.end][:20]} cannot stand here. {hint}", token)

    def expression(self, binding: int) -> Expr:
        """As far as its signs bind at least that tightly."""
        first = self._next
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._error("The expression is too deeply nested.", first)
        left, compared = self._operand(), None
        while (sign := SIGNS.get(self._sign or "")) and sign.binding >= binding:
            middle = compared if sign in COMPARISONS else None
            # A chain holds its middle twice, so chains within chains would double at each depth.
            if middle and any(part.operator is AND for part in middle.parts):
                raise self._error("Join these comparisons with and, as in 1 < x and x < 5.", self._next)
            self._at += 1
            right = self.expression(NEGATE.binding if sign is POWER else sign.binding + 1)
            joined = self._placed(Expr(sign, (middle or left, right)), first)
            left = self._placed(Expr(AND, (left, joined)), first) if middle else joined
            compared = right if sign in COMPARISONS else None
        self._depth -= 1
        return left

    def _operand(self) -> Expr:
        token, sign = self._next, self._sign
        if token.kind != "end":
            self._at += 1
        if sign == "(":
            inner = self.expression(LOWEST_BINDING)
            self.expect(")")
            return inner
        if sign == "+":
            return self.expression(NEGATE.binding)
        if sign in ("-", "not"):
            prefix: Operator = NEGATE if sign == "-" else NOT
            inner = self.expression(prefix.binding)
            is_number = prefix is NEGATE and inner.operator is NUMBER
            return self._placed(Expr.number(-inner.value) if is_number else Expr(prefix, (inner,)), token)
        if sign in ("and", "or") and self._sign == "(":
            first, *others = self._arguments()
            return reduce(lambda a, b: self._placed(Expr(SIGNS[sign], (a, b)), token), others, first)
        return self._value(token)

    def _value(self, token: Token) -> Expr:
        match token.kind:
            case "call":
                return self._placed(self._call(token), token)
            case "name":
                return self._placed(Expr.column(token.value), token)
            case "text":
                return self._placed(Expr.quote(token.value), token)
            case "constant":
                return Expr.number(CONSTANTS[token.value])
            case "number" if math.isfinite(float(token.value)):
                return Expr.number(float(token.value))
            case "number":
                raise self._error("This number is too large.", token)
        raise self._unexpected(token)

    def _arguments(self, may_be_none: bool = False) -> list[Expr]:
        self.expect("(")
        args = [] if may_be_none and self._sign == ")" else [self.expression(LOWEST_BINDING)]
        while self._sign == ",":
            self._at += 1
            args.append(self.expression(LOWEST_BINDING))
        self.expect(")")
        return args

    def _call(self, token: Token) -> Expr:
        name = token.value.lower().removeprefix("np.")
        function = LOG if name == "log1p" else FUNCTIONS.get(SYNONYMS.get(name, name))
        if function is None:
            raise self._error(
                f"There is no function {token.value[:40]}(). {_instead_of(name)}".rstrip(), token
            )
        args = self._arguments(may_be_none=True)
        given = "".join({NUMBER: "n", TEXT: "t"}.get(arg.operator, "e") for arg in args)
        takes, usage = (
            (function.takes, function.usage) if isinstance(function, Function) else (".", f"{name}(x)")
        )
        if not re.fullmatch(takes, given):
            raise self._error(f"Write it like {usage}.", token, self._tokens[self._at - 1])
        return Expr(function, (Expr(ADD, (args[0], Expr.number(1))),) if name == "log1p" else tuple(args))


def _instead_of(name: str) -> str:
    if name in ("spline", "c", "i"):
        return "That belongs in the model's formula."
    close = difflib.get_close_matches(name[:40], FUNCTIONS, n=1)
    return f"Did you mean {close[0]}()?" if close else ""
