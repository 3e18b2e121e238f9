"""Pinned boundaries in a step: kept as what they were fitted with, and fitted again when it opens."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from svmviz.figures.options import among, whole
from svmviz.figures.panels import comparisons, steps
from svmviz.figures.plot.overlays import MAX_GHOSTS, Overlay, Pin, ghost_of, left_out, own_boundary
from svmviz.io.scene_file import PIN_KEYS, POINT_KEYS, scene_from_json, scene_to_json
from svmviz.learning.capabilities import Capability
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.model import Status
from svmviz.scene.result import Result
from svmviz.scene.scene import InputError, Scene

LONGEST_LABEL = 60
# What a pin may say besides: which boundary it is, if not the machine's own, and its name in the legend.
DETAILS = {
    "rival": among(comparisons.RIVALS),
    "method": among(steps.METHODS),
    "step": whole(),
    "seed": whole(0, steps.MAX_SEED),
    "without": whole(),
    "label": lambda text: isinstance(text, str) and len(text) <= LONGEST_LABEL and text.isprintable(),
}


def is_pin(document: Any) -> bool:
    """Its settings and points are checked when it is fitted, because there may be many."""
    return isinstance(document, dict) and all(
        key in PIN_KEYS or key in POINT_KEYS or (key in DETAILS and DETAILS[key](value))
        for key, value in document.items()
    )


def pins_to_json(own: Scene, pins: list[Pin]) -> tuple[dict[str, Any], ...]:
    """A pin holds what differs from the step's `own` scene."""
    base, documents = scene_to_json(own) if pins else {}, []
    for pin in pins:
        fitted = scene_to_json(pin.scene)
        differing = [key for key in PIN_KEYS if fitted[key] != base[key]]
        if any(fitted[key] != base[key] for key in POINT_KEYS):
            differing += POINT_KEYS
        documents.append({key: fitted[key] for key in differing} | dict(pin.details))
    return tuple(documents)


def pins_from_json(own: Scene, documents: Sequence[dict[str, Any]]) -> list[Pin | str]:
    """In place of a damaged one, its fault."""
    base = scene_to_json(own) | {"names": None, "changes": None} if documents else {}
    return [_pin_from_json(own, base, document) for document in documents[-MAX_GHOSTS:]]


def _pin_from_json(own: Scene, base: dict[str, Any], document: Mapping[str, Any]) -> Pin | str:
    try:
        scene = scene_from_json(base | ({"numbers": None} if "rows" in document else {}) | dict(document))
    except InputError as error:
        return str(error).removeprefix("the file is damaged: ")
    if not scene.same_columns(own):
        return "it has other inputs than the step"
    return Pin(scene, {key: value for key, value in document.items() if key in DETAILS})


def ghosts_of(own: Scene, documents: Sequence[dict[str, Any]]) -> list[Overlay]:
    """Of the pins that can be fitted."""
    overlays = filter(None, (refitted(pin) for pin in pins_from_json(own, documents) if isinstance(pin, Pin)))
    return [ghost_of(overlay, earlier) for earlier, overlay in enumerate(overlays)]


def refitted(pin: Pin) -> Overlay | None:
    result = Result.of(pin.scene, pin.scene.train()).focus
    is_own = pin.details.keys() <= {"label"}
    overlay = own_boundary(result) if is_own else _other_boundary(result, pin.details)
    return overlay and replace(overlay, label=pin.details.get("label") or overlay.label)


def _other_boundary(result: Result, details: Mapping[str, Any]) -> Overlay | None:
    scene, model = result.scene, result.model
    if not scene.has(Capability.TWO_SIDES) or not (model or result.outcome.status == Status.NOT_SEPARABLE):
        return None
    if "rival" in details:
        return comparisons.rival_boundary(details["rival"], scene)
    if "without" in details:
        found = np.flatnonzero(scene.numbers == details["without"])
        overlay = left_out(result, int(found[0]) if len(found) else None)
        return overlay if overlay.models else None
    method, step = details.get("method", Perceptron.name), details.get("step")
    if method == Perceptron.name and step is None:
        fit = scene.but(machine=Perceptron(scene.order_seed)).train().model
        return Overlay("perceptron", 0, scene, (fit,)) if fit else None
    return steps.boundary_of(scene, method, details.get("seed", 0), step) if scene.has(steps.StepsPanel.needs) else None
