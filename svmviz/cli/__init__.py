"""The command line: arguments in, one command run."""

import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import TextIO

from svmviz.cli import bounds, explain, fit, gram, handout, mark, plot, predict, solve, tune, why, window
from svmviz.cli.arguments import Parser
from svmviz.cli.progress import showing_progress
from svmviz.cli.saving import check_output
from svmviz.scene.scene import InputError

COMMANDS = {
    "fit": fit,
    "gram": gram,
    "plot": plot,
    "tune": tune,
    "bounds": bounds,
    "why": why,
    "predict": predict,
    "explain": explain,
    "solve": solve,
    "handout": handout,
    "mark": mark,
}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 with a result, 1 when none exists, 2 for a bad file or flag, or output that cannot be written."""
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)
    try:
        try:
            return _run(list(sys.argv[1:] if argv is None else argv))
        finally:
            sys.stdout.flush()  # also after --help, which leaves by SystemExit
    except InputError as error:
        return _fail(str(error))
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough.
        _abandon(sys.stdout)
        _abandon(sys.stderr)
        return 141
    except OSError as error:
        _abandon(sys.stdout)
        return _fail(f"the output was not written: {error}")


def _run(words: list[str]) -> int:
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        command, parser = COMMANDS[name], Parser(f"svmviz {name}", COMMANDS[name].__doc__)
    else:
        listing = "".join(f"\n  svmviz {name:<7} {module.__doc__}" for name, module in COMMANDS.items())
        command, parser = window, Parser("svmviz", window.__doc__, f"commands that need no display:{listing}")
    command.add_arguments(parser)
    for typed in ("--formula", "--map"):
        if typed in words[:-1] and not words[(at := words.index(typed)) + 1].startswith("--"):
            words[at : at + 2] = [f"{typed}={words[at + 1]}"]  # or -dist would be taken for a flag
    options = parser.parse_args(words)
    check_output(options)
    with nullcontext() if command is window else showing_progress():
        return int(command.run(options))


def _prepared(stream: TextIO | None) -> TextIO:
    """A stream is None under pythonw, or when the shell has closed it."""
    if stream is None or stream.closed:
        return io.StringIO()
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    return stream


def _fail(message: str) -> int:
    try:
        print("svmviz:", *message.splitlines(), file=sys.stderr)
    except OSError:
        _abandon(sys.stderr)
    return 2


def _abandon(stream: TextIO) -> None:
    """Python would try an open stream again on exit, and complain."""
    with suppress(OSError):
        stream.close()
