"""The commands that edit the scene, choose tools and move the view."""

from dataclasses import replace
from functools import partial

import numpy as np

from svmviz.figures.charts.frame import NO_POINTS
from svmviz.figures.plot.points import MOST_NUMBERED, shows_numbers
from svmviz.figures.plot.toggles import HIDE, NO_NUMBERS, NUMBERS, REFIT
from svmviz.io.presets import PRESETS, preset
from svmviz.learning.capabilities import Capability
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.scene import edits
from svmviz.scene.generators import GENERATORS
from svmviz.scene.result import can_show_slack
from svmviz.scene.scene import Scene
from svmviz.ui.state.window_state import WindowState
from svmviz.ui.widgets.command import Command, Menu

SCALING_NOTES = {
    "range": "The points at the ends of the axes stay too ({extra} more), because they set the scaling.",
    "standard": "The boundary moved because the deleted points helped to set the scaling. Unscaled, it stays.",
}


def toggle(state: WindowState, name: str, text: str, meaning: str, *keys: str, short: str = "") -> Command:
    def is_on() -> bool:
        return name in state.tools.toggles

    return Command(text, meaning, lambda: state.tools.set_toggle(name, not is_on()), keys, checked=is_on, short=short)


def edit_menu(state: WindowState) -> Menu:
    document, history, selection, tools = state.document, state.document.history, state.selection, state.tools

    def has_points() -> bool:
        return bool(len(document.scene.data.labels))

    def has_selection() -> bool:
        return bool(len(selection.selected))

    def select_all() -> None:
        selection.select(np.arange(len(document.scene.all_rows)))

    def select_next(step: int) -> None:
        if count := len(document.scene.all_rows):
            current = selection.selected[0] if has_selection() else min(-step, 0)
            selection.select(np.array([(current + step) % count]))

    def delete() -> None:
        tools.edit_rows(edits.deleted(document.scene, selection.selected))

    return [
        Command("&Undo", "Take back the last edit", document.undo, ("Ctrl+Z",), lambda: history.can_undo),
        Command(
            "&Redo", "Bring back what was undone", document.redo, ("Ctrl+Shift+Z", "Ctrl+Y"), lambda: history.can_redo
        ),
        None,
        Command("Select &all", "Select every point", select_all, ("Ctrl+A",), has_points),
        Command("Select n&one", "Clear the selection", partial(selection.select, NO_POINTS), ("Esc",), has_selection),
        Command("Select &next point", "Step to the next point", partial(select_next, 1), ("N",), has_points),
        Command("Select pre&vious point", "Step back a point", partial(select_next, -1), ("Shift+N",), has_points),
        None,
        Command(
            "Re&label",
            "Give the selection the other class, or the tags that are switched on",
            lambda: tools.edit_rows(edits.relabelled(document.scene, selection.selected, tools.brush)),
            ("R",),
            has_selection,
        ),
        Command("&Delete", "Delete the selection", delete, ("Del", "Backspace"), has_selection),
        Command(
            "&Clear all points",
            "Delete every point; Undo brings them back",
            lambda: tools.edit_rows(edits.cleared(document.scene)),
            ("Ctrl+Shift+Del",),
            has_points,
        ),
        Command(
            "Loc&k the table",
            "While it is locked, no row can be added, moved, relabelled or deleted",
            lambda: tools.set_locked(not tools.locked),
            ("L",),
            lambda: document.scene.data.changes is not None,
            lambda: tools.locked,
        ).occasional(),
    ]


CLASS_BRUSHES = 10  # one for each digit key
CLASS_BRUSH_MEANING = "The class that a click adds; a right click adds the next"


def class_brush_name(label: int) -> str:
    return f"Brush {label + 1}"


def has_class_brushes(state: WindowState) -> bool:
    return state.document.scene.has(Capability.EACH_CLASS) and not state.tools.locked


def tag_brush_name(tag: int) -> str:
    return f"Tag {tag + 1}"


