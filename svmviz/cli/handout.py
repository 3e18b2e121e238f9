"""Write a lesson as a web page or PDF, or as a sheet for each student with a key."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from svmviz.cli.arguments import Parser, warn
from svmviz.cli.qt import loading_qt
from svmviz.scene.lesson import Lesson
from svmviz.scene.lesson_file import SHIPPED, shipped_lesson
from svmviz.scene.reading import read_any
from svmviz.scene.scene import InputError

if TYPE_CHECKING:
    from svmviz.ui.handouts.press import Progress

FEWEST_LOGGED = 20  # variants; fewer are done too soon to be worth a line in a log


def add_arguments(parser: Parser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON", help=f"a lesson file, or one of {', '.join(SHIPPED)}")
    meaning = "an .html or .pdf file; with --variants, a new or empty folder"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=meaning)
    parser.add_argument("--answers", action="store_true", help="add the answers and the worked solutions")
    parser.add_argument("--variants", type=int, metavar="N", help="write N sheets with fresh points, and key.csv")


def run(options: argparse.Namespace) -> int:
    from svmviz.report.handouts import HANDOUT_FORMATS  # these would delay every other command
    from svmviz.report.handouts.variants import MAX_VARIANTS

    count, output = options.variants, options.output
    names_a_file = output.suffix.lower() in HANDOUT_FORMATS
    if count is None and not names_a_file:
        raise InputError(f"{output} must end in {' or '.join(HANDOUT_FORMATS)}; a folder needs --variants")
    if count is not None and not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"--variants must be from 1 to {MAX_VARIANTS}")
    if count and names_a_file and not output.is_dir():
        raise InputError(f"--variants writes a folder of web pages, and {output} is the name of a file")
    lesson = _lesson(options.lesson)
    with loading_qt():
        from svmviz.ui.export.slide import start_without_display
        from svmviz.ui.handouts import making
        from svmviz.ui.handouts.press import Press
        from svmviz.ui.shell.collector import Collector
    start_without_display()
    press = Press()
    press.progressed.connect(_show)
    task = making.variants(lesson, count, output, options.answers) if count else None
    collector = Collector(press)
    try:
        notes = press.run(task or making.handout(lesson, output, options.answers))
    finally:
        collector.stop()
        if sys.stderr.isatty():
            print("\r" + " " * 30, end="\r", file=sys.stderr, flush=True)
    for note in notes:
        warn(note)
    return 0


def _lesson(path: Path) -> Lesson:
    if lesson := shipped_lesson(path):
        return lesson
    if not path.exists():
        raise InputError(f"{path} is no file, and none of the lessons that come with svmviz: {', '.join(SHIPPED)}")
    if not isinstance(source := read_any(path), Lesson):
        raise InputError(
            f"{path} is no lesson. To make one, open points in the window and add them as a step under Lessons"
        )
    return source


def _show(progress: "Progress") -> None:
    """A terminal gets one line that is written over, and a log a line at each tenth of many variants."""
    done, total = progress.done, progress.total
    text = f"{progress.unit} {done} of {total}"
    if sys.stderr.isatty():
        print(f"\r{text}", end="", file=sys.stderr, flush=True)
    elif progress.unit == "variant" and total >= FEWEST_LOGGED and done and 10 * done % total < 10:
        print(f"svmviz: {text}", file=sys.stderr, flush=True)
