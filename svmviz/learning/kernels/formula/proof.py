"""Whether a formula meets Mercer's condition for any points, from how it is built. "No" only means "not proven"."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from svmviz.learning.kernels.formula.tree import NEGATIVE, NUMBER, Node, constant

# A higher power magnifies rounding errors until the computed K is no longer the proven one.
MAX_POWER = 100

Signed = tuple[int, Node]  # a term with its sign, or a factor with its power: 1 or −1


@dataclass(frozen=True)
class Proof:
    sigma: float

    def is_mercer(self, node: Node, sign: int = 1) -> bool:
        """Of sign·node. Sums and products of Mercer kernels are Mercer kernels, and so is g(x)·g(z)."""
        if (value := constant(node, self.sigma)) is not None:
            return sign * value >= 0
        if node.kind in ("+", "-"):
            return all(self.is_mercer(term, each) for each, term in _terms(node, sign))
        positive, factors = self._scaled(node, sign)
        of_x = Counter((power, factor.mirrored()) for power, factor in factors if factor.sides == {"x"})
        of_z = Counter((power, factor) for power, factor in factors if factor.sides == {"z"})
        shared = [(power, factor) for power, factor in factors if len(factor.sides) == 2]
        each = (
            self._is_mercer_factor(factor) if power > 0 else self._is_shifted_gap(factor) for power, factor in shared
        )
        return positive and of_x == of_z and all(each)

    def _is_mercer_factor(self, node: Node) -> bool:
        if node.kind in ("+", "-"):
            return self.is_mercer(node)
        if node.kind == "exp":
            terms = _terms(node.parts[0], 1)
            return all(self.is_mercer(term, sign) or self._highest_power(term, -sign) >= 1 for sign, term in terms)
        if (power := self._exponent(node)) is not None:
            return (
                self._is_shifted_gap(node.parts[0])
                if power < 0
                else power.is_integer() and self.is_mercer(node.parts[0])
            )
        return node.kind == "dot"

    def _highest_power(self, node: Node, sign: int = 1) -> float:
        """The highest p for which (sign·node)ᵖ is known to be a gap, or 0.

        A gap ψ is a squared distance in some feature space. By Schoenberg's theorem exp(−ψ) is a Mercer kernel, and
        ψᵖ is a gap for 0 < p ≤ 1."""
        positive, factors = self._scaled(node, sign)
        if not positive or [power for power, _ in factors] != [1]:
            return 0
        node = factors[0][1]
        if node.kind == "dist" or (node.kind == "abs" and self._is_difference(node.parts[0])):
            return 2
        if node.kind == "+":
            return 1 if min(map(self._highest_power, node.parts)) >= 1 else 0
        if node.kind == "sqrt":
            return 2 * self._highest_power(node.parts[0])
        if (power := self._exponent(node)) is None or power <= 0:
            return 0
        return 1 if power == 2 and self._is_difference(node.parts[0]) else self._highest_power(node.parts[0]) / power

    def _is_shifted_gap(self, node: Node) -> bool:
        """c + ψ with c > 0, or a positive power of it. Its reciprocal is a mixture of kernels exp(−tψ)."""
        if node.kind == "sqrt" or (self._exponent(node) or 0) > 0:
            return self._is_shifted_gap(node.parts[0])
        terms = [(sign, term, constant(term, self.sigma)) for sign, term in _terms(node, 1)]
        each = (
            self._highest_power(term, sign) >= 1 if value is None else sign * value > 0 for sign, term, value in terms
        )
        return any(value is not None for _, _, value in terms) and all(each)

    def _is_difference(self, node: Node) -> bool:
        """A multiple of g(x) − g(z)."""
        match self._scaled(node, 1)[1]:
            case [(1, Node("-", (left, right)))]:
                return len(left.sides) == 1 and left.mirrored() == right
        return False

    def _exponent(self, node: Node) -> float | None:
        power = constant(node.parts[1], self.sigma) if node.kind == "^" else None
        return power if power is not None and abs(power) <= MAX_POWER else None

    def _scaled(self, node: Node, sign: int) -> tuple[bool, list[Signed]]:
        """sign·node as a constant times factors that depend on the points: whether it is positive, and those."""
        varying = []
        for power, factor in _factors(node, 1):
            if (value := constant(factor, self.sigma)) is not None:
                sign *= (value > 0) - (value < 0)
            else:
                varying.append((power, factor))
        return sign > 0, varying


def _terms(node: Node, sign: int) -> Iterator[Signed]:
    if node.kind in ("+", "-"):
        yield from _terms(node.parts[0], sign)
        yield from _terms(node.parts[1], sign if node.kind == "+" else -sign)
    elif node.kind == NEGATIVE:
        yield from _terms(node.parts[0], -sign)
    else:
        yield sign, node


def _factors(node: Node, power: int) -> Iterator[Signed]:
    if node.kind in ("*", "/"):
        yield from _factors(node.parts[0], power)
        yield from _factors(node.parts[1], power if node.kind == "*" else -power)
    elif node.kind == NEGATIVE:
        yield from ((1, Node(NUMBER, number=-1.0)), *_factors(node.parts[0], power))
    else:
        yield power, node