def _tag_brush(state: WindowState, tag: int) -> Command:
    """Any number can be on. There is one for each tag, and one more that starts a new tag."""

    def is_on() -> bool:
        return tag < len(state.document.scene.tags) and bool(state.tools.brush.tags >> tag & 1)

    def run() -> None:
        scene, brush = state.document.scene, state.tools.brush
        if tag == len(scene.tags):
            state.document.edit(edits.with_new_tag(scene))
            state.tools.set_brush(replace(brush, tags=1 << tag))
        else:
            state.tools.set_brush(replace(brush, tags=brush.tags ^ 1 << tag))

    def shown() -> bool:
        scene = state.document.scene
        return scene.has(Capability.TAGS) and tag <= len(scene.tags) and not state.tools.locked

    meaning = (
        "Switch this tag on or off. A click adds a point with the tags that are on, and R gives them to the selection"
    )
    return Command(tag_brush_name(tag), meaning, run, (str(tag + 1),), checked=is_on, shown=shown)


def tools_menu(state: WindowState) -> Menu:
    """The toolbar's commands."""
    document, tools = state.document, state.tools

    def brush(positive: bool, text: str, key: str) -> Command:
        return Command(
            text,
            "The class that a click adds; a right click adds the other",
            lambda: tools.set_brush(replace(tools.brush, side=positive)),
            (key,),
            checked=lambda: tools.brush.side == positive,
            shown=lambda: document.scene.has(Capability.TWO_SIDES) and not tools.locked,
        )

    def class_brush(label: int) -> Command:
        """There is one for each class, and one more that starts a new class."""
        return Command(
            class_brush_name(label),
            CLASS_BRUSH_MEANING,
            lambda: tools.set_brush(replace(tools.brush, label=label)),
            (str((label + 1) % 10),),
            checked=lambda: min(tools.brush.label, len(document.scene.data.classes)) == label,
            shown=lambda: has_class_brushes(state) and label <= len(document.scene.data.classes),
        )

    def tool(name: str, text: str, meaning: str, key: str) -> Command:
        run = partial(tools.set_tool, name)
        return Command(text, meaning, run, (key,), checked=lambda: tools.tool == name, short=text.replace("&", ""))

    def for_drawing(command: Command) -> Command:
        return replace(command, shown=lambda: not tools.locked)

    return [
        brush(True, "Class +1", "1"),
        brush(False, "Class −1", "2"),
        *map(class_brush, range(CLASS_BRUSHES)),
        *(_tag_brush(state, tag) for tag in range(MAX_TAGS)),
        None,
        tool("point", "&Point", "Click to add a point, drag one to move it, drag around several to select them", "P"),
        for_drawing(tool("spray", "&Spray", "Drag to scatter many points", "S")),
        tool("pan", "P&an", "Drag to move the view. The middle button does so with any tool", "H"),
        tool("probe", "Pro&be", "Click or drag anywhere to see the terms that add up to f there", "B"),
        None,
        for_drawing(
            toggle(state, "snap", "Snap to &grid", "Place and move points on round coordinates", "G", short="Snap")
        ),
    ]


def _why_not_drawn(name: str, scene: Scene) -> str:
    if not scene.has(Capability.TWO_SIDES) and not (scene.has(Capability.MEMBERS) and scene.opened):
        return "That is drawn only for a two-class problem."
    if name == "slack" and not scene.machine.has(Capability.MARGIN):
        return "This machine has no margins to measure slack from."
    if name == "slack" and not can_show_slack(scene):
        return "The way from a point to its margin leaves the slice. The margin view shows it."
    if name == "normal" and not scene.has_coordinates:
        return "w lies in feature space, of which a precomputed kernel gives only the dot products."
    if name == REFIT and scene.projection.in_margin_view:
        return "The refitted boundary is drawn on a slice. Here a sentence says what becomes of the selected point."
    if name == "normal" and scene.projection.hides_inputs:
        return "w is drawn only when the plot shows all the model's inputs. The Weights panel lists it."
    if name == "normal" and scene.has(Capability.NEIGHBOURS):
        return "This machine has no w: its f is a vote."
    if name == "normal" and not scene.kernel.is_linear:
        return "w is drawn only for the linear kernel. With this one it lies in feature space, not in the plane."
    return ""


