import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_wheel_holds_every_file_and_finds_its_presets_outside_the_checkout(tmp_path):
    source = tmp_path / "source"
    for folder in ("svmviz", "resources"):
        shutil.copytree(ROOT / folder, source / folder, ignore=shutil.ignore_patterns("__pycache__", ".*"))
    expected = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run([sys.executable, "-m", "build", "-wnx", "-o", tmp_path, source], check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert expected <= {name.replace("svmviz_resources", "resources") for name in wheel.namelist()}
        wheel.extractall(tmp_path / "site")

    script = (
        "import svmviz_resources as r; from svmviz.cli import main; print(r.__file__); main('fit --preset xor'.split())"
    )
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True)
    assert done.stdout.startswith(os.fsencode(tmp_path / "site"))
    assert b"optimal" in done.stdout
