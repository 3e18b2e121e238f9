import os
import subprocess
import sys
from xml.etree import ElementTree

from svmviz.cli import main


def test_points_without_a_fit_are_drawn_with_no_display_and_labels_stay_text(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,label\n0,0,<=50K\n1,1,<=50K\n0,1,=1+1\n1,0,=1+1\n")
    words = [sys.executable, "-m", "svmviz", "plot", "in.csv", "--kernel", "linear", "--C", "inf", "-o", "out.svg"]
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    assert subprocess.run(words, cwd=tmp_path, env=env, check=False).returncode == 1
    text = "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert all(part in text for part in ("<=50K", "=1+1", "No fit"))


def test_an_unknown_suffix_is_refused(tmp_path):
    assert main(["plot", "--preset", "xor", "-o", str(tmp_path / "out.gif")]) == 2
    assert not list(tmp_path.iterdir())
