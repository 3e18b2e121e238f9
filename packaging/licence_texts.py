"""Gathers the licence of everything in the download, and stops the build where it finds none."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
# For each package, the texts that its wheel leaves out.
KEPT = HERE / "licences"
DEBIAN_TEXTS = Path("/usr/share/common-licenses")  # Debian's copyright files refer to these
LICENCE = re.compile(r"licen[cs]e|copying|notice|sboms", re.IGNORECASE)


def gather(sources: Iterable[str], folder: Path) -> None:
    """`sources` are the files that were bundled."""
    owners = {Path(file.locate()).resolve(): package for package in distributions() for file in package.files or ()}
    packages, libraries = {}, []
    for source in (Path(source).resolve() for source in sources):
        if package := owners.get(source):
            packages[package.name] = package
        elif not any(source.is_relative_to(Path(own).resolve()) for own in (HERE.parent, sys.base_prefix)):
            libraries.append(source)
    packages.pop("svmviz", None)
    for package in packages.values():
        _of_package(package, folder)
    for library in libraries:
        _of_library(library, folder / "system")
    _of_python(folder / f"python-{sysconfig.get_python_version()}")


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _of_package(package: Distribution, folder: Path) -> None:
    name = re.sub(r"[-_.]+", "-", package.name).lower()
    folder /= f"{name}-{package.version}"
    for file in package.files or ():
        if LICENCE.search(str(file)) and file.suffix not in (".py", ".pyc", ".pyi") and ".." not in file.parts:
            _copy(Path(file.locate()), folder / "-".join(file.parts[1:] or file.parts).removeprefix("licenses-"))
    for kept in (KEPT / name).glob("*"):
        _copy(kept, folder / kept.name)
    if not folder.exists():
        raise SystemExit(f"{package.name} comes with no licence text. Put one in {KEPT / name}.")


def _of_library(library: Path, folder: Path) -> None:
    if sys.platform == "win32" and library.name.lower().startswith(("api-ms-", "ucrt", "vcruntime", "msvcp")):
        return  # Microsoft's runtime, whose terms are in Python's licence
    found = shutil.which("dpkg") and subprocess.run(["dpkg", "-S", f"*/{library.name}"], capture_output=True).stdout
    if not found:
        raise SystemExit(f"No licence is known for {library}. Build on Debian or Ubuntu, or with python.org's Python.")
    package = found.decode().partition(":")[0]
    _copy(Path("/usr/share/doc", package, "copyright"), folder / package)
    shutil.copytree(DEBIAN_TEXTS, folder / DEBIAN_TEXTS.name, dirs_exist_ok=True)


def _of_python(folder: Path) -> None:
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    if not (texts := [text for place in places for text in place.glob("LICENSE*.txt")]):
        raise SystemExit(f"Python's own licence is not in {places[0]}.")
    _copy(texts[0], folder / "LICENSE.txt")
