"""All that a step shows besides its scene and its words: taken from the window, and put back."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from svmviz.analysis.scored import Source
from svmviz.course.lesson import TOGGLES, Step
from svmviz.figures.layouts import LAYOUTS
from svmviz.figures.plot.toggles import HIDE, MORE, TOOLS, UNLOCKED
from svmviz.learning.arrays import MAX_COORDINATE
from svmviz.learning.kernels import KERNELS, Kernel
from svmviz.learning.tasks.labels import MAX_CLASSES
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.scene.fields import settings_from_json, settings_to_json
from svmviz.ui.course.pins import pins_knob
from svmviz.ui.panels import PANELS
from svmviz.ui.panels.workspace import Workspace
from svmviz.ui.state.knobs import Knob, Knobs, among, between, is_flag, list_of, recorded, restore, whole
from svmviz.ui.state.tools import Tools
from svmviz.ui.state.window_state import WindowState

SOURCES = {source.name.lower(): source for source in Source}


def staged(step: Step, state: WindowState, workspace: Workspace) -> Step:
    """The step, showing what the window shows now. Its scene must be the one on the plot."""
    name = workspace.layout_name
    layout = name if name in LAYOUTS else tuple(workspace.shown)
    panels = {name: workspace.panels[name].knobs() for name in workspace.shown}
    stage = recorded({**_window_knobs(step, state), **_workspace_knobs(workspace), **panels})
    return replace(step, layout=layout, toggles=state.tools.toggles.intersection(TOGGLES), stage=stage)


def set_stage(step: Step, state: WindowState, workspace: Workspace, hidden: bool) -> None:
    """For a step whose scene is loaded. `hidden` hides the answer, whatever the step says."""
    scene, toggles = state.document.scene, step.toggles | {HIDE} if hidden else step.toggles
    state.viewport.set_stretched(scene.projection.opens_stretched)
    state.viewport.set_view(scene.view)
    state.selection.hover(())
    for name in TOGGLES:
        _set_toggle(state.tools, name, name in toggles)
    # In this order, because the probe brings a layout of its own, and a panel's defaults hang on the layout.
    later = {key: step.stage[key] for key in step.stage if key in PANELS or key in _workspace_knobs(workspace)}
    unused = restore(_window_knobs(step, state), {key: step.stage[key] for key in step.stage if key not in later})
    _set_layout(step, state, workspace)
    # A panel that has not been made yet will start with its defaults.
    panels = {name: workspace.panels[name] for name in PANELS if name in workspace.panels.made or name in step.stage}
    knobs = {name: panel.knobs() for name, panel in panels.items()}
    unused += restore({**_workspace_knobs(workspace), **knobs}, later)
    for panel in panels.values():
        panel.start_afresh()
    if unused and scene is step.scene:  # an edit may well have taken away what a value names
        state.messages.notify(f"This step's stage has a “{unused[0][:60]}” that cannot be used, so it is left out.")


def _set_layout(step: Step, state: WindowState, workspace: Workspace) -> None:
    if step.layout == "":
        return
    panels = LAYOUTS.get(step.layout, (step.layout,)) if isinstance(step.layout, str) else step.layout
    if unknown := [name for name in panels if name not in PANELS]:
        state.messages.notify(f"This step asks for “{unknown[0]}”, which is no layout or panel of this svmviz.")
    else:
        workspace.show_panels(list(panels))


def _workspace_knobs(workspace: Workspace) -> Knobs:
    return {
        "foremost": Knob(None, lambda: workspace.foremost, workspace.put_foremost, among(workspace.shown)),
        "enlarged": Knob(None, lambda: workspace.enlarged, workspace.enlarge, among(workspace.shown)),
    }


def _window_knobs(step: Step, state: WindowState) -> Knobs:
    """Those that belong to no one panel."""
    tools, viewport, scene = state.tools, state.viewport, state.document.scene
    held = {scene.data.columns[column]: column for column in scene.projection.held_columns}
    return {
        "tool": Knob("point", lambda: tools.tool, tools.set_tool, among(TOOLS)),
        "brush": _brush_knobs(tools),
        **{name: _toggle_knob(tools, name) for name in ("snap", MORE, UNLOCKED)},
        "selected": _selected_knob(state),
        "probe": _probe_knob(state),
        "held_column": Knob(
            None,
            lambda: next((name for name in held if held[name] == viewport.held_column), None),
            lambda name: viewport.set_held_column(held.get(name)),
            among(held),
        ),
        "scoring": _scoring_knobs(state),
        "kernels": _kernels_knob(state),
        "pins": pins_knob(step.scene, scene, state.overlays),
    }


def _set_toggle(tools: Tools, name: str, on: bool) -> None:
    if on != (name in tools.toggles):
        tools.set_toggle(name, on)


def _toggle_knob(tools: Tools, name: str) -> Knob:
    return Knob(False, lambda: name in tools.toggles, partial(_set_toggle, tools, name), is_flag)


def _brush_knobs(tools: Tools) -> Knobs:
    def change(**fields: Any) -> None:
        if (brush := replace(tools.brush, **fields)) != tools.brush:
            tools.set_brush(brush)

    return {
        "side": Knob(1, lambda: 1 if tools.brush.side else -1, lambda side: change(side=side > 0), among((1, -1))),
        "class": Knob(0, lambda: tools.brush.label, lambda label: change(label=label), whole(0, MAX_CLASSES - 1)),
        "tags": Knob(
            [0],
            lambda: [tag for tag in range(MAX_TAGS) if tools.brush.tags >> tag & 1],
            lambda tags: change(tags=sum(1 << tag for tag in set(tags))),
            list_of(whole(0, MAX_TAGS - 1)),
        ),
    }


def _selected_knob(state: WindowState) -> Knob:
    """By the points' lasting numbers, so that it holds when others are deleted."""
    numbers, selection = state.document.scene.all_numbers, state.selection

    def write(wanted: list[int]) -> None:
        selection.select(np.flatnonzero(np.isin(numbers, wanted)))

    return Knob([], lambda: numbers[selection.selected].tolist(), write, list_of(whole(1, 10**15)))


def _probe_knob(state: WindowState) -> Knob:
    selection = state.selection
    return Knob(
        None,
        lambda: None if selection.probe is None else selection.probe.tolist(),
        lambda place: selection.set_probe(np.array(place, dtype=float)) if place else selection.remove_probe(),
        list_of(between(-MAX_COORDINATE, MAX_COORDINATE), 2),
    )


def _scoring_knobs(state: WindowState) -> Knobs:
    scoring = state.scoring
    return {
        "source": Knob(
            None,
            lambda: scoring.chosen and scoring.chosen.name.lower(),
            lambda name: scoring.set_source(SOURCES.get(name)),
            among(SOURCES),
        ),
        "threshold": Knob(0, lambda: float(scoring.threshold), lambda at: scoring.set_threshold(float(at)), between()),
    }


def _kernel(document: Any) -> Kernel | None:
    try:
        return settings_from_json(document, KERNELS) if isinstance(document, dict) else None
    except (ValueError, OverflowError):
        return None


def _kernels_knob(state: WindowState) -> Knob:
    """The settings that the other kernels come back with, which the table of kernels shows."""
    return Knob(
        [],
        lambda: [settings_to_json(kernel) for kernel in state.last_used.others],
        lambda documents: state.last_used.start_again(list(filter(None, map(_kernel, documents)))),
        list_of(lambda document: _kernel(document) is not None),
    )
