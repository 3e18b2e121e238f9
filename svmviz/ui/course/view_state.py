"""A step's view state: read from the window, and applied to it."""

from dataclasses import replace
from functools import partial

from svmviz.course.lesson import TOGGLES, Step
from svmviz.course.view_state import (
    BrushOptions,
    ScoringOptions,
    StepView,
    WindowOptions,
    held_columns,
    pins_from_json,
    pins_to_json,
    refitted,
)
from svmviz.figures.layouts import LAYOUTS
from svmviz.figures.plot.toggles import HIDE, MORE, UNLOCKED
from svmviz.scene.fields import settings_to_json
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.window_state import WindowState


def as_shown(step: Step, state: WindowState, workspace: Workspace) -> Step:
    """The step, showing what the window shows now. Its scene must be the one on the plot."""
    view, tools, shown = state.view, state.tools, tuple(workspace.shown)
    held = {column: name for name, column in held_columns(view.scene).items()}
    window = WindowOptions(
        tool=tools.tool,
        brush=BrushOptions.of(tools.brush),
        snap="snap" in tools.toggles,
        more_options=MORE in tools.toggles,
        unlocked=UNLOCKED in tools.toggles,
        selected=tuple(view.scene.all_numbers[view.selected].tolist()),
        probe=None if view.probe is None else tuple(view.probe.tolist()),
        held_column=None if state.viewport.held_column is None else held.get(state.viewport.held_column),
        scoring=ScoringOptions(view.source.name.lower() if view.source else None),
        kernels=tuple(map(settings_to_json, view.kernels)),
        pins=pins_to_json(step.scene, state.overlays.pins),
        foremost=workspace.foremost,
        enlarged=workspace.enlarged,
    )
    saved = StepView(window, shown, {name: workspace.panels[name].as_shown for name in shown}).saved(view.scene)
    layout = workspace.layout_name if workspace.layout_name in LAYOUTS else shown
    return replace(step, layout=layout, toggles=tools.toggles.intersection(TOGGLES), view_state=saved)


def apply_view_state(step: Step, state: WindowState, workspace: Workspace, hidden: bool) -> None:
    """For a step whose scene is loaded. `hidden` hides the answer, whatever the step says."""
    scene, tools, selection = state.document.scene, state.tools, state.selection
    wanted = StepView.of(step, scene, workspace.shown)
    window, view = wanted.window, wanted.window.view_state(scene)
    state.viewport.set_stretched(scene.projection.opens_stretched)
    state.viewport.set_view(scene.view)
    state.viewport.set_held_column(held_columns(scene)[window.held_column] if window.held_column is not None else None)
    toggles = {name: name in step.toggles or (hidden and name == HIDE) for name in TOGGLES}
    for name, on in (toggles | {"snap": window.snap, MORE: window.more_options, UNLOCKED: window.unlocked}).items():
        if on != (name in tools.toggles):
            tools.set_toggle(name, on)
    tools.set_tool(window.tool)
    tools.set_brush(window.brush.as_brush())
    selection.hover(())
    selection.select(view.selected)
    selection.set_probe(view.probe)
    state.scoring.set_source(view.source)
    state.last_used.start_again(list(view.kernels))
    state.overlays.unpin()
    if window.pins and step.scene.same_columns(scene):
        state.overlays.pin_later(partial(pins_from_json, step.scene, window.pins), refitted)
    if step.layout != "" or list(wanted.shown) != workspace.shown:
        workspace.show_for_step(list(wanted.shown))
    workspace.put_foremost(window.foremost)
    workspace.enlarge(window.enlarged)
    for name, panel in wanted.panels.items():
        if name in workspace.panels.made or name in step.view_state:  # any other will start with its defaults
            workspace.panels[name].restore(panel)
    if wanted.complaint:
        state.messages.notify(wanted.complaint)
