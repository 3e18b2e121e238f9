"""Reads back what a figure paints, as marks with places and colours. It goes by way of SVG, as an export does."""

import base64
import re
from dataclasses import dataclass
from functools import lru_cache
from unittest import mock
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QBuffer, QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QPainter
from PySide6.QtSvg import QSvgGenerator

from svmviz.figures.charts import images
from svmviz.figures.charts.style import Style
from svmviz.learning.machines.svm import SVM
from svmviz.ui.state.preferences import preferences
from tests.ui.driver import scene_of

STYLE = Style()
MINUS, PLUS = STYLE.sides
PAGE = QRectF(30, 20, 640, 480)  # off the origin, which shows up a figure that ignores its rect's corner

FOUR_POINTS = np.array([(1, 1), (0, 0.8), (1, 0.2), (0, 0.2)])  # the preset: two of +1, then two of −1
XOR = np.array([(1, -1), (-1, 1), (1, 1), (-1, -1)])
# Three of +1, then two of −1. At C = 0.2, f = x₁/2: the second is bound and misclassified, and the third unused.
SOFT = np.array([(2, 1), (-1, 1), (4, 2), (-2, 0), (-2, 2.5)])
SOFT_ALPHA = np.array([0.075, 0.2, 0, 0.165, 0.11])


def soft_scene():
    return scene_of(SOFT[:3], SOFT[3:], machine=SVM(0.2))


@dataclass(eq=False)
class Mark:
    kind: str  # text, image, line, box, circle, triangle, cross or shape: by its geometry, whatever call drew it
    points: np.ndarray  # in pixels; for a text or an image, two opposite corners
    fill: str | None = None
    stroke: str | None = None
    opacity: float = 1.0
    weight: float = 0.0
    dashed: bool = False
    text: str = ""
    image: QImage | None = None

    def __post_init__(self):
        (self.left, self.top), (self.right, self.bottom) = self.points.min(axis=0), self.points.max(axis=0)
        self.width, self.height = self.right - self.left, self.bottom - self.top
        middle = (self.left + self.right) / 2, (self.top + self.bottom) / 2
        self.x, self.y = self.centre = self.points[:3].mean(axis=0) if self.kind == "triangle" else np.array(middle)

    def colour_at(self, pixel):
        """An image's red, green and blue at a place on the page."""
        column = (pixel[0] - self.left) / self.width * self.image.width()
        row = (pixel[1] - self.top) / self.height * self.image.height()
        return np.array(self.image.pixelColor(int(column), int(row)).getRgb()[:3])


class Drawing:
    """The marks, in the order in which they were painted."""

    def __init__(self, marks):
        self.marks = marks

    def all(self, kind=None, **wanted):
        wanted |= {"kind": kind} if kind else {}
        return [mark for mark in self.marks if all(getattr(mark, key) == value for key, value in wanted.items())]

    def one(self, kind=None, **wanted):
        found = self.all(kind, **wanted)
        assert len(found) == 1, f"{len(found)} marks match {kind} {wanted}; the texts are {self.texts}"
        return found[0]

    def within(self, box):
        return Drawing([m for m in self.marks if box.left - 1 <= m.x <= box.right + 1 and _level(m, box)])

    @property
    def texts(self):
        return [mark.text for mark in self.all("text")]

    @property
    def rows(self):
        """The texts as they are read: top to bottom, and left to right."""
        rows = []
        for mark in sorted(self.all("text"), key=lambda mark: mark.y):
            if not rows or mark.y - rows[-1][0].y > 3:
                rows.append([])
            rows[-1].append(mark)
        return [[mark.text for mark in sorted(row, key=lambda mark: mark.x)] for row in rows]

    @property
    def prose(self):
        """All the text, however it was wrapped."""
        return " ".join(" ".join(text for row in self.rows for text in row).split())

    def key(self, name):
        """The legend's sample for a name: the nearest mark on its left."""
        label = min(self.all(text=name), key=lambda mark: mark.y)  # "−1" can also be a tick, lower down
        before = [m for m in self.marks if m.kind != "text" and abs(m.y - label.y) < 3 and m.x < label.left]
        return max(before, key=lambda mark: mark.x)


