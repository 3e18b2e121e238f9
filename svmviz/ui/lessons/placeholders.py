"""Fills names such as {width} in a lesson's text from the live fit. Any other braces are just text."""

import re

from svmviz.report.quantities import MISSING, QUANTITIES
from svmviz.scene.result import Result

_PATTERN = re.compile(r"\{(" + "|".join(QUANTITIES) + r")\}")


def filled(text: str, result: Result | None, blank: str = MISSING, quickly: bool = False) -> str:
    """Without a result, every placeholder becomes `blank`. So do the slow ones, if it must be done `quickly`."""

    def value(match: re.Match[str]) -> str:
        quantity = QUANTITIES[match[1]]
        return quantity.text(result) if result and not (quickly and quantity.slow) else blank

    return _PATTERN.sub(value, text)


def is_slow(text: str) -> bool:
    return any(QUANTITIES[name].slow for name in _PATTERN.findall(text))
