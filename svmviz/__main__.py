"""The `svmviz` command's process."""

import signal
import sys


def main() -> int:
    # Ctrl+C ends the process at once. As an exception, it would break numpy's and Qt's imports in ways of their own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    import svmviz

    if sys.argv[1:] == ["--version"]:  # the commands take half a second to load
        print("svmviz", svmviz.__version__)
        return 0
    import svmviz.cli
    from svmviz.learning.parallel import use_all_cores

    use_all_cores()
    return svmviz.cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
