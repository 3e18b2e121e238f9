"""Makes Qt's SVG fit for other programs and other machines."""

import html
import re

from PySide6.QtGui import QFont, QFontInfo

# XML has no way to write these, and Qt lets them through.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# Never matches in a label, where Qt escapes quotation marks.
_FAMILY = re.compile(r'font-family="[^"]*"')
# Qt opens a group at every change of pen, though most have nothing in them.
_EMPTY_GROUP = re.compile(r"<g [^<>]*>\s*</g>\s*")


def portable(svg: bytes) -> bytes:
    # Qt writes the name that it asked for, such as "Sans Serif", which may be no font at all.
    families = f"font-family=\"'{html.escape(QFontInfo(QFont()).family())}', sans-serif\""
    text = _FAMILY.sub(families, svg.decode(errors="replace"))
    return _EMPTY_GROUP.sub("", _FORBIDDEN.sub("\N{REPLACEMENT CHARACTER}", text)).encode()
