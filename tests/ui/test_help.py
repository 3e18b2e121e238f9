"""The empty plot's offer of the course, and the manual in its window."""

import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from svmviz.course.lesson_file import COURSE
from svmviz.figures.charts.style import Style
from svmviz.figures.layouts import LAYOUTS
from svmviz.figures.panels import PANELS
from svmviz.ui.manual.page import ManualPage, page_text, titles
from svmviz.ui.manual.window import ManualWindow


def opened(app, command):
    app.command("Help", command)
    (window,) = app.window.findChildren(ManualWindow)
    window.activateWindow()
    app.wait_until(window.isActiveWindow)
    return window


def press(window, *keys):
    for combination in (QKeySequence(key)[0] for key in keys):
        QTest.keyClick(window.windowHandle(), combination.key(), combination.keyboardModifiers())


def click_link(app, browser, words):
    cursor = browser.page.find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    browser.setTextCursor(cursor)
    top = top_line(browser)
    app.click_on(browser.viewport(), browser.cursorRect().center())
    return top


def top_line(browser):
    return browser.cursorForPosition(QPoint(0, 6)).block().text()


def links(page):
    return re.findall(r'href="([^"]+)"', page.toHtml())


def test_the_course_is_offered_at_the_foot_of_the_plot_until_there_is_a_point(app):
    offer = app.open().control("Start the course")
    plot = app.canvas.frame.rect
    assert plot.contains(offer.geometry().toRectF())
    assert offer.y() > plot.top() + 0.85 * plot.height()
    app.click((0, -2))
    assert not offer.isVisible()
    app.press("Ctrl+Z")
    app.click_on(offer)
    assert app.window.player.session.lesson.title == next(iter(COURSE.values()))
    app.command("Edit", "Clear all points")
    assert not offer.isVisible()


def test_tab_and_enter_start_the_course_and_leave_the_keys_with_the_plot(app):
    app.open().press("Tab", "Return")
    assert app.window.player.on_step
    assert app.canvas.hasFocus()


def test_links_lead_to_pages_and_headings_and_back_again(app):
    window = opened(app.open(), "Guide")
    browser = window.browser
    left = click_link(app, browser, "agrees with the model")
    assert (window.windowTitle(), top_line(browser)) == ("Mathematics – svmviz", "Seeing many dimensions")
    click_link(app, browser, "shatter. With")
    assert top_line(browser) == "Shattering"
    app.click_on("Back")
    press(window, "Alt+Left")
    assert (browser.name, top_line(browser)) == ("guide.md", left)
    assert not app.control("Back").isEnabled()

    assert opened(app, "Glossary") is window
    assert top_line(browser) == "Glossary"
    press(window, "H")
    assert app.state.tools.tool == "point"
    press(window, "Ctrl+F", *"HAMMING")
    assert browser.textCursor().selectedText() == "Hamming"
    assert browser.viewport().rect().contains(browser.cursorRect())
    press(window, "Ctrl+A", *"KKT")
    first = browser.textCursor().position()
    press(window, "Return")
    assert browser.textCursor().position() > first
    press(window, "Shift+Return")
    assert browser.textCursor().position() == first
    app.window.close()
    assert not window.isVisible()


def test_the_page_fits_and_keeps_its_place_through_a_change_of_width_and_look(app):
    window = opened(app.open(), "Guide")
    browser = window.browser
    browser.go_to("guide.md", "many-columns")
    window.resize(560, 500)
    app.settle()
    small = browser.cursorRect().height()
    app.state.theme.set_style(Style(dark=True, scale=1.6))
    app.settle()
    assert top_line(browser) == "Many columns"
    assert browser.cursorRect().height() > 1.4 * small
    assert browser.viewport().grab().toImage().pixelColor(2, 2).name() == Style(dark=True).paper
    widths = [float(width) for width in re.findall(r'<img [^>]*width="([\d.]+)"', browser.toHtml())]
    assert 0.8 * browser.viewport().width() < min(widths) <= max(widths) < browser.viewport().width()


def test_every_link_of_the_manual_reaches_its_heading(qapp):
    manual = {name: ManualPage(page_text(name), Style()) for name in titles()}
    found = [(name, *link.partition("#")[::2]) for name, page in manual.items() for link in links(page)]
    assert len(found) > 50
    assert [link for link in found if link[2] not in ("", *manual[link[1] or link[0]].headings)] == []


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("[a scene](../tests/a.svmviz)", "a scene (in svmviz's source, at tests/a.svmviz)"),
        ("[the start](../README.md)", "the start (in svmviz's source, at README.md)"),
        ("[a paper](https://example.invalid/guide.md)", "a paper (https://example.invalid/guide.md)"),
        ("![An icon](../resources/icon.svg)", "An icon"),
    ],
)
def test_what_is_not_installed_becomes_words(qapp, markdown, shown):
    page = ManualPage(markdown, Style())
    assert page.toPlainText() == shown
    assert not re.search("href|<img", page.toHtml())


def test_a_bar_in_a_table_loses_its_backslash(qapp):
    assert "slice|margin" in ManualPage("| View |\n|---|\n| `slice\\|margin` |", Style()).toPlainText()


def test_the_guide_lists_every_panel_with_its_name_and_layouts():
    table = page_text("guide.md").partition("## All the panels")[2]
    rows = re.findall(r"^\| \[?([^|\]]+)\S* \| `(.+?)` \| .+ \|(.*)\|$", table, re.MULTILINE)
    listed = {name: (title, layouts.strip()) for title, name, layouts in rows}
    assert listed == {
        name: (kind.title, ", ".join(layout for layout, panels in LAYOUTS.items() if name in panels))
        for name, kind in PANELS.items()
    }


def test_the_glossary_is_in_alphabetical_order():
    """A Greek letter goes by its name."""
    terms = re.findall(r"^\*\*(?:. \()?([^*,)]+?)\)?[.,]", page_text("glossary.md"), re.MULTILINE)
    assert len(terms) > 90
    assert terms == sorted(terms, key=lambda term: term.lower().replace("-", " ").replace("²", "2"))


def test_a_right_click_on_the_offer_leaves_no_gesture_open(app):
    app.open().click_on("Start the course", button=Qt.MouseButton.RightButton)
    assert (app.state.document.in_gesture, len(app.scene.rows)) == (False, 0)
