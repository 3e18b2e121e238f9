"""Dresses the stock widgets to match the figures."""

from PySide6.QtGui import QColor, QPalette

from svmviz.figures.charts.style import Style, faded

# These are for whoever has the mouse, and not for the hall, so they grow less than the rest.
AT_HAND = (
    "#tools QWidget, #views QWidget, QMenuBar, QStatusBar QPushButton, #lesson QPushButton, #notice QWidget, "
    "#panel QAbstractButton, #panel QComboBox, #panel QLineEdit"
)


def palette(style: Style) -> QPalette:
    colours = QPalette(QColor(style.chrome), QColor(style.chrome))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.Base, role.ToolTipBase), style.paper),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), style.ink),
        ((role.Highlight, role.Accent, role.Link), style.sides[1]),
        ((role.HighlightedText,), style.paper),
        ((role.PlaceholderText,), style.muted),
    ):
        for each in roles:
            colours.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, each, QColor(faded(style.muted, 0.55)))
    return colours


def style_sheet(style: Style) -> str:
    def px(size: float) -> str:
        return f"{round(size * style.scale)}px"

    # Fusion's own outline of an empty check box, radio button or box of text cannot be seen on a dark window.
    outline = f"border: 1px solid {style.muted}; border-radius: 2px; width: 12px; height: 12px"
    dark_boxes = f"""
        QCheckBox::indicator:unchecked {{ {outline}; }}
        QRadioButton::indicator {{ {outline}; border-radius: 7px; }}
        QRadioButton::indicator:checked {{ background: {style.sides[1]}; }}
        #panel QLineEdit {{ border: 1px solid {style.rule}; border-radius: 2px; padding: 2px; }}
    """
    return f"""
        QWidget {{ font-size: {px(13)}; }}
        #panel {{ background: {style.paper}; border: 1px solid {style.rule}; }}
        #notice {{ background: {style.warning}; border-bottom: 1px solid {style.rule}; }}
        #views {{ border-bottom: 1px solid {style.rule}; }}
        #row {{ border-top: 1px solid {style.rule}; }}
        #views QPushButton {{ padding: 3px 7px; border: 1px solid {style.rule}; border-radius: 4px; }}
        #views QPushButton:hover, #views QPushButton:focus {{ border-color: {style.muted}; }}
        #views QPushButton:checked {{ background: {faded(style.sides[1], 0.16)}; border-color: {style.sides[1]}; }}
        #views QPushButton::menu-indicator {{ image: none; }}
        #offer {{ color: {style.sides[1]}; background: transparent; font-size: {px(14)}; padding: 4px 10px; }}
        #offer {{ border: 1px solid transparent; border-radius: 4px; outline: none; }}
        #offer:hover, #offer:focus {{ border-color: {style.sides[1]}; }}
        #heading, #section {{ font-weight: bold; }}
        #section {{ padding-top: {px(9)}; }}
        #muted {{ color: {style.muted}; font-size: {px(12)}; }}
        #instruction {{ color: {style.muted}; font-size: 12px; }}
        #complaint {{ color: {style.alarm}; font-size: {px(12)}; }}
        #result, #readout {{ font-size: {round(14 * style.scale**0.5)}px; padding: 3px 6px; }}
        #readout {{ qproperty-alignment: 'AlignRight | AlignVCenter'; padding-right: 6px; }}
        #points, #points QHeaderView {{ font-size: {round(11 * style.scale**0.5)}px; }}
        {AT_HAND} {{ font-size: {round(13 * style.scale**0.4)}px; }}
        #back {{ color: {style.paper}; background: {style.sides[1]}; border-radius: 4px; padding: 0 10px; }}
        {dark_boxes if style.dark else ""}
        #tools {{ border: none; spacing: 2px; padding: 1px 4px; }}
        #tools QToolButton {{ padding: 3px 7px; border: 1px solid transparent; border-radius: 4px; }}
        #tools QToolButton:hover, #tools QToolButton:focus {{ border-color: {style.muted}; }}
        #tools QToolButton:checked {{ background: {faded(style.sides[1], 0.16)}; border-color: {style.sides[1]}; }}
        #tools QToolButton#qt_toolbar_ext_button {{ padding: 0; }}
        QStatusBar::item {{ border: none; }}
    """
