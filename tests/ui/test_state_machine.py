"""A seeded random user works the real window. Whenever it is at rest, what it shows is a cold fit of its scene,
and no unsaved work is ever out of reach.

For a longer or another walk:  SVMVIZ_STEPS=20000 SVMVIZ_SEED=1 pytest -s tests/ui/test_state_machine.py
"""

import os
import shutil
import threading
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from functools import wraps
from itertools import count
from numbers import Real
from unittest import mock

import numpy as np
from hypothesis import HealthCheck, Phase, reject, seed, settings
from hypothesis import strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication, QCheckBox, QPushButton

from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import read_any
from svmviz.figures.layouts import LAYOUTS
from svmviz.figures.panels import PANELS
from svmviz.figures.plot.plot import grid_over
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.io.writing.atomic import write_file
from svmviz.learning.kernels import KERNELS, FeatureMap, Linear
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.machines.structured import Structured
from svmviz.learning.model import Model, Outcome
from svmviz.report.captions import BETWEEN, result_line
from svmviz.scene.dataset import as_names
from svmviz.scene.generators import generate
from svmviz.scene.picture import pictured, with_picture_wanted
from svmviz.scene.projection import OWN, Plane
from svmviz.scene.result import Result, fitted
from svmviz.scene.scene import Scene
from svmviz.ui.canvas.canvas import STOPPED
from svmviz.ui.course import player
from svmviz.ui.files import scene_file
from svmviz.ui.settings.parameter_control import ParameterControl
from svmviz.ui.state.fitter import Trainer
from svmviz.ui.widgets import dialogs
from svmviz.ui.widgets.dialogs import Answer
from svmviz.ui.widgets.stock import Chooser
from tests.course.test_lessons import VERSION_1 as LESSON
from tests.ui.driver import LEFT, RIGHT, Driver
from tests.ui.test_lessons import write_step

STEPS = int(os.environ.get("SVMVIZ_STEPS", 120))
SEED = int(os.environ.get("SVMVIZ_SEED", 0))
STEPS_PER_WINDOW = 60
SLOW_PANELS = ("map", "risk", "kernel-table")

# Keys that edit, select, choose a tool or a brush, pin, or move the view.
KEYS = (
    "N",
    "Shift+N",
    "Ctrl+A",
    "Esc",
    "R",
    "Del",
    "Left",
    "Up",
    "K",
    "T",
    "Shift+T",
    "G",
    "1",
    "2",
    "3",
    "+",
    "F",
    "L",
    "C",
)
COMMANDS = (
    "Slack segments",
    "w and the margin width",
    "Marker size by α",
    "Hold out 30% for testing",
    "Remove test points",
    "Clear all points",
)
# These would make the scene large, keep the window from resting, or leave a panel behind on purpose.
LEFT_ALONE = ("Points", "Play", "Choose rivals", "Through", "Train on", "Stop")


def has_costs(app):
    return app.scene.has(PANELS["costs"].needs) and not PANELS["costs"]().further_objection(app.scene)


def few(scene, stride):
    return replace(scene, data=scene.data.only(np.arange(0, len(scene.data.labels), stride)))


def drawn(name):
    scene = preset(name)
    recipe = replace(scene.recipe, size=10)
    return replace(scene, recipe=recipe, data=generate(recipe))


def table(scene):
    count = len(scene.data.labels)
    names = as_names(f"row {row}" for row in range(count))
    return replace(scene, data=replace(scene.data, names=names, changes=np.zeros(count, dtype=int)))


def long_table():
    """Past an exercise's twelve rows, a table is cross-validated, and its picture is chosen once there is a fit."""
    scene = table(few(preset("iris-all"), 7))
    values = scene.data.values.copy()
    values[3, 1] = np.nan
    return pictured(fitted(with_picture_wanted(scene.but(data=replace(scene.data, values=values))))).scene


SCENES = {
    "long table": long_table,
    "number line": lambda: preset("on-a-line"),
    "given map": lambda: preset("xor").but(kernel=FeatureMap("x1, x2, x1*x2")),
    "table": lambda: table(few(preset("iris-all"), 13)),
    "four points": lambda: preset("four-points"),
    "three species": lambda: few(preset("iris-species"), 13),
    "moons": lambda: drawn("moons"),
    "xor": lambda: preset("xor"),
    "iris": lambda: few(preset("iris"), 13),
    "four inputs": lambda: few(preset("iris-all"), 13),
    "tags": lambda: few(preset("tags"), 9),
    "tags together": lambda: few(preset("tags"), 9).but(machine=Structured()),
    "costs": lambda: few(preset("iris-species"), 13).but(kernel=Linear(), machine=Structured().with_cost(2, 1, 4)),
    "sequences": lambda: few(preset("sequences"), 4),
    "sinc": lambda: drawn("sinc"),
    "compared": lambda: few(preset("iris"), 13).comparing().but(kernel=Linear()),
    "empty": Scene,
}

