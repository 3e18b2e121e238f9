"""From text to a tree, by recursive descent. Nothing here, or anywhere, runs the text."""

import difflib
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NoReturn

from svmviz.learning.kernels.formula.tree import FUNCTIONS, NEGATIVE, NUMBER, FormulaError, Node, Span

MAX_LENGTH = 200
MAX_DEPTH = 20
NAMES = ("dot", "dist", "sigma", "pi")

_TOKEN = re.compile(
    r"(?P<space>\s+)"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<name>[A-Za-z_][A-Za-z_0-9₀-₉]*|[σπ])"
    r"|(?P<raised>[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
    r"|(?P<sign>\*\*|[-+*/^(),−–×·⋅÷√])"
)
_INPUT = re.compile(r"([xz])([1-9][0-9]{0,3})")
# What is pasted from a paper or a program means the same.
_PLAIN = str.maketrans("−–×·⋅÷⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "--***/01234567890123456789")
_SYNONYMS = {"**": "^", "σ": "sigma", "π": "pi", "ln": "log"}
_END = "end"


@dataclass(frozen=True)
class _Token:
    kind: str  # NUMBER, "name", _END or the sign itself
    text: str
    span: Span

    def __str__(self) -> str:
        return f"“{self.text}” at character {self.span[0] + 1}"


def parse(text: str) -> Node:
    """Raises FormulaError."""
    _check_length(text, "exp(-dist/sigma)")
    return _Parser(text).whole()


def parse_map(text: str) -> tuple[Node, ...]:
    """The features of one point, between commas. Raises FormulaError."""
    _check_length(text, "x, x^2")
    return _MapParser(text).features()


def _check_length(text: str, example: str) -> None:
    if len(text) > MAX_LENGTH:
        message = f"the formula has {len(text):,} characters, and {MAX_LENGTH} is the most"
        raise FormulaError(message, (MAX_LENGTH, len(text)))
    if not text.strip():
        raise FormulaError(f"the formula is empty: try {example}")


def _tokens(text: str) -> Iterator[_Token]:
    at = 0
    while at < len(text):
        found = _TOKEN.match(text, at)
        if not found:
            shown = f"“{text[at]}”" if text[at].isprintable() else f"U+{ord(text[at]):04X}"
            advice = ": use dist, or abs(…)" if text[at] in "|‖" else ": use ( and )" if text[at] in "[]{}" else ""
            raise FormulaError(f"{shown} at character {at + 1} has no meaning in a formula{advice}", (at, at + 1))
        word, at = found[0].translate(_PLAIN), found.end()
        word = _SYNONYMS.get(word.lower(), word)
        if found.lastgroup == "raised":
            yield from (_Token("^", "^", found.span()), _Token(NUMBER, word, found.span()))
        elif found.lastgroup != "space":
            yield _Token(word if found.lastgroup == "sign" else str(found.lastgroup), word, found.span())
    yield _Token(_END, "", (at, at))


def _joined(kind: str, left: Node, right: Node) -> Node:
    return Node(kind, (left, right), span=(left.span[0], right.span[1]))


class _Parser:
    """sum = product {+|- product};  product = signed {*|/ signed};  signed = +|- signed | atom [^ signed]"""

    def __init__(self, text: str) -> None:
        self._tokens, self._position, self._depth = list(_tokens(text)), 0, 0

    @property
    def _next(self) -> _Token:
        return self._tokens[self._position]

    def _take(self) -> _Token:
        self._position += 1
        return self._tokens[self._position - 1]

    def whole(self) -> Node:
        tree = self._sum()
        if self._next.kind != _END:
            self._refuse_next()
        return tree

    def _refuse_next(self) -> NoReturn:
        """After a value, something that cannot follow one."""
        token = self._next
        causes = {")": f"{token} closes no bracket", ",": f"{token} is out of place: write decimals with a point"}
        raise FormulaError(causes.get(token.kind, f"a sign such as * is missing before {token}"), token.span)

    def _chain(self, signs: tuple[str, str], operand: Callable[[], Node]) -> Node:
        tree = operand()
        while self._next.kind in signs:
            tree = _joined(self._take().kind, tree, operand())
        return tree

    def _sum(self) -> Node:
        return self._chain(("+", "-"), lambda: self._chain(("*", "/"), self._signed))

    def _signed(self) -> Node:
        if self._depth > MAX_DEPTH:
            start = self._next.span[0]
            message = f"the formula is nested more than {MAX_DEPTH} deep at character {start + 1}"
            raise FormulaError(message, self._next.span)
        self._depth += 1
        if self._next.kind in ("+", "-"):
            sign, tree = self._take(), self._signed()
            tree = Node(NEGATIVE, (tree,), span=(sign.span[0], tree.span[1])) if sign.kind == "-" else tree
        else:
            tree = self._atom()
            if self._next.kind == "^":
                tree = _joined(self._take().kind, tree, self._signed())
        self._depth -= 1
        return tree

    def _atom(self) -> Node:
        if self._next.kind == _END:
            last = self._tokens[self._position - 1]
            raise FormulaError(f"a value is missing after {last}", last.span)
        token = self._take()
        if token.kind == NUMBER:
            if math.isinf(number := float(token.text)):
                raise FormulaError(f"{token} is too large to compute with", token.span)
            return Node(NUMBER, number=number, span=token.span)
        if token.kind == "(":
            inside = self._sum()
            return replace(inside, span=(token.span[0], self._closing(token)))
        if token.kind == "√":
            under = self._atom()
            return Node("sqrt", (under,), span=(token.span[0], under.span[1]))
        if token.kind != "name":
            raise FormulaError(f"a value is missing before {token}", token.span)
        name = token.text.lower()
        return self._call(name, token) if name in FUNCTIONS else self._named(name, token)

    def _named(self, name: str, token: _Token) -> Node:
        if found := _INPUT.fullmatch(name):
            return Node(found[1], column=int(found[2]), span=token.span)
        if name not in NAMES:
            raise FormulaError(f"{token} is unknown: {_instead_of(name)}", token.span)
        return Node(name, span=token.span)

    def _call(self, name: str, token: _Token) -> Node:
        count = FUNCTIONS[name].nin
        example = f"as in {name}({'dot' if count == 1 else 'x1, z1'})"
        if self._next.kind != "(":
            raise FormulaError(f"{token} needs brackets, {example}", token.span)
        opening, parts = self._take(), [self._sum()]
        while self._next.kind == ",":
            self._take()
            parts.append(self._sum())
        span = token.span[0], self._closing(opening)
        if len(parts) != count:
            raise FormulaError(f"{token} takes {'one value' if count == 1 else 'two values'}, {example}", span)
        return Node(name, tuple(parts), span=span)

    def _closing(self, opening: _Token) -> int:
        """Where the bracket ends."""
        if self._next.kind == _END:
            raise FormulaError(f"{opening} is never closed", opening.span)
        if self._next.kind != ")":
            self._refuse_next()
        return self._take().span[1]


class _MapParser(_Parser):
    """map = sum {, sum}, in brackets or not"""

    def features(self) -> tuple[Node, ...]:
        depths = list(accumulate((token.kind == "(") - (token.kind == ")") for token in self._tokens[:-1]))
        if len(depths) > 2 and min(depths[:-1]) > 0 and depths[-1] == 0:
            self._tokens = [*self._tokens[1:-2], self._tokens[-1]]
        found = [self._sum()]
        while self._next.kind == ",":
            before, comma = self._tokens[self._position - 1], self._take()
            if before.kind == self._next.kind == NUMBER and self._next.span[0] - before.span[1] == 1:
                raise FormulaError(f"{comma} is unclear: write decimals with a point, or add a space", comma.span)
            found.append(self._sum())
        if self._next.kind != _END:
            self._refuse_next()
        return tuple(found)

    def _named(self, name: str, token: _Token) -> Node:
        if name not in ("x", "pi") and not (name.startswith("x") and _INPUT.fullmatch(name)):
            advice = f"a feature is made of the inputs x1, x2…, pi and {', '.join(FUNCTIONS)}"
            raise FormulaError(f"{token} is unknown: {advice}", token.span)
        return super()._named("x1" if name == "x" else name, token)


def _instead_of(name: str) -> str:
    if re.fullmatch(r"[xyz]_?[0-9]*", name):
        return "the two points' inputs are x1, x2… and z1, z2…, and x·z is dot"
    if near := difflib.get_close_matches(name, [*NAMES, *FUNCTIONS], 1):
        return f"try {near[0]}"
    return f"use dot, dist, x1, z1…, sigma, pi, or one of {', '.join(FUNCTIONS)}"
