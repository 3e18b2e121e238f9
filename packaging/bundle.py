"""Makes the download from the svmviz that is installed in this Python. `packaging/build` sets that Python up."""

import platform
import shutil
import subprocess
import sys
from pathlib import Path

import PyInstaller.__main__
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from svmviz import __version__

HERE = Path(__file__).resolve().parent
WORK, DIST = HERE.parent / "build" / "bundle", HERE.parent / "dist"
FOLDER = DIST / "svmviz"
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
MOST_MEGABYTES = 350


def draw_icon() -> None:
    """PyInstaller turns a PNG into Windows' and macOS's own formats."""
    reader = QImageReader(str(HERE.parent / "resources" / "icon.svg"))
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(str(WORK / "icon.png")):
        raise SystemExit(f"The icon was not drawn: {reader.errorString()}")


def fill_folder() -> None:
    made = WORK / "made"
    PyInstaller.__main__.run(
        [str(HERE / "svmviz.spec"), f"--distpath={made}", f"--workpath={WORK}", "--log-level=WARN"]
    )
    if SYSTEM == "macos":
        FOLDER.mkdir(parents=True)
        shutil.move(made / "svmviz.app", FOLDER)
        (FOLDER / "svmviz").symlink_to("svmviz.app/Contents/MacOS/svmviz")
    else:
        DIST.mkdir(exist_ok=True)
        shutil.move(made / "svmviz", FOLDER)
        shutil.copytree(HERE / SYSTEM, FOLDER, dirs_exist_ok=True)
    if SYSTEM == "windows":
        # Of the two, a terminal takes the .com for `svmviz`, and Explorer gives the .exe the icon.
        (FOLDER / "console.exe").rename(FOLDER / "svmviz.com")
        # Windows has a C runtime of its own. Wine's lacks what numpy needs, and it seeks another only here.
        for runtime in FOLDER.glob("*/ucrtbase.dll"):
            shutil.copy(runtime, FOLDER)
    if SYSTEM == "linux":
        shutil.copy(HERE.parent / "resources" / "icon.svg", FOLDER / "svmviz.svg")
        # Python's own libraries often keep their debugging symbols. Stripping those of wheels can break them.
        subprocess.run(["strip", *FOLDER.glob("*/libpython*"), *FOLDER.glob("*/*/lib-dynload/*.so")], check=True)
    shutil.move(WORK / "licences", FOLDER)
    shutil.copy(HERE / "README.txt", FOLDER)


def try_it() -> None:
    """A job on several cores, formulas, a PDF and a lesson: between them they load most of what is bundled."""
    program = FOLDER / ("svmviz.com" if SYSTEM == "windows" else "svmviz")
    for command in ("tune --preset moons", "explain --preset xor -o xor.pdf", "handout homework -o homework.html"):
        done = subprocess.run([program, *command.split()], cwd=WORK, capture_output=True, encoding="utf-8")
        if done.returncode or "svmviz:" in done.stderr:
            raise SystemExit(f"The download fails at “svmviz {command}”:\n{done.stderr}")


def main() -> None:
    for folder in (WORK, FOLDER):
        shutil.rmtree(folder, ignore_errors=True)
    WORK.mkdir(parents=True)
    draw_icon()
    fill_folder()
    try_it()
    megabytes = sum(path.lstat().st_size for path in FOLDER.rglob("*")) / 1e6
    if megabytes > MOST_MEGABYTES:
        raise SystemExit(f"{FOLDER} takes {megabytes:.0f} MB, and may take {MOST_MEGABYTES}.")
    name = DIST / f"svmviz-{__version__}-{SYSTEM}-{platform.machine().lower()}"
    # A zip file would lose the links, and the right to run.
    archive = shutil.make_archive(str(name), "zip" if SYSTEM == "windows" else "gztar", DIST, FOLDER.name)
    print(f"{FOLDER}: {megabytes:.0f} MB\n{archive}: {Path(archive).stat().st_size / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
