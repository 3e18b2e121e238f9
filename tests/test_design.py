"""The rules of docs/architecture.md that import-linter cannot hold."""

import re
from pathlib import Path

import pytest

from svmviz.learning.kernels import ALL_KERNELS
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.tasks import __all__ as task_names

SOURCE = Path(__file__).parent.parent / "svmviz"
TASKS = "|".join(name for name in task_names if name.isupper())
RULES = {
    "nothing switches on the task": (
        "",
        rf"(==|!=|\bis|\bis not|\bin) \(?(?<!\.)({TASKS})\b|task\.name *(==|!=|in)|isinstance\(.*task,",
    ),
    "no panel asks for a machine's class": (
        "*/panels",
        r"isinstance\([^)]*(machine|learner)|machine\.name\b|len\([\w.]*role_names",
    ),
    "no task knows a machine": ("learning/tasks", "|".join(rf"\b{kind.__name__}\(" for kind in MACHINES.values())),
    "no reader names a flag": ("scene", r"\s--[A-Za-z]"),
    "analysis has no sentences": ("analysis", r"""(?<!")"[A-Z][^"\n]* [^"\n]*\."(?!")"""),
}


@pytest.mark.parametrize("rule", RULES)
def test_the_source_keeps_to(rule):
    folder, breach = RULES[rule]
    lines = (
        (path.name, line)
        for path in SOURCE.glob(f"{folder or '.'}/**/*.py")
        for line in path.read_text("utf-8").splitlines()
    )
    assert [(name, line) for name, line in lines if re.search(breach, line)] == []


def test_only_what_is_about_one_kernel_asks_for_its_class():
    about = {
        "remedies.py": {"Gaussian"},  # advice to try it
        "status.py": {"Gaussian"},  # the offer of a closed region
        "formula_controls.py": {"Formula", "FeatureMap"},
        "last_used.py": {"Gaussian"},  # remembered even at its default
    }
    kinds = "|".join(kind.__name__ for kind in ALL_KERNELS.values())
    for path in SOURCE.rglob("*.py"):
        switches = re.findall(r"isinstance\([^)]*\)|\bcase \w+\(|kernel [=!]= \w+\(", path.read_text("utf-8"))
        assert set(re.findall(rf"\b({kinds})\b", " ".join(switches))) <= about.get(path.name, set()), path
