"""Open the window: see why a support vector machine draws the boundary it does."""

import argparse

from svmviz.cli.arguments import Parser, add_scene_arguments, flag, imported_from
from svmviz.cli.qt import loading_qt
from svmviz.cli.saving import holds_all_of
from svmviz.course.lesson_file import lesson_in, shipped_lesson
from svmviz.io.reading import SCENE_SUFFIX, IsALesson
from svmviz.io.reading.choice import UnclearLabel
from svmviz.io.reading.importing import Imported
from svmviz.scene.edits import new_drawing, ready_to_draw
from svmviz.scene.scene import InputError


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--version", action="store_true", help="print the version and exit")


def run(options: argparse.Namespace) -> int:
    if options.version:
        from importlib.metadata import version  # slow to import, and only needed here

        print("svmviz", version("svmviz"))
        return 0
    lesson = shipped_lesson(options.file) if options.file else None
    path, asks = None if lesson else options.file, False
    try:
        opened = Imported(lesson.steps[0].scene) if lesson else imported_from(options, required=False)
    except IsALesson as found:
        if found.path != options.file:
            raise
        lesson = lesson_in(found)
        opened = Imported(lesson.steps[0].scene)
    except UnclearLabel:
        if _first_flag(options):
            raise
        opened, asks = Imported(new_drawing()), True
    if lesson and (given := _first_flag(options)):
        raise InputError(f"{options.file} is a lesson, and its steps have their own settings: leave out {given}")
    scene, notes = opened.scene, opened.notes
    if not (lesson or options.file or options.preset) and options.C is None:
        scene = ready_to_draw(scene)
    if path and path.suffix.lower() == SCENE_SUFFIX and _first_flag(options) and not holds_all_of(scene, path):
        notes = (*notes, f"This is only a part of {path.name}, so Save will ask for a name.")
        path = None
    with loading_qt():
        from svmviz.ui.shell.application import run_window
    return run_window(scene, path, notes, lesson, asks, options.kernel is not None)


def _first_flag(options: argparse.Namespace) -> str | None:
    plain = Parser("svmviz", None)
    add_arguments(plain)
    defaults = vars(plain.parse_args([])) | {"file": options.file}
    return next((flag(name) for name, default in defaults.items() if getattr(options, name) != default), None)
