"""The dialogs in which a figure or an animation is chosen, given its page, and previewed."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from svmviz.figures.pages.animations import Frames
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.plot_grid import PlotGrid
from svmviz.io.writing.atomic import check_empty
from svmviz.io.writing.figures import (
    ANIMATION_PAGE,
    DPI,
    FIGURE_PAGE,
    FORMATS,
    GIF,
    LAYERS,
    MM_PER_INCH,
    PAGES,
    PARTS,
    SIDE,
    TYPE_SIZE,
    Page,
)
from svmviz.learning.parameters import Parameter
from svmviz.scene.scene import InputError
from svmviz.scene.sweep import FRAMES, USUAL_FRAMES, values_between
from svmviz.ui.settings.parameter_control import typed_number
from svmviz.ui.state.preferences import preferences
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.stock import Chooser, button, check_box, describe, in_reading_order, label

CUSTOM = "Custom"
NUMBERS = {"width": SIDE, "height": SIDE, "type_size": TYPE_SIZE, "dpi": DPI}
PREVIEW_SIZE = 520, 390
PREVIEW_FINENESS = 2  # drawn this much larger and then reduced, so that thin lines keep an even weight
FORM_WIDTH = 300
KINDS = {True: "GIF", False: "Numbered PNG frames"}


def remembered_page(key: str, default: Page) -> Page:
    try:
        kept = json.loads(str(preferences().value(key)))
        width, height, type_size, dpi = (parameter.checked(name, kept[name]) for name, parameter in NUMBERS.items())
        return Page(width, height, type_size, int(dpi), "", frozenset(PARTS).intersection(kept["omitted"]))
    except (ValueError, TypeError, KeyError):
        return default


def remember_page(key: str, page: Page) -> None:
    """But for its title, which belongs to one figure."""
    kept = {name: getattr(page, name) for name in NUMBERS} | {"omitted": sorted(page.omitted)}
    preferences().setValue(key, json.dumps(kept))


class NumberBox(QDoubleSpinBox):
    def __init__(self, name: str, parameter: Parameter, unit: str, changed: Callable[[], None]) -> None:
        super().__init__(suffix=unit and f" {unit}", decimals=0 if parameter.whole else 1)
        self.setRange(*parameter.limits)
        self.setCorrectionMode(self.CorrectionMode.CorrectToNearestValue)
        describe(self, name, parameter.meaning)
        self.valueChanged.connect(lambda _: changed())

    def textFromValue(self, value: float) -> str:
        return super().textFromValue(value).removesuffix(self.locale().decimalPoint() + "0")

    def show_value(self, value: float) -> None:
        self.blockSignals(True)
        self.setValue(value)
        self.blockSignals(False)


def in_a_row(*widgets: QWidget) -> QWidget:
    """Labels keep their width, and the rest share what is left."""
    holder = QWidget()
    row = QHBoxLayout(holder)
    row.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        row.addWidget(widget, int(not widget.inherits("QLabel")))
    return holder


class PageForm:
    def __init__(self, form: QFormLayout, page: Page, changed: Callable[[], None]) -> None:
        self._changed = changed
        self._named = Chooser("Page", "A usual size, with type and resolution to suit", self._choose)
        self._numbers = {
            "width": NumberBox("Width", SIDE, "mm", self._follow),
            "height": NumberBox("Height", SIDE, "mm", self._follow),
            "type_size": NumberBox("Type size", TYPE_SIZE, "pt", self._follow),
            "dpi": NumberBox("Resolution", DPI, "dpi", self._follow),
        }
        self._title = QLineEdit(maxLength=200)
        describe(self._title, "Title text", "A title of your own")
        self._title.textEdited.connect(lambda _: self._follow())
        self._parts = {name: check_box(name.capitalize(), meaning, self._follow) for name, meaning in PARTS.items()}
        form.addRow("Page", self._named)
        form.addRow("Size", in_a_row(self._numbers["width"], label("×"), self._numbers["height"]))
        form.addRow("Type size", self._numbers["type_size"])
        form.addRow("Resolution", self._numbers["dpi"])
        form.addRow(self._parts["title"], self._title)
        ticks = QGridLayout()
        for position, name in enumerate(("caption", *reversed(LAYERS))):
            ticks.addWidget(self._parts[name], *divmod(position, 2))
        form.addRow("Include", ticks)
        for name, box in self._parts.items():
            box.setChecked(name not in page.omitted)
        self._show_numbers(page)
        self._show_name()

    @property
    def page(self) -> Page:
        width, height, type_size, dpi = (box.value() for box in self._numbers.values())
        omitted = frozenset(name for name, box in self._parts.items() if not box.isChecked())
        return Page(width, height, type_size, round(dpi), self._title.text().strip(), omitted)

    def suit(self, title: str, has_layers: bool) -> None:
        self._title.setPlaceholderText(title)
        for name in LAYERS:
            self._parts[name].setEnabled(has_layers)

    def _show_numbers(self, page: Page) -> None:
        for name, box in self._numbers.items():
            box.show_value(getattr(page, name))

    def _show_name(self) -> None:
        bare = replace(self.page, title="", omitted=frozenset())
        name = next((name for name, page in PAGES.items() if page == bare), CUSTOM)
        self._named.show_options({each: each for each in (*PAGES, name)}, name)
        self._title.setEnabled(self._parts["title"].isChecked())

    def _choose(self, name: str) -> None:
        self._show_numbers(PAGES[name])
        self._follow()

    def _follow(self) -> None:
        self._show_name()
        self._changed()


class Preview(QWidget):
    drawn = Signal(object)  # with the CaptionedFigure, or why there is none

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.setFixedSize(*PREVIEW_SIZE)
        self.image: QImage | None = None
        self.worker = Worker(self)
        self.worker.finished.connect(self._take)

    def request(self, make: Callable[[], CaptionedFigure], page: Page) -> None:
        dots = min((self.width() - 2) / page.width, (self.height() - 2) / page.height) * self.devicePixelRatioF()
        self.worker.submit(
            partial(_rendered, make, replace(page, dpi=max(int(dots * MM_PER_INCH), 1) * PREVIEW_FINENESS))
        )

    def refuse(self, reason: str) -> None:
        self.worker.cancel()
        self._take((reason, None))

    def _take(self, outcome: tuple[CaptionedFigure | str, QImage | None]) -> None:
        self.image = outcome[1]
        self.update()
        self.drawn.emit(outcome[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image is not None:
            paper = QRectF(QPointF(), QSizeF(self.image.size()) / self.devicePixelRatioF())
            paper.moveTo((self.width() - paper.width()) // 2, (self.height() - paper.height()) // 2)
            with QPainter(self) as painter:
                painter.drawImage(paper, self.image)
                painter.setPen(self.palette().mid().color())
                painter.drawRect(paper.adjusted(-1, -1, 0, 0))


def _rendered(make: Callable[[], CaptionedFigure], page: Page) -> tuple[CaptionedFigure | str, QImage | None]:
    try:
        captioned = make()
        image = captioned.image(page)
    except InputError as error:
        return str(error), None
    return captioned, image.scaled(image.size() / PREVIEW_FINENESS, mode=Qt.TransformationMode.SmoothTransformation)


class _PageDialog(QDialog):
    KEY: ClassVar[str]  # under which its page is remembered

    def __init__(self, parent: QWidget, title: str, names: list[str]) -> None:
        super().__init__(parent)
        self._window = parent
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.preview = Preview()
        self.preview.drawn.connect(self._take)
        self._subject = Chooser("Subject", "What to export", lambda _: self._choose())
        self._subject.show_options({name: name for name in names}, names[0])
        self._remark = label(style="muted", wrap=True)
        self._remark.setAccessibleName("Remark")
        self._buttons = QDialogButtonBox()
        cancel = button("Cancel", "Export nothing", self.reject)
        self._buttons.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self._actions: list[QPushButton] = []
        self._add_action("Save…", "Choose a name and a format", self._save).setDefault(True)
        self._controls = controls = QWidget()
        controls.setFixedWidth(FORM_WIDTH)
        self._form = QFormLayout(controls, fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.addRow("Export", self._subject)
        grid = QGridLayout(self)
        grid.setHorizontalSpacing(16)
        grid.setSizeConstraint(QGridLayout.SizeConstraint.SetFixedSize)
        grid.addWidget(self.preview, 0, 0)
        grid.addWidget(controls, 0, 1)
        grid.addWidget(self._remark, 1, 0)
        grid.addWidget(self._buttons, 1, 1)

    def _add_action(self, text: str, meaning: str, run: Callable[[], None]) -> QPushButton:
        self._actions.append(button(text, meaning, run))
        self._buttons.addButton(self._actions[-1], QDialogButtonBox.ButtonRole.AcceptRole)
        return self._actions[-1]

    def _add_page(self, default: Page) -> None:
        self._page = PageForm(self._form, remembered_page(self.KEY, default), self._refresh)
        for before, after in pairwise([*in_reading_order(self._controls), *self._buttons.buttons()]):
            self.setTabOrder(before, after)
        self._choose()

    def _choose(self) -> None:
        self._refresh()

    def _refresh(self) -> None:
        try:
            captioned = self._figure_maker()
        except InputError as error:
            self.preview.refuse(str(error))
        else:
            self._say("Drawing…", usable=True)
            self.preview.request(captioned, self._page.page)

    def _take(self, captioned: CaptionedFigure | str) -> None:
        if isinstance(captioned, str):
            initial = captioned[0].upper() if captioned[0].isascii() else captioned[0]  # σ must not become Σ
            self._say(f"{initial}{captioned[1:].removesuffix('.')}.", usable=False)
            return
        self._page.suit(captioned.title, isinstance(captioned.figure, PlotGrid))
        self._say("{:,} × {:,} pixels".format(*self._page.page.pixels), usable=True)

    def _say(self, text: str, usable: bool) -> None:
        self._remark.setText(text)
        self._remark.setObjectName("muted" if usable else "complaint")
        self._remark.style().polish(self._remark)
        for action in self._actions:
            action.setEnabled(usable)

    def _finish(self) -> Page:
        remember_page(self.KEY, self._page.page)
        self.accept()
        return self._page.page

    def done(self, result: int) -> None:
        self.preview.worker.retire(self._window)
        super().done(result)

    def _figure_maker(self) -> Callable[[], CaptionedFigure]:
        """For the preview's worker to call. Either may raise InputError."""
        raise NotImplementedError

    def _save(self) -> None:
        raise NotImplementedError


