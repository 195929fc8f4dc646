"""The words and signs of a computed column's text, and how a name is spelt there."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from linreg_gui.model.formulas.expression import BARE_NAME, quoted

NAME = rf"`(?:[^`]|``)*+`|\[[^\]]*\]|{BARE_NAME}"
_TOKEN = (
    r"(?P<number>(?>[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?(?![\w.]))"
    r"""|(?P<text>"(?:[^"]|"")*+"|'(?:[^']|'')*+'|“[^”]*”)"""
    rf"|(?P<call>{BARE_NAME})(?=\s*\()|(?P<name>{NAME})"
    r"|(?P<sign>\*\*|[<>!=]=|<>|&&|\|\||[-+*/^<>=!&|(),;−×÷≤≥≠])|(?P<other>\w+|\S)"
)
_SAME_SIGNS = {"^": "**", "==": "=", "<>": "!=", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"}
_SAME_SIGNS |= {";": ",", "−": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!="}
_WORDS = ("and", "or", "not")
CONSTANTS = {"TRUE": 1.0, "FALSE": 0.0, "True": 1.0, "False": 0.0, "NA": math.nan}


@dataclass(frozen=True)
class Token:
    kind: str
    value: str
    start: int
    end: int


def spelt_name(name: str) -> str:
    """A column's name as an expression spells it."""
    return f"`{name}`" if name in CONSTANTS or name.lower() in _WORDS else quoted(name)


def unquoted(text: str) -> str:
    mark = text[:1]
    return text[1:-1].replace(2 * mark, mark) if mark in "`\"'" else text[1:-1] if mark in "[“" else text


def tokens(text: str) -> list[Token]:
    found = []
    for match in re.finditer(_TOKEN, text):
        kind, value = str(match.lastgroup), match[0]
        if kind in ("name", "call") and value.lower() in _WORDS:
            kind, value = "sign", value.lower()
        elif kind == "name" and value in CONSTANTS:
            kind = "constant"
        value = unquoted(value) if kind in ("name", "text") else _SAME_SIGNS.get(value, value)
        found.append(Token(kind, value, *match.span()))
    return [*found, Token("end", "", len(text), len(text))]


def with_name(text: str, old: str, new: str) -> str:
    """The same text with one column under another name."""
    for token in reversed(tokens(text)):
        if (token.kind, token.value) == ("name", old):
            text = text[: token.start] + spelt_name(new) + text[token.end :]
    return text
