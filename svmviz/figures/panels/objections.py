"""Why a panel has nothing to show, in one line."""

from svmviz.learning.capabilities import Capability
from svmviz.scene.scene import Scene

OPEN_ONE = "This is for two classes. Choose a two-class problem under the confusion matrix, in the Classes layout."
OPEN_A_TAG = "This is for one tag. Choose its problem under the table in the Tags layout."
# Of several that are missing, the first is named.
WITHOUT = {
    Capability.TAGS: "This panel is for tags. Choose them under More options.",
    Capability.OUTPUTS: "This panel is for the structured SVM. Choose it as the machine.",
    Capability.EACH_CLASS: "This panel is for classes. With tags, the cost is the number that are wrong.",
    Capability.CLASSIFIES: "This panel is for machines that give each point a class.",
    Capability.TWO_SIDES: "This panel is for two classes.",
    Capability.ONE_FUNCTION: "This panel is for a single function f.",
    Capability.CROSS_VALIDATION: "This panel needs right answers to count errors against, and this machine uses none.",
    Capability.TEXTBOOK: "This panel is for the plain SVM.",
    Capability.PROGRAMME: "This panel is for the SVM. Choose it as the machine.",
    Capability.OBJECTIVE: "This machine minimises no objective.",
    Capability.EXPANSION: "This machine's f is not a sum over α.",
    Capability.ALPHA: "This machine gives the points no weights α.",
}


def what_is_missing(scene: Scene, needs: Capability, can_open_one: bool) -> str:
    """`can_open_one` says that one of a many-class machine's two-class problems would do in its place."""
    if scene.has(needs):
        return ""
    machine = scene.machine if can_open_one and scene.has(Capability.MEMBERS) else scene.spec.learner
    if machine.has(needs):
        return OPEN_A_TAG if scene.tags else OPEN_ONE
    sentences = (sentence for needed, sentence in WITHOUT.items() if needed in needs and not machine.has(needed))
    return next(sentences, "This panel is not for this machine.")


def needs_mercer(scene: Scene) -> str:
    return "" if scene.kernel.always_mercer else "This panel needs a kernel that always meets Mercer's condition."
