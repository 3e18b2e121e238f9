"""Write a lesson as a web page or PDF, or as a sheet for each student with a key."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, warn
from svmviz.cli.qt import drawing, loading_qt
from svmviz.course.handouts import HANDOUT_FORMATS, MAX_VARIANTS
from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import SHIPPED, read_any, shipped_lesson
from svmviz.scene.scene import InputError


def add_arguments(parser: Parser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON", help=f"a lesson file, or one of {', '.join(SHIPPED)}")
    meaning = "an .html or .pdf file; with --variants, a new or empty folder"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=meaning)
    parser.add_argument("--answers", action="store_true", help="add the answers and the worked solutions")
    parser.add_argument("--variants", type=int, metavar="N", help="write N sheets with fresh points, and key.csv")


def run(options: argparse.Namespace) -> int:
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
        from svmviz.course.handouts.making import handout, variants
    with drawing() as report:
        if count:
            notes = variants(lesson, count, output, options.answers, report)
        else:
            notes = handout(lesson, output, options.answers, report)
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
