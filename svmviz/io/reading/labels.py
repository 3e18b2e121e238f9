"""Class names: which are the same, their order, and which is +1."""

import re
import unicodedata
from collections import Counter

# In order of how surely a column of that name holds the classes.
LABEL_NAMES = (
    "label",
    "labels",
    "class",
    "classes",
    "target",
    "species",
    "variety",
    "outcome",
    "diagnosis",
    "category",
)
MAX_TABLE_CLASSES = 1000

_POSITIVE_WORDS = {"+", "pos", "positive", "yes", "true"}
_WHOLE = re.compile(r"\+?(-?(?:0|[1-9]\d{0,30}))(?:[.,]0*)?")
_NUMBER = re.compile(r"[+-]?\d+(?:[.,]\d*)?(?:[eE][+-]?\d{1,2})?")
# What a spreadsheet would run as a formula. An export puts an apostrophe before it.
FORMULA = re.compile(r"[=@\t\r]|[+-](?!\d+(\.\d+)?$).")


def class_name(cell: str) -> str:
    """1, +1, 1.0 and 1e0 are one class. 05 stays as it is: it may be a typo, which should be seen."""
    cell = unicodedata.normalize("NFC", cell)  # an é is one letter, however it was typed
    if cell[:1] == "'" and FORMULA.match(cell[1:]):
        return cell[1:]
    plain = cell.replace("−", "-")
    if "e" in plain.lower() and _NUMBER.fullmatch(plain) and re.search("[.,]", plain):
        plain = f"{float(plain.replace(',', '.')):.15g}"
    whole = _WHOLE.fullmatch(plain)
    return str(int(whole[1])) if whole else plain if _NUMBER.fullmatch(plain) else cell


def ordered(names: set[str]) -> list[str]:
    """Numbers by value, words by alphabet, and a word such as "yes" last."""
    if all(_NUMBER.fullmatch(name) for name in names):
        return sorted(names, key=lambda name: (float(name.replace(",", ".")), name))
    return sorted(
        names, key=lambda name: (name.lower() in _POSITIVE_WORDS, _padded(name) if len(names) > 2 else "", name)
    )


def _padded(name: str) -> str:
    """So that kind 2 comes before kind 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)


def default_positive(classes: list[str], counts: Counter[str]) -> str:
    """The last class. Among three or more, a class of one point is more likely a typo."""
    real = [name for name in classes if counts[name] > 1]
    return (real if len(classes) > 2 and real else classes)[-1]
