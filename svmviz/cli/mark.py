"""Mark a class's answers to a lesson's questions, and write them as CSV."""

import argparse
from pathlib import Path

from svmviz.cli.arguments import Parser, warn
from svmviz.cli.handout import add_lesson_argument, lesson_at
from svmviz.io.reading import naming, read
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.tables import FOR_EXCEL
from svmviz.learning.progress import checkpoint
from svmviz.scene.scene import InputError


def add_arguments(parser: Parser) -> None:
    add_lesson_argument(parser)
    meaning = "a table with a column “variant”, and one for each question, headed by its number"
    parser.add_argument("rows", type=Path, metavar="ANSWERS", help=meaning)
    parser.add_argument("-o", "--output", type=Path, metavar="OUT.csv", help="write here, not to standard output")
    parser.add_argument("--sheet", metavar="S", help="the sheet of ANSWERS, by name or position from 1")


def run(options: argparse.Namespace) -> int:
    from svmviz.course.marking import marked  # or every launch would load the course's checking

    if options.output and options.output.suffix.lower() != ".csv":
        raise InputError("--output needs a name that ends in .csv")
    lesson, table = lesson_at(options.lesson), read(options.rows, options.sheet)
    with naming(options.rows):
        marks = marked(lesson, table, lambda done, total, _: checkpoint(done / total))
    if options.output:
        write_file(options.output, FOR_EXCEL + marks.text)
    else:
        print(marks.text, end="")
    for note in (*marks.notes, *marks.unjudged):
        warn(note)
    return 0
