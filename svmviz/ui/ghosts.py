"""Pinned boundaries, which stay on the plot while the fit moves on."""

from dataclasses import replace
from itertools import count

from svmviz.analysis.words import settings_text
from svmviz.ui.controller import Controller
from svmviz.ui.overlays import Overlay

COLOURS = (5, 1, 4, 3)
MAX_GHOSTS = 6

_numbers = count()


def pin(controller: Controller) -> None:
    """Keep a ghost of the machine's boundary, and of each other that is on the plot."""
    shown = [overlay for overlay in controller.overlays.values() if overlay.models and overlay.style == "line"]
    result = controller.result.focus if controller.result else None
    if result and result.model:
        parts = result.scene.kernel, result.scene.machine
        name = ", ".join(settings_text(part).partition(", ")[2] or part.title for part in parts)
        shown.append(Overlay(name, COLOURS[len(controller.ghosts) % len(COLOURS)], result.scene, (result.model,)))
    for overlay in shown:
        ghost = replace(overlay, label=f"pinned: {overlay.label}", scene=None)
        controller.set_overlay(f"ghost {next(_numbers)}", ghost)
    for key in controller.ghosts[:-MAX_GHOSTS]:
        controller.set_overlay(key, None)
