"""The table of points under the bars of α, and the controls that filter it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QWidget

from svmviz.figures.panels.alpha import COLUMN_NAMES, AlphaPanel
from svmviz.report.worked.uniqueness import tie_line
from svmviz.ui.panels.frame import UNLIMITED
from svmviz.ui.panels.point_columns import in_detail
from svmviz.ui.panels.point_table import PointTable
from svmviz.ui.panels.widget import PanelWidget
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.stock import describe, label

MOST_UNFILTERED = 20


class AlphaWidget(PanelWidget[AlphaPanel]):
    def __init__(self, state: WindowState, kind: type[AlphaPanel]) -> None:
        super().__init__(state, kind)
        self.tie = label(style="muted", wrap=True)
        self.tie.setContentsMargins(8, 0, 6, 2)
        self.tie.setToolTip("Only f is settled. For the SVM, the Worked solution layout says why.")
        self.tie.hide()
        self.search, self.count, self.filters = QLineEdit(), label(style="muted"), QWidget()
        describe(self.search, "Find a row", "Type a part of a row's name, or its number")
        row = QHBoxLayout(self.filters)
        row.setContentsMargins(6, 2, 6, 2)
        row.addWidget(self.controls["rows"])
        row.addWidget(self.search, 1)
        row.addWidget(self.count)
        self.table = PointTable(state)
        self.body.addWidget(self.tie)
        self.body.addWidget(self.filters)
        self.body.addWidget(self.table, 3)
        self.search.textEdited.connect(lambda text: self.change(find=text))
        self.table.horizontalHeader().sortIndicatorChanged.connect(self._sort)
        self.table.rows_changed.connect(self._count_rows)
        state.document.loaded.connect(lambda: self.change(rows="all", find=""))

    def start_afresh(self) -> None:
        self.table.start_afresh()
        super().start_afresh()

    def refreshed(self) -> None:
        """The rows are worth listing even where there is no α to draw."""
        result = self.result or self.scheduler.answered
        self.tie.setText(tie_line(self.value, self.result.scene) if self.value and self.result else "")
        self.tie.setVisible(bool(self.tie.text()))
        self.table.setVisible(result is not None and len(result.scene.all_rows) > 0)
        self._show_search_and_order()
        if result and (in_detail(result.scene) or len(result.scene.rows) > MOST_UNFILTERED):
            self.filters.show()
            self.search.setPlaceholderText(f"Find a row by {'number' if result.scene.data.names is None else 'name'}")
            self.table.show_result(result, self.panel.suited_to(result.scene).rows, self.panel.find)
        else:
            self.filters.hide()
            self.table.show_result(result, "all", "")
        only_a_sentence = result is not None and self.result is None
        self.view.setMaximumHeight(round(44 * self.figure_style.scale) if only_a_sentence else UNLIMITED)

    def _show_search_and_order(self) -> None:
        panel, header = self.panel, self.table.horizontalHeader()
        if self.search.text() != panel.find:
            self.search.setText(panel.find)
        order = Qt.SortOrder.AscendingOrder if panel.ascending else Qt.SortOrder.DescendingOrder
        if (header.sortIndicatorSection(), header.sortIndicatorOrder()) != (COLUMN_NAMES.index(panel.sort), order):
            self.table.sortByColumn(COLUMN_NAMES.index(panel.sort), order)

    def _sort(self, column: int, order: Qt.SortOrder) -> None:
        self.change(sort=COLUMN_NAMES[column], ascending=order == Qt.SortOrder.AscendingOrder)

    def _count_rows(self) -> None:
        points = self.table.points
        shown, total = points.rowCount(), len(points.result.scene.all_rows) if points.result else 0
        self.count.setText(f"{shown:,} of {total:,}" if shown < total else "")
        self.count.setVisible(shown < total)
