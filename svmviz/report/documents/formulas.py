"""Where a formula may be broken over lines, and its MathML."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Protocol, TypeVar

RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\approx")
# The cost of a break. Each pair of brackets round it adds NESTED.
AT_SPACE, AT_RELATION, AT_SIGN, NESTED, NEVER = 0, 1, 2, 3, 99

# In characters, for the formats whose own layout does the measuring.
LONGEST_RUN = 36

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.", re.DOTALL)
_OPENING, _CLOSING = ("{", r"\left", r"\begin"), ("}", r"\right", r"\end")
_SPACES = {r"\quad": (1.0, AT_SPACE), r"\ ": (0.3, AT_RELATION), r"\,": (0.15, NEVER)}


@dataclass(frozen=True)
class Piece:
    tex: str
    gap: float  # before it, in ems
    cost: int  # of a break before it
    start: int  # in the whole formula


class _Breakable(Protocol):
    @property
    def cost(self) -> int: ...


_Part = TypeVar("_Part", bound=_Breakable)


@lru_cache(maxsize=4096)
def pieces(tex: str) -> tuple[Piece, ...]:
    r"""Cut outside any group: round a relation or sign that has spaces round it, after ", ", and at \quad, \ and \,."""
    found: list[Piece] = []
    text, gap, cost, start, groups, brackets = "", 0.0, AT_SPACE, 0, 0, 0

    def cut(next_gap: float, next_cost: int) -> None:
        nonlocal text, gap, cost
        if text.strip():
            found.append(Piece(text.strip(), gap, cost, start))
        text, gap, cost = "", next_gap, next_cost + NESTED * max(brackets, 0)

    for match in _TOKEN.finditer(tex):
        token, before, after = match[0], tex[match.start() - 1 : match.start()], tex[match.end() : match.end() + 1]
        if not groups and token in _SPACES:
            cut(*_SPACES[token])
        elif not groups and token in (*RELATIONS, "+", "-") and before == after == " ":
            space, price = (0.28, AT_RELATION) if token in RELATIONS else (0.22, AT_SIGN)
            cut(space, price)
            text, start = token, match.start()
            cut(space, NEVER)
        else:
            text, start = text + token, start if text else match.start()
            groups += (token in _OPENING) - (token in _CLOSING)
            brackets += (token in ("(", "[")) - (token in (")", "]"))
            if not groups and token == "," and after == " ":
                cut(0.25, AT_RELATION)
    cut(0, NEVER)
    return tuple(found)


def unbroken(parts: Sequence[_Part], fits: Callable[[Sequence[_Part]], bool]) -> Iterator[Sequence[_Part]]:
    """The longest runs that fit on a line, cut where that costs least."""
    cheapest = min((part.cost for part in parts[1:]), default=NEVER)
    if cheapest >= NEVER or fits(parts):
        yield parts
        return
    cuts = [0, *(index for index, part in enumerate(parts) if index and part.cost == cheapest), len(parts)]
    for start, end in pairwise(cuts):
        yield from unbroken(parts[start:end], fits)


def runs(tex: str) -> list[str]:
    """The formula in stretches that should each stay on one line. Joined, they are the formula again."""

    def short(some: Sequence[Piece]) -> bool:
        return sum(len(re.sub(r"[{}_^ ]", "", re.sub(r"\\[A-Za-z]+", "#", piece.tex))) for piece in some) <= LONGEST_RUN

    starts = [run[0].start for run in unbroken(pieces(tex), short) if run]
    return [tex[start:end] for start, end in pairwise([0, *starts[1:], len(tex)])]


@lru_cache(maxsize=4096)
def mathml(tex: str, display: bool = False) -> str:
    from latex2mathml.converter import convert  # it would delay the first window

    return convert(rf"\displaystyle {tex}" if display else tex)