# Shares of a figure's width and height. There are few, so that points coincide and line up.
shares = st.integers(1, 11).map(lambda twelfths: twelfths / 12)
spots = st.tuples(shares, shares)
positions = st.integers(0, 59)  # in a list of whatever length


def one_of(items, position):
    return items[position % len(items)]


def assert_same(shown, cold, where):
    """Equal throughout, up to the last digits in which a warm and a cold solve may differ."""
    assert isinstance(shown, Real) or type(shown) is type(cold), where
    if isinstance(shown, Scene):
        assert scene_to_text(shown) == scene_to_text(cold), where
    elif isinstance(shown, Result):  # kept by a panel for its numbers, which hold however the fit is seen
        assert_same((shown.outcome, shown.test_error), (cold.outcome, cold.test_error), where)
    elif isinstance(shown, Outcome):
        assert shown.status == cold.status, where
        assert_same(shown.model, cold.model, f"{where}.model")
    elif isinstance(shown, Model):
        for name in ("decision", "alpha", "roles"):
            assert_same(getattr(shown, name), getattr(cold, name), f"{where}.{name}")
    elif isinstance(shown, np.ndarray | Real):
        shown, cold = np.asarray(shown, dtype=float), np.asarray(cold, dtype=float)  # either may be a fraction
        size = np.abs(np.nan_to_num(cold, posinf=0, neginf=0)).max(initial=1)
        assert np.shape(shown) == np.shape(cold), where
        assert np.allclose(shown, cold, rtol=0, atol=1e-6 * size, equal_nan=True), f"{where}: {shown} is not {cold}"
    elif is_dataclass(shown) and not isinstance(shown, type):
        for name in (field.name for field in fields(shown) if field.name != "seconds"):
            assert_same(getattr(shown, name), getattr(cold, name), f"{where}.{name}")
    elif isinstance(shown, dict):
        assert shown.keys() == cold.keys(), where
        for key in shown:
            assert_same(shown[key], cold[key], f"{where}[{key}]")
    elif isinstance(shown, list | tuple):
        assert len(shown) == len(cold), where
        for position, pair in enumerate(zip(shown, cold, strict=True)):
            assert_same(*pair, f"{where}[{position}]")
    elif isinstance(shown, str):
        assert shown == cold, where


def scenes_in(content):
    return [step.scene for step in content.steps] if isinstance(content, Lesson) else [content]


def gist(scene):
    """All but the view and a picture that svmviz chooses, which are no edits."""
    return scene_to_text(replace(scene, view=None, plane=scene.plane if scene.plane.picture == OWN else Plane()))


def action(**strategies):
    """A rule that is at most one undo step. Its own events never wait for a fit."""

    def decorate(act):
        @wraps(act)
        def step(self, **arguments):
            if len(self.diary) > 3 and len(set(self.diary[1:])) == 1:
                reject()  # Hypothesis begins with its simplest walk, which is one action over and over
            self.diary.append(f"{act.__name__}({arguments})")
            with self.app.hurried():
                self.thin_out_panels()
                if not self.app.window.controls.isVisible():  # a presented lesson's words have their place
                    self.app.click_on("Show settings")
                act(self, **arguments)
            if self.app.scene is self.past[-1][0].other:  # choosing the other plot is no step
                self.past[-1] = self.app.scene, scene_to_text(self.app.scene)
            self.follow_picture()
            if self.app.scene is not self.past[-1][0]:
                self.past.append((self.app.scene, scene_to_text(self.app.scene)))
                self.future.clear()
            self.note_work()
            self.haste -= 1

        return rule(**strategies)(step)

    return decorate


