"""The flags that describe a figure's page."""

import argparse
import re
from dataclasses import replace

from svmviz.cli.arguments import Parser
from svmviz.io.writing.figures import PARTS, Page, page_like
from svmviz.scene.scene import InputError


def add_page_arguments(parser: Parser) -> None:
    page = parser.add_argument_group("page")
    page.add_argument("--size", metavar="WxH", help="in millimetres, such as 85x70")
    page.add_argument("--dpi", type=int, metavar="N", help="the resolution of pixels and shading, such as 600")
    page.add_argument("--type-size", type=float, metavar="PT", help="of the numbers, legend and caption, in points")
    page.add_argument("--title", metavar="TEXT", help="a title of your own")
    page.add_argument("--plain", action="store_true", help="no caption, and no title but one that --title gives")
    meaning = f"leave out any of {','.join(PARTS)}"
    page.add_argument("--without", action="append", default=[], metavar="PART,…", help=meaning)


def page_from(options: argparse.Namespace, usual: Page) -> Page:
    size = None if options.size is None else _size(options.size)
    page = page_like(usual, size, options.dpi, options.type_size, options.title, options.plain, "--")
    omitted = {part.strip() for parts in options.without for part in parts.split(",")}
    if unknown := sorted(omitted - PARTS.keys()):
        raise InputError(f"--without takes any of {', '.join(PARTS)}, not {unknown[0]!r}")
    if page.title and "title" in omitted:
        raise InputError("give --title or --without title, not both")
    return replace(page, omitted=page.omitted | omitted)


def _size(text: str) -> tuple[float, float]:
    if not (sides := re.fullmatch(r"(\d+(?:\.\d+)?)[xX×](\d+(?:\.\d+)?)(?:mm)?", text.strip())):
        raise InputError(f"--size must be a width and a height in millimetres, such as 85x70, not {text!r}")
    return float(sides[1]), float(sides[2])
