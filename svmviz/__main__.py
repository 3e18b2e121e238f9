"""The `svmviz` command's process."""

import signal


def main() -> int:
    # Ctrl+C ends the process at once. As an exception, it would break numpy's and Qt's imports in ways of their own.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    import svmviz.cli

    return svmviz.cli.main()


if __name__ == "__main__":
    raise SystemExit(main())
