"""The controls of a page, and the page that was last used."""

import json
from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QGridLayout, QHBoxLayout, QLineEdit, QWidget

from svmviz.io.writing.figures import DPI, LAYERS, PAGES, PARTS, SIDE, TYPE_SIZE, Page
from svmviz.learning.parameters import Parameter
from svmviz.ui.state.preferences import preferences
from svmviz.ui.widgets.stock import Chooser, check_box, describe, label

CUSTOM = "Custom"
NUMBERS = {"width": SIDE, "height": SIDE, "type_size": TYPE_SIZE, "dpi": DPI}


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
