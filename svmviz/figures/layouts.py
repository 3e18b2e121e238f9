"""The named sets of panels: what each holds, where it is listed, and for which scenes."""

from svmviz.learning.capabilities import Capability
from svmviz.scene.result import gets_table_window
from svmviz.scene.scene import Scene

# The first is the one that a new user sees. Saved lessons hold these names.
LAYOUTS: dict[str, tuple[str, ...]] = {
    "Margins": ("gram", "alpha", "perceptron"),
    "Why": ("terms", "objective", "alpha"),
    "Kernels": ("gram", "feature-space", "kernel-table"),
    "Perceptron": ("perceptron", "steps", "rivals"),
    "Worked solution": ("solution",),
    "By hand": ("by-hand",),
    "Solving": ("steps", "programme"),
    "Generalisation": ("bounds", "risk", "map"),
    "Path": ("path", "alpha"),
    "Shattering": ("shattering",),
    "Scores": ("scores", "confusion", "curves"),
    "Classes": ("confusion", "gram", "alpha"),
    "Sparsity": ("weights", "alpha"),
    "Rows": ("confusion", "alpha"),
    "Tags": ("tags", "alpha"),
    "Costs": ("costs", "confusion"),
    "Table": ("scores", "columns", "alpha"),
    "This row": ("row", "columns", "alpha"),
    "Tuning": ("map", "scores"),
}
FIRST = next(iter(LAYOUTS))
PROBING = "Why"  # it comes with the probe, whose terms it adds up
MOST_SHOWN = 3
# These are one subject: the first is listed, and tabs lead to the others.
SOLUTION = ("Worked solution", "By hand", "Solving")
# What a drawing is offered, in the order of the keys 1 to 9.
WITH_KEYS = ("Margins", "Why", "Kernels", "Perceptron", SOLUTION[0], "Generalisation", "Path", "Shattering", "Scores")
GROUPS = {
    "The model": (
        *("Table", "This row", "Classes", "Sparsity", "Tags", "Costs"),
        *("Margins", "Why", "Kernels", "Perceptron", *SOLUTION),
    ),
    "How good it is": ("Tuning", "Generalisation", "Path", "Shattering", "Scores", "Rows"),
}
# Each takes the place of the first layout in a scene that has this capability.
COUNTERPARTS = {
    "Tags": Capability.TAGS,
    "Costs": Capability.OUTPUTS | Capability.EACH_CLASS,
    "Classes": Capability.MEMBERS,
    "Sparsity": Capability.FEATURE_WEIGHTS,
}
OF_TWO_SIDES = ("Perceptron", "Path", "Shattering", *SOLUTION)

TABLE, ONE_ROW, TUNING = "Table", "This row", "Tuning"


def first_layout(scene: Scene) -> str:
    """For a table, many classes or a sparse machine, another takes the place of the first."""
    suited = next((name for name, sign in COUNTERPARTS.items() if scene.has(sign)), FIRST)
    return TABLE if gets_table_window(scene) and suited in (FIRST, "Classes") else suited


def applies(layout: str, scene: Scene) -> bool:
    """False where its panels would only say that they are for something else."""
    if layout in (TABLE, ONE_ROW, TUNING):
        return scene.has_coordinates and scene.data.is_table
    if layout == "Rows":
        return scene.data.is_table or bool(len(scene.test_rows))
    if layout == "Sparsity":  # with many classes, the two-class problems have weights too
        return scene.machine.has(Capability.FEATURE_WEIGHTS) or (
            scene.kernel.is_linear and len(scene.input_columns) > 2
        )
    if layout in COUNTERPARTS:
        return scene.has(COUNTERPARTS[layout])
    return layout not in OF_TWO_SIDES or scene.machine.has(Capability.TWO_SIDES)