def explain_menu(state: WindowState) -> Menu:
    def has_fit() -> bool:
        return state.fitter.up_to_date and state.fitter.result is not None and state.fitter.result.model is not None

    def pin() -> None:
        state.overlays.pin(state.fitter.result)

    def compare() -> None:
        scene = state.document.scene
        state.document.edit(scene.but(compared=None) if scene.compared else scene.comparing())

    def has_support() -> bool:
        return has_fit() and state.document.scene.machine.singles_out_points

    def keep_support() -> None:
        if has_fit() and state.fitter.result and (model := state.fitter.result.model):
            kept = edits.keeping_boundary(state.document.scene, model.support)
            extra = len(kept.rows) - len(model.support)
            state.tools.edit_rows(kept)
            if kept.scaling != "none" and not state.tools.locked:
                state.messages.notify(SCALING_NOTES[kept.scaling].format(extra=extra))

    def drawing(name: str, text: str, meaning: str) -> Command:
        """A toggle that says so when it has nothing to draw."""
        command = toggle(state, name, text, meaning)

        def run() -> None:
            command.run()
            if name in state.tools.toggles and (reason := _why_not_drawn(name, state.document.scene)):
                state.messages.notify(reason)

        return replace(command, run=run)

    def numbered() -> bool:
        return shows_numbers(state.document.scene, state.tools.toggles)

    def switch_numbers() -> None:
        """Switching back to what these points have by default leaves the choice to their number again."""
        wanted, scene = not numbered(), state.document.scene
        unusual = wanted != shows_numbers(scene, frozenset())
        state.tools.set_toggle(NUMBERS, unusual and wanted)
        state.tools.set_toggle(NO_NUMBERS, unusual and not wanted)
        if wanted and len(scene.all_rows) > MOST_NUMBERED:
            state.messages.notify(f"Numbers are written while at most {MOST_NUMBERED} points are in view. Zoom in.")

    return [
        Command("Point &numbers", "Write each point's number beside it", switch_numbers, checked=numbered),
        drawing("slack", "&Slack segments", "Join each point that has slack to its own margin"),
        drawing("normal", "&w and the margin width", "For the linear kernel: draw w, and 2/‖w‖"),
        toggle(state, "sizes", "&Marker size by α", "Give each marker an area in proportion to its α"),
        drawing(REFIT, "&Leave out the selected point", "Also draw the boundary refitted without the point you select"),
        toggle(state, HIDE, "&Hide the answer", "Predict, then reveal: show the points and nothing of the fit", "A"),
        None,
        Command(
            "&Compare two models",
            "Put a second model beside this one, on the same points. Switching it off keeps the chosen one",
            compare,
            ("C",),
            checked=lambda: state.document.scene.compared is not None,
        ),
        Command(
            "&Keep only the support vectors", "Delete the other points: f stays", keep_support, ("K",), has_support
        ),
        Command("&Pin the boundaries", "Leave a ghost of them, to compare after a change", pin, ("T",), has_fit),
        Command(
            "&Remove pinned boundaries",
            "Clear the ghosts",
            state.overlays.unpin,
            ("Shift+T",),
            lambda: bool(state.overlays.ghosts),
        ).occasional(),
    ]


def presets_menu(state: WindowState) -> Menu:
    def opener(name: str) -> Command:
        return Command(PRESETS[name], f"Open the {PRESETS[name]} example", lambda: state.document.load(preset(name)))

    return [*(opener(name) for name in PRESETS if name not in GENERATORS), None, *map(opener, GENERATORS)]


def zoom_commands(state: WindowState) -> Menu:
    viewport, zoom, show_all = state.viewport, state.viewport.zoom, partial(state.viewport.set_view, None)
    return [
        Command("&Fit to data", "Bring every point into view", show_all, ("F", "Ctrl+0"), short="Fit view"),
        Command("Zoom &in", "Magnify the plot; so does the wheel", partial(zoom, 1.25), ("Ctrl++", "Ctrl+=", "+")),
        Command("Zoom &out", "Show more of the plane", partial(zoom, 0.8), ("Ctrl+-", "-")),
        Command(
            "&Equal scale",
            "On, right angles look right. Off, the axes stretch until the points fill the plot",
            lambda: viewport.set_stretched(not viewport.stretched),
            ("E",),
            lambda: state.document.scene.projection.unit is not None,
            lambda: state.document.scene.projection.unit is not None and not viewport.stretched,
        ),
    ]
