"""Long lists in the Python scripts that are written for the user."""

import textwrap


def list_literal(items: list[str]) -> str:
    """Lines break only between items, however long one is."""
    text = " ".join(item.replace(" ", "\0") + "," for item in items)
    lines = textwrap.wrap(text, 96, break_long_words=False, break_on_hyphens=False)
    return "[\n" + "".join(f"    {line}\n" for line in lines).replace("\0", " ") + "]"


def array_literal(items: list[str]) -> str:
    return f"np.array({list_literal(items)})"
