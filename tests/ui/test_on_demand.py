from svmviz.figures.layouts import LAYOUTS


def test_only_the_panels_on_show_are_made(app):
    assert app.open("xor").panels.made.keys() == set(LAYOUTS["Margins"])
    app.choose("Layout", "By hand")
    assert app.open("xor").panels.made.keys() == {"by-hand"}


def test_a_panel_made_late_knows_that_the_answer_is_hidden(app):
    app.open("four-points").state.tools.set_toggle("hide", True)
    app.choose("Layout", "By hand")
    assert app.control("Hide the answer").isChecked()