class FigureDialog(_PageDialog):
    KEY = "figure_page"
    saved = Signal(object, object, object)  # the CaptionedFigure, the Page and the Path
    copied = Signal(object, object)

    def __init__(self, parent: QWidget, figures: Mapping[str, CaptionedFigure | str]) -> None:
        """A text in place of a figure says why there is none."""
        super().__init__(parent, "Export a figure", list(figures))
        self._figures = figures
        self._add_action("Copy", "Put the figure on the clipboard", self._copy)
        self._add_page(FIGURE_PAGE)

    def _figure_maker(self) -> Callable[[], CaptionedFigure]:
        if isinstance(captioned := self._figures[self._subject.key], str):
            raise InputError(captioned)
        return lambda: captioned

    def _save(self) -> None:
        if path := dialogs.ask_save_path(self, "Export", f"{self._subject.key.lower()}.png", FORMATS):
            self.saved.emit(self._figures[self._subject.key], self._finish(), path)

    def _copy(self) -> None:
        self.copied.emit(self._figures[self._subject.key], self._finish())


@dataclass(frozen=True)
class Animation:
    """An animation on offer. `frames` takes the values of its `setting`, or if it has none, their number."""

    frames: Callable[..., Frames]
    setting: Parameter | None = None
    usual: tuple[float, float] = (0, 0)


