"""Where the manual's files are, and which of them a link means."""

import re
from pathlib import Path

from PySide6.QtCore import QUrl

_PACKAGE = Path(__file__).resolve().parents[2]
# A wheel has docs/ inside the package. A checkout, and so an editable install, has it beside the package.
FOLDER = _PACKAGE / "docs" if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent / "docs"
FIRST_PAGES = ("guide.md", "glossary.md")


def page_text(page: str) -> str:
    try:
        return (FOLDER / page).read_text("utf-8")
    except OSError:
        return f"# Missing page\n\nThis installation lacks `{page}`. Install svmviz again to get it back."


def titles() -> dict[str, str]:
    """Each page's first heading, by the name of its file."""
    pages = (*FIRST_PAGES, *sorted(path.name for path in FOLDER.glob("*.md")))
    return {page: page_text(page).partition("\n")[0].removeprefix("# ") for page in pages}


def installed(address: str, suffix: str) -> Path | None:
    """The manual's own file of this kind at an address, and nothing from anywhere else."""
    url = QUrl(address)
    if url.scheme() or url.host():
        return None
    path = (FOLDER / url.path()).resolve()
    return path if path.is_relative_to(FOLDER.resolve()) and path.suffix == suffix and path.is_file() else None


def anchor(heading: str) -> str:
    """As GitHub spells it, so that one link serves both."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")
