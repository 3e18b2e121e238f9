"""The command line: arguments in, one command run."""

import io
import os
import sys
from collections.abc import Sequence

from svmviz.cli import bounds, fit, gram, plot, tune, window
from svmviz.cli.arguments import Parser
from svmviz.scene.scene import InputError

COMMANDS = {"fit": fit, "gram": gram, "plot": plot, "tune": tune, "bounds": bounds}


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status: 0 with a result, 1 when none exists, 2 for a bad file or flag."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if words and words[0] in COMMANDS:
        name = words.pop(0)
        command, parser = COMMANDS[name], Parser(f"svmviz {name}", COMMANDS[name].__doc__)
    else:
        listing = "".join(f"\n  svmviz {name:<7} {module.__doc__}" for name, module in COMMANDS.items())
        command, parser = window, Parser("svmviz", window.__doc__, f"commands that need no display:{listing}")
    command.add_arguments(parser)
    try:
        status = int(command.run(parser.parse_args(words)))
        sys.stdout.flush()
        return status
    except InputError as error:
        print("svmviz:", *str(error).splitlines(), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would complain again as it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
