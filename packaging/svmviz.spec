# What PyInstaller puts in the download. `bundle.py` runs this.
import re
import sys
from pathlib import Path

from PyInstaller.building.build_main import COLLECT, EXE, PYZ, Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.depend.bindepend import binary_dependency_analysis
from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from svmviz import __version__

HERE = Path(SPECPATH)
WORK = Path(workpath).parent
sys.path.append(str(HERE))
from licence_texts import gather

WITH_DATA = ("svmviz", "svmviz_resources", "ziamath", "ziafont", "latex2mathml", "chardet")
UNUSED_MODULES = [
    *("tkinter", "ssl", "_hashlib", "sqlite3", "readline", "curses", "setuptools", "pkg_resources", "pip"),
    *("pandas", "sklearn", "matplotlib", "pytest", "hypothesis"),  # where they happen to be installed
    *(f"cvxopt.{name}" for name in ("dsdp", "fftw", "glpk", "gsl")),
    *(f"scipy.{name}" for name in ("cluster", "signal", "stats", "integrate", "interpolate", "io._fast_matrix_market._fmm_core")),
    *(f"PIL.{name}" for name in ("_avif", "_webp", "_imagingft", "_imagingcms", "_imagingtk", "ImageQt")),
    *(f"PySide6.Qt{name}" for name in ("Network", "Qml", "Quick", "UiTools")),
]
USED_PLUGINS = re.compile(
    r"q(xcb|wayland|offscreen|windows|cocoa|svg|svgicon|gif|ico|jpeg|xdgdesktopportal|macstyle)\."
    r"|compose|ibus|xdg-shell|bradient|adwaita"
)


def is_used(name):
    """Of Qt's plugins, only those that show a window and read pictures; and none of its translations."""
    parts = Path(name).parts
    if "plugins" in parts:
        return bool(USED_PLUGINS.search(parts[-1]))
    return "translations" not in parts and parts[-1] != "opengl32sw.dll"


found = Analysis(
    [str(HERE / "launch.py")],
    datas=[file for package in WITH_DATA for file in collect_data_files(package)],
    hiddenimports=["svmviz_resources", *collect_submodules("chardet")],
    excludes=UNUSED_MODULES,
)
# Libraries are sought afresh, or those that only the dropped plugins need, such as all of GTK, would stay.
roots = [entry for entry in found.binaries if is_used(entry[0]) and (entry[2] == "EXTENSION" or "plugins" in entry[0])]
folders = sorted({str(Path(source).parent) for _, source, kind in found.binaries if kind != "SYMLINK"})
roots += [entry for entry in found.binaries if "python" in Path(entry[0]).name.lower() and entry[2] == "BINARY"]
needed = {Path(name).name.lower() for name, _, _ in binary_dependency_analysis(roots, folders, set())}
binaries = [entry for entry in found.binaries if Path(entry[0]).name.lower() in needed]
datas = [
    entry
    for entry in found.datas
    if is_used(entry[0]) and (entry[2] != "SYMLINK" or Path(entry[0]).name.lower() in needed or sys.platform == "darwin")
]
bundled = [*found.pure, *found.scripts, *binaries, *datas]
gather((source for _, source, kind in bundled if kind != "SYMLINK" and source != "-"), WORK / "licences")

modules, icon = PYZ(found.pure), None if sys.platform == "linux" else str(WORK / "icon.png")
programs = {"svmviz": sys.platform == "linux"} | ({"console": True} if sys.platform == "win32" else {})
executables = [
    EXE(modules, found.scripts, name=name, console=console, icon=icon, exclude_binaries=True)
    for name, console in programs.items()
]
folder = COLLECT(*executables, binaries, datas, name="svmviz")
if sys.platform == "darwin":
    documents = [
        {"CFBundleTypeName": f"svmviz {kind}", "CFBundleTypeExtensions": [suffix], "CFBundleTypeRole": "Editor"}
        for kind, suffix in (("scene", "svmviz"), ("lesson", "svmlesson"))
    ]
    BUNDLE(folder, name="svmviz.app", icon=icon, version=__version__, info_plist={"CFBundleDocumentTypes": documents})