def _level(mark, box):
    return box.top - 1 <= mark.y <= box.bottom + 1


def value_of(text):
    """The number that a label shows, or None."""
    try:
        return float(text.replace("−", "-").replace(",", "").strip("≥%"))
    except ValueError:
        return None


class Axes:
    """Turns data into pixels as a reader would: by the numbers written at the ticks."""

    def __init__(self, drawing, across=np.asarray, up=np.asarray):
        """`across` and `up` are the axes' scales, such as np.log10. The labels must be evenly spread on them."""
        self.box = box = max(drawing.all("box", fill=None), key=lambda mark: mark.width * mark.height)
        self.inside, self._scales = drawing.within(box), (across, up)
        texts, ticks = drawing.all("text"), [m for m in drawing.all("line") if m.width + m.height < 8]
        below = [m for m in texts if m.top > box.bottom - 2 and m.right > box.left]
        beside = [m for m in texts if m.right < box.left and _level(m, box)]
        self.names = max(below, key=lambda mark: mark.y).text, min(beside, key=lambda mark: mark.x).text
        sides = (below, [m.x for m in ticks if m.y > box.bottom]), (beside, [m.y for m in ticks if m.x < box.left])
        self._fits = []
        for axis, (labels, places) in enumerate(sides):
            labels = [mark for mark in labels if value_of(mark.text) is not None]
            assert len(labels) > 1, f"too few tick labels in {drawing.texts}"
            values = self._scales[axis]([value_of(mark.text) for mark in labels])
            pixels = [mark.centre[axis] for mark in labels]
            self._fits.append(np.polynomial.Polynomial.fit(values, pixels, 1).convert())
            assert np.abs(self._fits[axis](values) - pixels).max() < 1, "the labels are not on this scale"
            assert np.abs(np.subtract.outer(pixels, places)).min(axis=1).max() < 1, "a label has no tick"
        assert self._fits[0].coef[1] > 0 > self._fits[1].coef[1], "an axis runs backwards"

    def pixels(self, places):
        columns = zip(self._fits, self._scales, np.reshape(places, (-1, 2)).T, strict=True)
        return np.column_stack([fit(scale(values)) for fit, scale, values in columns])

    def read(self, pixels):
        """The columns across and up, on the axes' scales: a logarithmic axis gives powers of ten."""
        columns = zip(self._fits, np.reshape(pixels, (-1, 2)).T, strict=True)
        return [(values - fit.coef[0]) / fit.coef[1] for fit, values in columns]


def assert_at(marks, pixels, reach=1.0):
    """The marks are at these pixels, one each, in any order."""
    pixels, centres = np.reshape(pixels, (-1, 2)), np.reshape([mark.centre for mark in marks], (-1, 2))
    message = f"marks at {centres.round(1).tolist()}, not {pixels.round(1).tolist()}"
    assert len(centres) == len(pixels), message
    near = np.linalg.norm(centres[:, None] - pixels, axis=2) <= reach
    assert near.any(axis=0).all(), message
    assert near.any(axis=1).all(), message


def show(app, scene, name):
    """Open the window with this panel alone, so that no other spends time computing. Gives the panel's view."""
    names = [name] if name else []
    app.close()  # a window that closes remembers its own panels
    preferences().setValue("panels", names)
    with app.hurried():
        app.open(scene).window.workspace.show_panels(names)
    app.settle()
    return app.panels[name].view if name else app.canvas


def record(view, rect=PAGE):
    """What the figure in a view paints."""
    buffer, page = QBuffer(), QSvgGenerator()
    page.setOutputDevice(buffer)
    page.setResolution(96)
    # At the size of an export, an image has the same colours, and takes longer to write than all the rest.
    with mock.patch.object(images, "EXPORTED_SIDE", 128), QPainter(page) as painter:
        view.figure.paint(painter, QRectF(rect), view.figure_style)
    return Drawing(list(_marks(ElementTree.fromstring(buffer.data().data()), {})))


