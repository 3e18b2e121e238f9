"""Speed and memory against scikit-learn, as ratios in one run:  python -m tests.benchmarks [PART ...]"""

import argparse
import os
import platform
import tempfile
from importlib import import_module

PARTS = (
    "fits",
    "grid",
    "shapes",
    "frames",
    "launch",
    "corners",
    "tuning",
    "commands",
    "leave_one_out",
    "machines",
    "outputs",
    "handouts",
    "endurance",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"some of {', '.join(PARTS)}; all by default")
parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 20_000], metavar="N")
options = parser.parse_args()

# Set before numpy loads, and inherited by the processes that the parts start.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
if platform.system() == "Linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
print(
    platform.platform(),
    "· Python",
    platform.python_version(),
    "· Qt on",
    os.environ.get("QT_QPA_PLATFORM", "a display"),
)
with tempfile.TemporaryDirectory() as home:
    os.environ["SVMVIZ_HOME"] = home
    for part in options.parts or PARTS:
        import_module(f"tests.benchmarks.{part}").run(options.sizes)
