import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent
READ_THE_GUIDE = """
from PySide6.QtWidgets import QApplication
from svmviz.ui.manual.window import Browser
from svmviz.ui.manual.page import FOLDER
from svmviz.ui.state.theme import Theme
browser = Browser(Theme(QApplication([])))
browser.go_to("guide.md")
print(FOLDER, *browser.page.headings, browser.toHtml().count("<img"), sep="\\n")
"""


def test_the_wheel_holds_every_file_and_finds_its_presets_and_manual_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in ("svmviz", "resources", "docs"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    expected = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "setup.py", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "-wnx", "-o", tmp_path, source], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        held = {
            name.replace("svmviz_resources", "resources").replace("svmviz/docs", "docs") for name in wheel.namelist()
        }
        # Only the README shows the animation, and it would add 2 MB to the wheel.
        assert expected - held == {"docs/screenshots.py", "docs/images/drag.gif"}
        wheel.extractall(tmp_path / "site")

    script = (
        "import svmviz_resources as r; from svmviz.cli import main; print(r.__file__); main('fit --preset xor'.split())"
    ) + READ_THE_GUIDE
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.startswith(os.fsencode(tmp_path / "site"))
    assert b"optimal" in done.stdout
    lines = done.stdout.splitlines()
    assert {os.fsencode(tmp_path / "site" / "svmviz" / "docs"), b"the-plot"} <= set(lines)
    assert int(lines[-1]) == (ROOT / "docs" / "guide.md").read_text("utf-8").count("![")
