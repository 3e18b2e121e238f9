"""Fills names such as {width} in a lesson's text from the live fit. Any other braces are just text."""

import re

from svmviz.report.quantities import MISSING, QUANTITIES
from svmviz.scene.result import Result

_PATTERN = re.compile(r"\{(" + "|".join(QUANTITIES) + r")\}")


def filled(text: str, result: Result | None, blank: str = MISSING) -> str:
    """Without a result, every placeholder becomes `blank`."""
    return _PATTERN.sub(lambda match: QUANTITIES[match[1]].text(result) if result else blank, text)
