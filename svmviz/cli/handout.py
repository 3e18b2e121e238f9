"""Write a lesson as a web page or PDF, as a sheet for each student with a key, or as a Moodle bank."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, warn
from svmviz.cli.qt import drawing, loading_qt
from svmviz.course.handouts import BANK_SUFFIX, HANDOUT_FORMATS, MAX_VARIANTS
from svmviz.course.lesson import Lesson
from svmviz.course.lesson_file import SHIPPED, read_any, shipped_lesson
from svmviz.scene.scene import InputError


def add_lesson_argument(parser: Parser) -> None:
    parser.add_argument("lesson", type=Path, metavar="LESSON", help=f"a lesson file, or one of {', '.join(SHIPPED)}")


def add_arguments(parser: Parser) -> None:
    add_lesson_argument(parser)
    meaning = "an .html or .pdf file; with --variants, a new or empty folder, or an .xml file for Moodle"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=meaning)
    parser.add_argument("--answers", action="store_true", help="add the answers and the worked solutions")
    parser.add_argument("--variants", type=int, metavar="N", help="write N sheets with fresh points, and key.csv")
    parser.add_argument("--pdf", action="store_true", help="make the variants PDFs, and not web pages")


def run(options: argparse.Namespace) -> int:
    count, output = options.variants, options.output
    names_a_file = output.suffix.lower() in HANDOUT_FORMATS
    is_bank = output.suffix.lower() == BANK_SUFFIX and not output.is_dir()
    if is_bank and (options.answers or options.pdf):
        raise InputError("a Moodle bank takes neither --answers nor --pdf")
    if options.pdf and count is None:
        raise InputError("--pdf is for --variants; for one handout, give a name that ends in .pdf")
    if count is None and not (names_a_file or is_bank):
        raise InputError(f"{output} must end in {' or '.join(HANDOUT_FORMATS)}; a folder needs --variants")
    if count is not None and not 1 <= count <= MAX_VARIANTS:
        raise InputError(f"--variants must be from 1 to {MAX_VARIANTS}")
    if count and names_a_file and not output.is_dir():
        raise InputError(f"--variants writes a folder of sheets, and {output} is the name of a file")
    lesson = lesson_at(options.lesson)
    with loading_qt():
        from svmviz.course.handouts.making import bank, handout, variants
    with drawing() as report:
        if is_bank:
            notes = bank(lesson, count or 1, output, report)
        elif count:
            notes = variants(lesson, count, output, options.answers, report, ".pdf" if options.pdf else ".html")
        else:
            notes = handout(lesson, output, options.answers, report)
    for note in notes:
        warn(note)
    return 0


def lesson_at(path: Path) -> Lesson:
    if lesson := shipped_lesson(path):
        return lesson
    if not path.exists():
        raise InputError(f"{path} is no file, and none of the lessons that come with svmviz: {', '.join(SHIPPED)}")
    if not isinstance(source := read_any(path), Lesson):
        raise InputError(
            f"{path} is no lesson. To make one, open points in the window and add them as a step under Lessons"
        )
    return source
