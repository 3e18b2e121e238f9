"""The chooser of layouts, in a toolbar of its own so that many brushes in large type cannot push it out of sight."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QToolBar, QWidget

from svmviz.ui.panels.layouts import GROUPS
from svmviz.ui.panels.workspace import CUSTOM, Workspace, contents_of
from svmviz.ui.state.document import SceneDocument
from svmviz.ui.widgets.grouped_chooser import GroupedChooser, GroupedOption
from svmviz.ui.widgets.stock import label


class LayoutBar(QToolBar):
    def __init__(self, document: SceneDocument, workspace: Workspace) -> None:
        super().__init__("Panels", movable=False)
        self._workspace = workspace
        self._listed: object = None
        self._chooser = GroupedChooser("Layout", "Which panels are beside the plot", workspace.show_layout)
        self._chooser.setSizeAdjustPolicy(GroupedChooser.SizeAdjustPolicy.AdjustToContents)
        self._chooser.setMinimumWidth(125)
        self.setObjectName("tools")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(holder)
        row.setContentsMargins(0, 0, 0, 0)
        row.addStretch(1)
        row.addWidget(label("Panels", "heading"))
        row.addWidget(self._chooser)
        self.addWidget(holder)
        document.changed.connect(self._refresh)
        workspace.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        current = self._workspace.layout_name
        options = {
            name: GroupedOption(group, name, contents_of(name))
            for group, names in GROUPS.items()
            for name in filter(self._workspace.offers, names)
        }
        if current == CUSTOM:
            options[CUSTOM] = GroupedOption("Your own", CUSTOM, "As chosen under View ▸ Choose panels")
        if (options, current) != self._listed:
            self._listed = options, current
            self._chooser.show_groups(options, current)
