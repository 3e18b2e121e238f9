"""The dialogs in which a figure or an animation is chosen, and given its page."""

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
    QFileDialog,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QWidget,
)

from svmviz.figures.pages.animations import Frames
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.figures.pages.plot_grid import PlotGrid
from svmviz.io.writing.atomic import check_empty
from svmviz.io.writing.figures import ANIMATION_PAGE, FIGURE_PAGE, FORMATS, GIF, MM_PER_INCH, Page
from svmviz.learning.parameters import Parameter
from svmviz.scene.scene import InputError
from svmviz.scene.sweep import FRAMES, USUAL_FRAMES, values_between
from svmviz.ui.export.page_form import NumberBox, PageForm, in_a_row, remember_page, remembered_page
from svmviz.ui.settings.parameter_control import typed_number
from svmviz.ui.state.worker import Worker
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.stock import Chooser, button, describe, in_reading_order, label

PREVIEW_SIZE = 520, 390
PREVIEW_FINENESS = 2  # drawn this much larger and then reduced, so that thin lines keep an even weight
FORM_WIDTH = 300
KINDS = {True: "GIF", False: "Numbered PNG frames"}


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
