"""Open the window: see why a support vector machine draws the boundary it does."""

import argparse

from svmviz.cli.arguments import Parser, add_scene_arguments, flag, imported_from
from svmviz.cli.qt import loading_qt
from svmviz.cli.saving import holds_all_of
from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import lesson_in, shipped_lesson
from svmviz.io.reading import SCENE_SUFFIX, IsALesson
from svmviz.io.reading.choice import UnclearLabel
from svmviz.io.reading.importing import Imported
from svmviz.scene.edits import new_drawing, ready_to_draw
from svmviz.scene.scene import InputError
from svmviz.version import __version__


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    parser.add_argument("--open", action="store_true", help="say in the window, not here, if FILE cannot be read")
    parser.add_argument(
        "--version", action="version", version=f"svmviz {__version__}", help="print the version and exit"
    )


def run(options: argparse.Namespace) -> int:
    lesson = shipped_lesson(options.file) if options.file else None
    path, asks = None if lesson else options.file, False
    try:
        opened, lesson = (Imported(lesson.steps[0].scene), lesson) if lesson else _read(options)
    except InputError as error:
        if _first_flag(options) or not (options.open or isinstance(error, UnclearLabel)):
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


def _read(options: argparse.Namespace) -> tuple[Imported, Lesson | None]:
    try:
        return imported_from(options, required=False), None
    except IsALesson as found:
        if found.path != options.file:
            raise
        lesson = lesson_in(found)
        return Imported(lesson.steps[0].scene), lesson


def _first_flag(options: argparse.Namespace) -> str | None:
    plain = Parser("svmviz", None)
    add_arguments(plain)
    defaults = vars(plain.parse_args([])) | {"file": options.file, "open": options.open}
    return next((flag(name) for name, default in defaults.items() if getattr(options, name) != default), None)