def read_svg(content):
    """An exported figure. At 9 pt and 96 dpi, its units are the screen's."""
    return Drawing(list(_marks(ElementTree.fromstring(content), {})))


@lru_cache(maxsize=64)  # most marks have the same transform
def _numbers(text):
    return np.array(re.findall(r"-?[\d.]+(?:e[-+]?\d+)?", text), dtype=float)


def _marks(element, inherited):
    style, tag = inherited | element.attrib, element.tag.rpartition("}")[2]
    if tag in ("svg", "g"):
        _join_runs(element, style)
        for child in element:
            yield from _marks(child, style)
    if tag not in ("text", "rect", "image", "circle", "ellipse", "polyline", "polygon", "path"):
        return
    matrix = _numbers(style.get("transform", "1 0 0 1 0 0")).reshape(3, 2)
    fill, stroke = (None if style[part] == "none" else style[part] for part in ("fill", "stroke"))
    opacity = float(style.get("opacity", 1)) * float(style.get("fill-opacity" if fill else "stroke-opacity", 1))
    fields = {"fill": fill, "stroke": stroke, "opacity": opacity}
    if tag == "text":
        kind, points = "text", _text_corners(element.text or "", style)
        fields["text"] = (element.text or "").strip().replace("\N{NO-BREAK SPACE}", " ")
    elif tag in ("rect", "image"):
        x, y, width, height = (float(style[name]) for name in ("x", "y", "width", "height"))
        kind, points = "box", [(x, y), (x + width, y + height)]
        if tag == "image":
            data = style["{http://www.w3.org/1999/xlink}href"].partition(",")[2]
            kind, fields = "image", {"image": QImage.fromData(base64.b64decode(data))}
    elif tag in ("circle", "ellipse"):
        centre = np.array([float(style["cx"]), float(style["cy"])])
        radii = np.array([float(style.get(name) or style["r"]) for name in ("rx", "ry")])
        kind, points = "circle", [centre - radii, centre + radii]
    elif tag == "polyline":
        kind, points, fields["fill"] = "line", _numbers(style["points"]), None
    elif tag == "polygon":
        points = _numbers(style["points"]).reshape(-1, 2)
        kind = "triangle" if len(points) == 3 else "shape"  # as with Qt 6.8, which writes a polygon as a path
    else:
        points = _numbers(style["d"])
        kind = _kind(re.sub("[^MLC]", "", style["d"]), points.reshape(-1, 2))
    if len(points) and fields.get("text") != "":
        weight, dashed = float(style.get("stroke-width", 0)), style.get("stroke-dasharray", "none") != "none"
        yield Mark(kind, np.reshape(points, (-1, 2)) @ matrix[:2] + matrix[2], weight=weight, dashed=dashed, **fields)


def _join_runs(group, style):
    """Qt writes a line in pieces where the script changes, as from Latin to Greek."""
    before = None
    for run in list(group):
        if not run.tag.endswith("}text"):
            before = None
        elif before is not None and run.get("y") == before.get("y") and _abuts(before, run, style):
            before.text += run.text
            group.remove(run)
        else:
            before = run


def _abuts(before, run, style):
    return abs(_text_corners(before.text, style | before.attrib)[1][0] - float(run.get("x"))) < 1.5


def _text_corners(text, style):
    font = QFont()
    font.setPixelSize(round(float(style["font-size"])))
    font.setBold(int(style["font-weight"]) > 500)
    metrics, x, y = QFontMetricsF(font), float(style["x"]), float(style["y"])
    return [(x, y - metrics.ascent()), (x + metrics.horizontalAdvance(text), y + metrics.descent())]


def _kind(steps, points):
    if steps == "MLLLL" and (np.abs(np.diff(points, axis=0)).min(axis=1) < 0.01).all():
        return "box"
    return {"MCCCC": "circle", "MLLL": "triangle", "MLML": "cross", "ML" * 4: "cross"}.get(steps, "shape")
