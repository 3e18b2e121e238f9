"""How numbers and settings are written."""

import math
import re
from collections.abc import Iterable, Sequence

from svmviz.learning.parameters import Configurable, Parameter
from svmviz.learning.plurals import counted as counted

# A longer w would push the end of its line off the screen. The Weights panel has it.
LONGEST_W = 4
NO_BREAK = "\N{NO-BREAK SPACE}"


def number(value: float | None, digits: int = 4) -> str:
    """`digits` significant figures, but never an exponent where the plain number is as short."""
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    text = f"{value + 0.0:.{digits}g}"
    if "e+" in text and abs(value) < 10 ** (digits + 2):
        text = f"{value:.0f}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def percent(share: float | None) -> str:
    if share is None:
        return "–"
    # One mistake among thousands must not round to a perfect score.
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def duration(seconds: float) -> str:
    return f"{max(seconds * 1000, 1):.0f} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def vector(values: Iterable[float], digits: int = 4) -> str:
    return f"({', '.join(number(value, digits) for value in values)})"


def class_name(name: str) -> str:
    """Files write the class −1 with a hyphen."""
    return "−1" if name == "-1" else name


def unbroken(text: str) -> str:
    """So that a line is wrapped neither at a sign of comparison nor inside brackets."""
    depth, letters = 0, []
    for letter in re.sub(" ([=≤≥<>]) ", f"{NO_BREAK}\\1{NO_BREAK}", text):
        depth += (letter == "(") - (letter == ")")
        letters.append(NO_BREAK if letter == " " and depth > 0 else letter)
    return "".join(letters)


def setting_name(parameter: Parameter) -> str:
    """Within a sentence."""
    return parameter.label.lower() if len(parameter.label) > 1 else parameter.label


def settings_text(value: Configurable, without: Sequence[str] = ()) -> str:
    """Such as "Gaussian, σ = 0.5"."""
    parts = [value.title, *(f"{name} = {text}" for name, text in value.particulars().items() if name not in without)]
    for name, parameter in value.parameters().items():
        setting = getattr(value, name)
        if name in without or (parameter.quiet and setting == getattr(type(value), name)):
            continue
        if parameter.switch:
            parts += [parameter.label.lower()] * setting
            continue
        parts.append(parameter.infinite if setting == math.inf else f"{setting_name(parameter)} = {number(setting, 6)}")
    return ", ".join(parts)


def spread(values: Sequence[float], digits: int = 3) -> str:
    """Such as "4 to 9"."""
    return " to ".join(dict.fromkeys(number(value, digits) for value in (min(values), max(values)))) if values else "–"
