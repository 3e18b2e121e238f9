"""What the download runs."""

import ctypes
import multiprocessing
import sys
import warnings

from svmviz.__main__ import main

PARENT_PROCESS = -1

if __name__ == "__main__":
    if "-Wignore:resource_tracker" in sys.argv:  # PyInstaller knows that helper only if it has the same options
        sys.warnoptions.append("ignore:resource_tracker")
        warnings.filterwarnings("ignore", "resource_tracker")
    multiprocessing.freeze_support()
    if sys.platform == "win32" and sys.stdout is None:  # svmviz.exe, which has no console of its own
        if ctypes.windll.kernel32.AttachConsole(PARENT_PROCESS):
            sys.stdout = sys.stderr = open("CONOUT$", "w", encoding="utf-8")  # noqa: SIM115
        elif len(sys.argv) == 2:  # a file that was dropped on it, or given to it by Open with
            sys.argv.insert(1, "--open")
    raise SystemExit(main())
