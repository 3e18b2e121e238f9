"""The order of grades, where their names tell it."""

import re
from collections.abc import Sequence

# Each from low to high. A | parts words of one rank.
_SCALES = (
    "none|no|zero, very low|lowest, low|lo, medium|med|mid|middle|moderate|normal|average, high|hi, very high|highest",
    "very small|tiny|xs, small|s, medium|med|m, large|big|l, very large|huge|xl, xxl",
    "terrible|awful|very bad|very poor|worst, bad|poor, fair|ok|okay|average|medium|neutral, good, very good, "
    "great|excellent|best, perfect|outstanding",
    "unacc, acc, good, vgood",
    "none|absent|normal, minimal, mild|minor|slight, moderate, severe|major|serious, critical|extreme|fatal",
    "strongly disagree, disagree, neutral|undecided|neither agree nor disagree, agree, strongly agree",
    "very dissatisfied, dissatisfied, neutral, satisfied, very satisfied",
    "never, rarely|seldom, sometimes|occasionally, often|frequently|usually, always",
    "very negative, negative|neg, neutral, positive|pos, very positive",
    "no|false, maybe, yes|true",
    "beginner|novice, intermediate, advanced, expert",
    "easy, medium|moderate, hard|difficult",
    "cold, cool, mild, warm, hot",
    "slow, medium, fast",
    "short, medium, long|tall",
    "weak, medium|moderate, strong",
    "bronze, silver, gold, platinum",
    "fail, pass, merit, distinction",
    "irrelevant|not relevant, partly relevant|somewhat relevant, relevant, highly relevant",
)
_RANKS = [{word: at for at, words in enumerate(scale.split(", ")) for word in words.split("|")} for scale in _SCALES]
_NUMBER = re.compile(r"(?:(?<![\w.])-)?\d+(?:[.,]\d+)?(?:[eE][+-]?\d+)?")


def known_order(names: Sequence[str]) -> tuple[str, ...] | None:
    """From the lowest: by well-known words, or by a number in each name, as in 3 stars or 10-19."""
    words = [" ".join(re.split(r"[\s_-]+", name.lower())) for name in names]
    places: list[list[float]] = [[ranks[word] for word in words] for ranks in _RANKS if ranks.keys() >= set(words)]
    if all(numbers := [_NUMBER.search(name) for name in names]):
        places.append([_place(name, found[0]) for name, found in zip(names, numbers, strict=True) if found])
    distinct = next((each for each in places if len(set(each)) == len(names)), None)
    return None if distinct is None else tuple(name for _, name in sorted(zip(distinct, names, strict=True)))


def _place(name: str, number: str) -> float:
    """<10 comes just before 10-19, and >30 after 30."""
    value = float(number.replace(",", "."))
    side = -1 if re.match(r"(?i)[<≤]|under|below", name) else 1 if re.match(r"(?i)>|over|above", name) else 0
    return value + side * 1e-9 * max(abs(value), 1)
