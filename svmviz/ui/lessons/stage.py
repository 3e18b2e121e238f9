"""All that a step shows besides its scene and its words: taken from the window, and put back."""

from dataclasses import replace

from svmviz.scene.lesson import TOGGLES, Step
from svmviz.ui.panels import LAYOUTS, PANELS
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.tools import HIDE
from svmviz.ui.state.window_state import WindowState


def staged(step: Step, state: WindowState, workspace: Workspace) -> Step:
    """The step, showing what the window shows now."""
    name = workspace.layout_name
    layout = name if name in LAYOUTS else tuple(workspace.shown)
    return replace(step, layout=layout, toggles=state.tools.toggles.intersection(TOGGLES))


def set_stage(step: Step, state: WindowState, workspace: Workspace, hidden: bool) -> None:
    """For a step whose scene is loaded. `hidden` hides the answer, whatever the step says."""
    toggles = step.toggles | {HIDE} if hidden else step.toggles
    for name in TOGGLES:
        if (name in toggles) != (name in state.tools.toggles):
            state.tools.set_toggle(name, name in toggles)
    panels = LAYOUTS.get(step.layout, (step.layout,)) if isinstance(step.layout, str) else step.layout
    if step.layout and (unknown := [name for name in panels if name not in PANELS]):
        state.messages.notify(f"This step asks for “{unknown[0]}”, which is no layout or panel of this svmviz.")
    elif step.layout:
        workspace.show_panels(list(panels))