class AnimationDialog(_PageDialog):
    KEY = "animation_page"
    saved = Signal(object, object, object, bool)  # what makes the Frames, the Page, the Path, and whether as a GIF

    def __init__(self, parent: QWidget, offered: Mapping[str, Animation]) -> None:
        super().__init__(parent, "Export an animation", list(offered))
        self._animations = offered
        self._ends = QLineEdit(), QLineEdit()
        for end, name, meaning in zip(self._ends, ("From", "To"), ("first", "last"), strict=True):
            describe(end, name, f"The value in the {meaning} frame")
            end.textEdited.connect(lambda _: self._plan_again())
        self._range = in_a_row(self._ends[0], label("to"), self._ends[1])
        self._count = NumberBox("Frames", FRAMES, "", self._plan_again)
        self._count.show_value(USUAL_FRAMES)
        self._kind = Chooser("Format", "One file that plays, or a folder of pictures", lambda _: self._refresh())
        self._kind.show_options(KINDS, True)
        self._form.addRow("From", self._range)
        self._form.addRow("Frames", self._count)
        self._form.addRow("Format", self._kind)
        self._plan: tuple[Callable[[], Frames], Callable[[], CaptionedFigure], int] | None = None
        self._add_page(ANIMATION_PAGE)

    def _choose(self) -> None:
        animation = self._animations[self._subject.key]
        self._range.setEnabled(animation.setting is not None)
        for end, value in zip(self._ends, animation.usual, strict=True):
            end.setText(f"{value:g}" if animation.setting else "")
        self._plan_again()

    def _plan_again(self) -> None:
        self._plan = None
        self._refresh()

    def _planned(self) -> tuple[Callable[[], Frames], Callable[[], CaptionedFigure], int]:
        """What makes the frames, what makes the middle one, and the most there are. Another page refits nothing."""
        if self._plan is None:
            animation, count = self._animations[self._subject.key], round(self._count.value())
            frames = cache(partial(animation.frames, count))
            if animation.setting:
                start, end = (typed_number(each.text()) for each in self._ends)
                values = values_between(animation.setting, animation.setting.label, start, end, count)
                frames, count = cache(partial(animation.frames, values)), len(values)
            self._plan = frames, cache(lambda: frames()[len(frames()) // 2]()), count
        return self._plan

    def _figure_maker(self) -> Callable[[], CaptionedFigure]:
        _, middle, count = self._planned()
        self._page.page.check_pixels(count if self._kind.key else 1)
        return middle

    def _save(self) -> None:
        if self._kind.key:
            path = dialogs.ask_save_path(self, "Export", "animation.gif", GIF)
        elif name := QFileDialog.getExistingDirectory(self, "An empty folder for the frames"):
            try:
                check_empty(path := Path(name))
            except InputError as error:
                dialogs.ask(self, f"{error}.", dialogs.Answer.Ok)
                return
        else:
            return
        if path:
            self.saved.emit(self._planned()[0], self._finish(), path, self._kind.key)