class User(RuleBasedStateMachine):
    def __init__(self, app, folder, errors, diary):
        super().__init__()
        self.app, self.folder, self.errors, self.diary = app, folder, errors, diary
        self.past, self.future, self.saved = [], [], []
        # The walk's own account of what is owed to the user, kept apart from the window's.
        self.latest, self.safe, self.taught, self.in_lessons = {}, {}, set(), set()
        self.haste = 0  # how many more actions follow without waiting
        self.crowded, self.names = 0, count()
        self.checked = {}  # what was last found right, which need not be computed again

    @initialize(name=st.sampled_from(list(SCENES)), panel=st.sampled_from(list(PANELS)))
    def start(self, name, panel):
        self.diary.append(f"start({name!r}, {panel!r})")
        self.app.open(SCENES[name]())
        self.app.window.resize(1000, 560)  # a smaller plot is quicker
        self.app.window.workspace.show_panels([panel])
        self.past = [(self.app.scene, scene_to_text(self.app.scene))]
        self.note_work()

    def follow_picture(self):
        """The picture that arrives with a table's fit is no step either."""
        if self.app.scene.replaces(self.past[-1][0]):
            self.past[-1] = self.app.scene, scene_to_text(self.app.scene)

    def note_work(self):
        scene = self.app.scene
        self.safe.setdefault(scene.origin, scene)
        self.latest[scene.origin] = scene
        session = self.app.window.player.session
        if session and scene is session.step.scene:
            self.in_lessons.add(scene)

    @property
    def owed(self):
        """Each scene that the user left changed and unsaved, and each that only an unsaved lesson holds."""
        changed = [each for origin, each in self.latest.items() if each and not each.is_unchanged(self.safe[origin])]
        changed = [each for each in changed if not any(map(each.is_unchanged, self.in_lessons))]  # as a step has it
        return [scene for scene in (*changed, *self.taught) if len(scene.data.labels)]

    def teardown(self):
        self.app.close()

    def thin_out_panels(self):
        """Several panels, or one that makes hundreds of fits, stay for only a few steps."""
        workspace = self.app.window.workspace
        quick = [name for name in workspace.shown if name not in SLOW_PANELS]
        self.crowded = self.crowded + 1 if workspace.shown != quick[:1] else 0
        if self.crowded > 3:
            workspace.show_panels(quick and [one_of(quick, len(self.diary))])

    # The plot

    def place(self, spot):
        view = self.app.canvas.frame.view
        return view.left + spot[0] * view.width, view.bottom + spot[1] * view.height

    def key(self, key):
        self.app.canvas.setFocus()
        self.app.press(key)

    @action(spot=spots, other=st.booleans())
    def click(self, spot, other):
        self.key("P")
        self.app.click(self.place(spot), RIGHT if other else LEFT)

    @action(position=positions, spot=spots)
    def drag_a_point(self, position, spot):
        if len(points := self.app.scene.projection.points):
            self.key("P")
            self.app.drag(one_of(points, position), self.place(spot), steps=2)

    @action(tool=st.sampled_from("PHB"), start=spots, end=spots)
    def drag_with_a_tool(self, tool, start, end):
        self.key(tool)
        self.app.drag(self.place(start), self.place(end), steps=1)

    @action(spot=spots, other=st.booleans())
    def spray(self, spot, other):
        if len(self.app.scene.rows) < 30:
            self.key("S")
            self.app.click(self.place(spot), RIGHT if other else LEFT)

    @action(side=st.sampled_from(["Left plot", "Right plot"]))
    def compare(self, side):
        if self.app.scene.compared:
            self.app.click_on(self.reach(self.app.control(side)))
        else:
            self.key("C")

    @action(key=st.sampled_from(["F6", "F7"]), spot=spots)
    def click_on_another_stage(self, key, spot):
        """With the plot alone, or in the place of an enlarged panel."""
        self.key("P")
        self.key(key)
        self.app.click(self.place(spot))
        self.key("Esc")

    @action(key=st.sampled_from(KEYS))
    def press(self, key):
        self.key(key)

    @action(position=positions, key=st.sampled_from(["R", "Del"]))
    def relabel_or_delete(self, position, key):
        for _ in range(1 + position % 3):
            self.key("N")
        self.key(key)

    @action(name=st.sampled_from(COMMANDS))
    def command(self, name):
        self.app.window.menus.actions[name].trigger()

    # The settings, and the panels' own controls

    def usable(self, kind, *parents):
        return [
            widget
            for parent in parents or (self.app.window.controls, self.app.window.view_bar, *self.app.shown_panels)
            for widget in parent.findChildren(kind)
            if widget.isVisible() and widget.isEnabled() and not widget.accessibleName().startswith(LEFT_ALONE)
        ]

    def reach(self, widget):
        """Scroll to it, and give its name."""
        QApplication.processEvents()
        if self.app.window.controls.isAncestorOf(widget):
            self.app.window.controls.ensureWidgetVisible(widget)
        self.diary[-1] += f" → {widget.accessibleName()}"
        return widget.accessibleName()

    def choose(self, name, option):
        self.app.choose(self.reach(self.app.control(name)), option)

    @action(title=st.sampled_from([kind.title for kind in KERNELS.values()]))
    def choose_kernel(self, title):
        if self.app.control("Kernel").findText(title) >= 0:  # Precomputed is offered only for a matrix
            self.choose("Kernel", title)

    @action(title=st.sampled_from([kind.title for kind in MACHINES.values()]))
    def choose_machine(self, title):
        self.choose("Machine", title)

    @action(row=st.integers(0, 3))
    def choose_classes(self, row):
        for box in self.usable(QCheckBox):
            if box.accessibleName() == "More options" and not box.isChecked():
                self.app.click_on(self.reach(box))
        for chooser in self.usable(Chooser):
            if chooser.accessibleName() == "Classes":
                self.choose("Classes", chooser.itemText(min(row, chooser.count() - 1)))

    @action(position=positions, spot=spots)
    def paint_tags(self, position, spot):
        if not self.app.scene.tags:  # a precondition would hang on the threads' timing, which Hypothesis forbids
            return
        self.key(str(1 + position % len(self.app.scene.tags)))
        self.key("P")
        self.app.click(self.place(spot))

    @action(position=positions, cost=st.sampled_from(["0", "0.5", "1", "7"]))
    def set_a_cost(self, position, cost):
        if not has_costs(self.app):
            return
        self.app.window.workspace.show_panels(["costs"])
        self.app.wait_until(lambda: self.usable(Chooser, self.app.panels["costs"]))
        mistakes = self.app.control("Mistake")
        self.choose("Mistake", mistakes.itemText(position % mistakes.count()))
        self.app.type_into("Cost", cost)

    @action(position=positions, row=positions)
    def choose_anything(self, position, row):
        chooser = one_of([chooser for chooser in self.usable(Chooser) if chooser.count()], position)
        self.choose(chooser.accessibleName(), chooser.itemText(row % chooser.count()))

    @action(position=positions)
    def push_anything(self, position):
        if buttons := self.usable(QCheckBox) + self.usable(QPushButton):
            self.reach(button := one_of(buttons, position))
            self.app.click_on(button)
            if dialog := QApplication.activeModalWidget():  # the order of grades
                dialog.accept()
                self.app._back_to_window()

    @action(position=positions, text=st.sampled_from(["1", "3", "0.3", "0.01", "100", "inf", "0", "x"]))
    def type_a_value(self, position, text):
        entries = [control.entry for control in self.usable(ParameterControl)]
        if entries := [entry for entry in entries if entry.accessibleName() not in LEFT_ALONE]:
            self.app.type_into(self.reach(one_of(entries, position)), text)

    @action(position=positions, offsets=st.lists(st.integers(-40, 40), min_size=1, max_size=2))
    def slide(self, position, offsets):
        controls = self.usable(ParameterControl)
        if controls := [control for control in controls if control.entry.accessibleName() not in LEFT_ALONE]:
            self.app.slide(self.reach(one_of(controls, position).slider).removesuffix(" slider"), *offsets)

    @action(name=st.sampled_from(list(LAYOUTS)))
    def choose_layout(self, name):
        self.app.window.menus.actions[name].trigger()

    @action(names=st.lists(st.sampled_from(list(PANELS)), max_size=1))
    def keep_one_panel(self, names):
        self.app.window.workspace.show_panels(names)

    @action(position=positions, spot=spots)
    def click_in_a_panel(self, position, spot):
        if panels := self.app.shown_panels:
            panel = one_of(panels, position)
            view = panel.unfold if panel.folded else panel.view.viewport()
            self.app.click_on(view, QPoint(round(spot[0] * view.width()), round(spot[1] * view.height())))

    @action(name=st.sampled_from(["Light", "Dark", "Presentation mode"]))
    def change_the_look(self, name):
        self.app.window.menus.actions[name].trigger()

    @action(spot=spots)
    def stop_a_fit(self, spot):
        """The fit is held up, or it would be over before Stop could be pressed."""
        held, result = threading.Event(), Trainer.result
        with mock.patch.object(Trainer, "result", lambda *all: held.wait(30) and result(*all)):
            self.key("P")
            self.app.click(self.place(spot), RIGHT)
            self.app.window.status.stop.click()
            held.set()
        if not self.app.state.fitter.stopped:
            self.app.state.fitter.refit()  # what was held up only drew the same fit anew

    @action(position=positions)
    def stop_or_resume_a_panel(self, position):
        if panels := self.app.shown_panels:
            one_of(panels, position).stop.click()

    @action(actions=st.integers(2, 6))
    def hurry(self, actions):
        self.haste = actions + 1

    # History and files

    def travel(self, key, source, target, least):
        self.key(key)
        if len(source) > least:
            target.append(source.pop())
        self.follow_picture()
        scene, text = self.past[-1]
        assert self.app.scene is scene
        assert scene_to_text(scene) == text
        self.note_work()

    @action(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(times):
            self.travel("Ctrl+Z", self.past, self.future, 1)

    @action(times=st.integers(1, 2))
    def redo(self, times):
        for _ in range(times):
            self.travel("Ctrl+Y", self.future, self.past, 0)

    @action()
    def save(self):
        path = self.folder / f"{next(self.names)}.svmviz"
        with mock.patch.object(dialogs, "ask_save_path", return_value=path):
            self.key("Ctrl+Shift+S")
        self.note_saved(path)

    def note_saved(self, path):
        scene, viewport = self.app.scene, self.app.state.viewport
        self.saved = [(other, kept) for other, kept in self.saved if other != path]
        self.saved.append((path, replace(scene, view=viewport.chosen, stretched=viewport.stretched)))
        self.safe[scene.origin] = scene
        assert not self.app.window.scene_file.unsaved
        assert path.read_text("utf-8") == scene_to_text(self.saved[-1][1])

    @action(answer=st.sampled_from([Answer.Yes, Answer.Cancel]))
    def save_again(self, answer):
        """The file may have been written since, from another opening of it."""
        if path := self.app.window.scene_file.path:
            with mock.patch.object(dialogs, "ask", return_value=answer) as ask:
                self.key("Ctrl+S")
            if answer == Answer.Yes or not ask.called:
                self.note_saved(path)

    def open(self, path, scene):
        before = self.app.scene
        with mock.patch.object(dialogs, "ask_open_path", return_value=path):
            self.key("Ctrl+O")
        self.app.wait_until(lambda: self.app.scene is not before or self.app._at_rest())
        opened = self.app.scene
        assert opened is not before, (self.app.window.notices.shown, QApplication.activeWindow())
        if not scene.projection.awaits_fit:
            assert scene_to_text(opened) == scene_to_text(scene)
            assert np.array_equal(opened.projection.points, scene.projection.points)
        assert np.array_equal(opened.signs, scene.signs)
        assert (opened.kernel, opened.machine, opened.task) == (scene.kernel, scene.machine, scene.task)

    @action(position=positions)
    def open_a_saved_scene(self, position):
        if self.saved:
            self.open(*one_of(self.saved, position))

    @action(name=st.sampled_from(list(SCENES)))
    def open_another_scene(self, name):
        path = self.folder / f"{next(self.names)}.svmviz"
        path.write_text(text := scene_to_text(SCENES[name]()), "utf-8")
        self.open(path, scene_from_text(text))

    @action(name=st.sampled_from(["New", "New number line", "XOR", "Four points"]))
    def start_afresh(self, name):
        self.app.window.menus.actions[name].trigger()

    # Lessons

    @action()
    def open_a_lesson(self):
        before, path = self.app.scene, self.folder / f"{next(self.names)}.svmlesson"
        shutil.copy(LESSON, path)  # the walk may save over it
        with mock.patch.object(dialogs, "ask_open_path", return_value=path):
            self.key("Ctrl+O")
        self.app.wait_until(lambda: self.app.scene is not before)

    @action(name=st.sampled_from(["Next step", "Previous step", "Reset the step", "Close lesson"]))
    def work_through_the_lesson(self, name):
        with mock.patch.object(dialogs, "ask", return_value=Answer.Cancel):
            self.app.window.menus.actions[name].trigger()

    @action()
    def add_a_step(self):
        origin = self.app.scene.origin
        self.in_lessons.add(self.app.scene)  # Undo may come back to it
        self.key("Ctrl+L")
        write_step(self.app, "A")
        self.app.wait_until(lambda: QApplication.activeWindow() is self.app.window)
        self.latest[origin] = self.safe[origin]  # its edits are the new step's now
        self.taught.add(self.app.scene)

    @action()
    def save_the_lesson(self):
        if session := self.app.window.player.session:
            path = self.folder / f"{next(self.names)}.svmlesson"
            with mock.patch.object(dialogs, "ask_save_path", return_value=path):
                self.app.window.menus.actions["Save lesson as…"].trigger()
            scenes = [step.scene for step in session.lesson.steps]
            assert list(map(gist, scenes_in(read_any(path)))) == list(map(gist, scenes))
            self.taught -= set(scenes)

    # Unsaved work

    @action(position=positions)
    def go_back_to_unsaved_work(self, position):
        menu = self.app.window.menus.menus["Unsaved work"]
        menu.aboutToShow.emit()
        one_of(menu.actions(), position).trigger()

    @action()
    def think_better_of_quitting(self):
        if self.owed:
            with mock.patch.object(dialogs, "ask", return_value=Answer.Cancel):
                assert not self.app.window.close()

    @precondition(lambda self: len(self.diary) % 4 == 0)  # seldom, as a new window is slow
    @rule(killed=st.booleans())
    def end_and_start_again(self, killed):
        self.diary.append(f"end_and_start_again({killed})")
        app, owed, paths = self.app, set(map(gist, self.owed)), []
        if killed:
            app.kill()
        else:

            def name_a_file(parent, title, suggested, kinds):
                paths.append(self.folder / f"{next(self.names)}{next(iter(kinds))}")
                return paths[-1]

            def answer(parent, question, answers):
                return Answer.Save if answers & Answer.Save else Answer.Yes

            with mock.patch.multiple(dialogs, ask=answer, ask_save_path=name_a_file), self.files_written() as written:
                assert app.window.close()
            assert owed <= {gist(scene) for scene in written}
            self.saved = []
        app.open().window.resize(1000, 560)
        assert killed or "recovery" not in app.window.notices.shown
        if "recovery" in app.window.notices.shown:
            app.click_on("Recover")
        recovered = [work.content for work in app.window.player.unsaved_work()]
        assert not killed or owed <= {gist(scene) for content in recovered for scene in scenes_in(content)}
        self.latest = {scene.origin: scene for scene in recovered if isinstance(scene, Scene)}
        self.safe = dict.fromkeys(self.latest)
        self.taught = {scene for content in recovered if isinstance(content, Lesson) for scene in scenes_in(content)}
        self.past = [(scene, scene_to_text(scene)) for scene in app.state.document.history._scenes]
        self.future = []
        for scene, _ in self.past:
            self.safe.setdefault(scene.origin, scene)
        self.note_work()

    @contextmanager
    def files_written(self):
        """Gives a list that gains the scenes of every file that is written, read back at once."""
        scenes = []

        def write(path, text):
            write_file(path, text)
            scenes.extend(scenes_in(read_any(path)))

        with mock.patch.object(scene_file, "write_file", write), mock.patch.object(player, "write_file", write):
            yield scenes

    # What must hold

    @invariant()
    def no_unsaved_work_is_unreachable(self):
        listed = [scene for work in self.app.window.player.unsaved_work() for scene in scenes_in(work.content)]
        for owed in self.owed:
            assert any((scene.data, scene.spec) == (owed.data, owed.spec) for scene in listed), scene_to_text(owed)

    def rests(self):
        for _ in range(2):  # the first turn may ask for a layout or a paint
            QApplication.processEvents()
        return self.errors or (self.app._at_rest() and self.app.canvas.figure.scene is self.app.scene)

    @invariant()
    def the_screen_shows_a_cold_fit_of_the_scene(self):
        app = self.app
        if self.haste <= 0:
            app.wait_until(self.rests)
        if self.errors:
            raise self.errors[0][1]
        if self.haste <= 0 and app.state.fitter.stopped:
            assert (app.model, app.banner, app.result_line) == (None, STOPPED, "Stopped")
        elif self.haste <= 0:
            cold = self.check_plot()
            for panel in app.shown_panels:
                self.check_panel(panel, cold)

    def check_plot(self):
        app, scene = self.app, self.app.scene
        shown, grid = app.canvas.figure.result, grid_over(app.canvas.frame)
        self.follow_picture()
        assert scene is self.past[-1][0]
        assert shown.scene is scene
        assert not app.canvas.figure.behind
        assert all(0 <= index < len(scene.all_rows) for index in app.selection)
        if self.checked.get("plot", (None,))[0] is not shown:
            self.checked["plot"] = shown, Trainer().result(replace(scene), grid, settled=True)
        cold = self.checked["plot"][1]
        cold = cold.without_answer() if app.state.fitter.hidden else cold
        assert_same(shown.outcome, cold.outcome, "fit")
        assert_same(shown.focus.outcome, cold.focus.outcome, "opened fit")
        assert (shown.surface and shown.surface.grid) == (cold.surface and grid)
        assert_same(shown.surface and shown.surface.values, cold.surface and cold.surface.values, "surface")
        assert_same((shown.test_error, shown.spread), (cold.test_error, cold.spread), "test")
        assert set(result_line(shown).split(BETWEEN)) <= set(app.result_line.split(BETWEEN))
        for key, overlay in app.state.overlays.shown.items():
            assert overlay.scene is None or key == "threshold" or app.panels[key.partition("/")[0]].isVisible(), key
        if app.canvas.pair:
            other = app.canvas.plots[1 - scene.side]
            assert other.result.scene is other.scene is scene.other
            beside = Trainer().result(replace(scene.other), None, settled=True)
            assert_same(
                other.result.outcome, (beside.without_answer() if app.state.fitter.hidden else beside).outcome, "other"
            )
        return cold

    def check_panel(self, panel, cold):
        subject = panel.panel.problem_in(cold)
        options = panel.panel.suited_to(subject.scene)
        assert not panel.behind, panel.name
        assert not panel.view.dimmed, panel.name
        if panel.scheduler.stopped:
            assert panel.result is None, panel.name
        elif objection := options.objection(subject, self.app.state.fitter.hidden):
            assert str(panel.view.figure) == objection, panel.name
        elif self.checked.get(panel.name) != (panel.result, id(panel.value)):
            assert_same(panel.result.scene, subject.scene, panel.name)
            assert_same(panel.result.outcome, subject.outcome, panel.name)
            if panel.name != "map":  # its search is too slow to run twice
                assert_same(panel.value, options.compute(subject, self.app.state.view, None), panel.name)
            self.checked[panel.name] = panel.result, id(panel.value)


def test_whatever_a_user_does_the_screen_shows_a_cold_fit_and_undo_is_exact(qtbot, tmp_path, monkeypatch):
    # Hypothesis would parse all the source for numbers to try. That takes seconds, and any edit would change the walk.
    monkeypatch.setattr(providers, "is_local_module_file", lambda _: False, raising=False)
    diaries = []

    def user():
        if diaries and not len(diaries) % 5:
            print(sum(map(len, diaries)), "steps", flush=True)
        diaries.append([])
        return User(Driver(qtbot), tmp_path, errors, diaries[-1])

    # No shrinking: a failure may hang on the threads' timing, and each replay takes seconds.
    options = settings(
        max_examples=min(max(STEPS // STEPS_PER_WINDOW, 1), 50),
        stateful_step_count=STEPS_PER_WINDOW,
        phases=[Phase.generate],
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    with qtbot.captureExceptions() as errors:
        for batch in count():
            try:
                run_state_machine_as_test(seed(1000 * SEED + batch)(lambda: user()), settings=options)
            except Exception:
                print(f"After {sum(map(len, diaries))} steps in all:", *diaries[-1], sep="\n")
                raise
            print(steps := sum(map(len, diaries)), "steps are clean", flush=True)
            if steps >= STEPS:
                break
    assert not errors


def test_costs_and_tags_keep_to_the_same_rules(qtbot, tmp_path):
    """A short random walk may meet neither."""
    with qtbot.captureExceptions() as errors:
        user = User(Driver(qtbot), tmp_path, errors, [])
        user.start(name="costs", panel="costs")
        for step in (
            lambda: user.set_a_cost(position=3, cost="7"),
            lambda: user.choose_classes(row=1),
            lambda: user.paint_tags(position=1, spot=(0.25, 0.75)),
            lambda: user.undo(times=3),
        ):
            user.the_screen_shows_a_cold_fit_of_the_scene()
            step()
        user.the_screen_shows_a_cold_fit_of_the_scene()
        assert [len(scene.tags) for scene, _ in user.future] == [3, 3, 0]
        user.teardown()
