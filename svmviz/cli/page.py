"""The flags that describe a figure's page."""

import argparse
import re

from svmviz.cli.arguments import Parser
from svmviz.scene.scene import InputError
from svmviz.scene.writing.figures import DPI, PARTS, SIDE, TYPE_SIZE, Page, type_size_for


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
    try:
        width, height = (usual.width, usual.height) if options.size is None else _size(options.size)
        dpi = DPI.checked("--dpi", usual.dpi if options.dpi is None else options.dpi)
        wanted = type_size_for(width, height) if options.type_size is None else options.type_size
        type_size = TYPE_SIZE.checked("--type-size", wanted)
    except ValueError as error:
        raise InputError(str(error)) from error
    omitted = {part.strip() for parts in options.without for part in parts.split(",")}
    if unknown := sorted(omitted - PARTS.keys()):
        raise InputError(f"--without takes any of {', '.join(PARTS)}, not {unknown[0]!r}")
    title = (options.title or "").strip()
    if title and "title" in omitted:
        raise InputError("give --title or --without title, not both")
    if options.plain:
        omitted.add("caption")
    if not title and (options.plain or options.title is not None):
        omitted.add("title")
    return Page(width, height, type_size, int(dpi), title, frozenset(omitted))


def _size(text: str) -> tuple[float, float]:
    if not (sides := re.fullmatch(r"(\d+(?:\.\d+)?)[xX×](\d+(?:\.\d+)?)(?:mm)?", text.strip())):
        raise ValueError(f"--size must be a width and a height in millimetres, such as 85x70, not {text!r}")
    width, height = (SIDE.checked("each side of --size, in millimetres,", float(side)) for side in sides.groups())
    return width, height
