"""All that a step shows besides its scene and its words, checked against the scene that it is shown with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from svmviz.analysis.scored import Source
from svmviz.course.lesson import Step
from svmviz.figures.layouts import LAYOUTS, MOST_SHOWN, PROBING
from svmviz.figures.options import Options, among, between, list_of, option, whole
from svmviz.figures.panels import PANELS, comparisons, steps
from svmviz.figures.panels.panel import Panel, ViewState
from svmviz.figures.plot.overlays import MAX_GHOSTS, PERCEPTRON_COLOUR, Overlay, Pin, ghost_of, left_out, own_boundary
from svmviz.figures.plot.toggles import TOOLS
from svmviz.io.scene_file import PIN_KEYS, POINT_KEYS, scene_from_json, scene_to_json
from svmviz.learning.arrays import MAX_COORDINATE
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import KERNELS, Kernel
from svmviz.learning.machines.perceptron import Perceptron
from svmviz.learning.model import Status
from svmviz.learning.tasks.labels import MAX_CLASSES, Brush
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.scene.fields import settings_from_json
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
SOURCES = {source.name.lower(): source for source in Source}


def is_pin(document: Any) -> bool:
    """Its settings and points are checked when it is fitted, because there may be many."""
    return isinstance(document, dict) and all(
        key in PIN_KEYS or key in POINT_KEYS or (key in DETAILS and DETAILS[key](value))
        for key, value in document.items()
    )


def pins_to_json(own: Scene, pins: list[Pin]) -> tuple[dict[str, Any], ...]:
    """A pin is kept as what it was fitted with, where that differs from the step's `own` scene."""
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
        return Overlay("perceptron", PERCEPTRON_COLOUR, scene, (fit,)) if fit else None
    return steps.boundary_of(scene, method, details.get("seed", 0), step) if scene.has(steps.StepsPanel.needs) else None


def held_columns(scene: Scene) -> dict[str, int]:
    return {scene.data.columns[column]: column for column in scene.projection.held_columns}


def _kernel(document: Any) -> Kernel | None:
    try:
        return settings_from_json(document, KERNELS) if isinstance(document, dict) else None
    except (ValueError, OverflowError):
        return None


@dataclass(frozen=True)
class BrushOptions(Options):
    side: int = option(1, accepts=among((1, -1)))
    class_: int = option(0, accepts=whole(0, MAX_CLASSES - 1))
    tags: tuple[int, ...] = option((0,), accepts=list_of(whole(0, MAX_TAGS - 1)))

    @staticmethod
    def of(brush: Brush) -> "BrushOptions":
        tags = tuple(tag for tag in range(MAX_TAGS) if brush.tags >> tag & 1)
        return BrushOptions(1 if brush.side else -1, brush.label, tags)

    def as_brush(self) -> Brush:
        return Brush(side=self.side > 0, label=self.class_, tags=sum(1 << tag for tag in set(self.tags)))


@dataclass(frozen=True)
class ScoringOptions(Options):
    source: str | None = option(None, accepts=among(SOURCES))


@dataclass(frozen=True)
class WindowOptions(Options):
    """Those that belong to no one panel."""

    tool: str = option("point", accepts=among(TOOLS))
    brush: BrushOptions = field(default_factory=BrushOptions)
    snap: bool = option(False)
    more_options: bool = option(False)
    unlocked: bool = option(False)
    selected: tuple[int, ...] = option((), accepts=list_of(whole(1, 10**15)))  # by their lasting numbers
    probe: tuple[float, ...] | None = option(None, accepts=list_of(between(-MAX_COORDINATE, MAX_COORDINATE), 2))
    held_column: str | None = option(None)
    scoring: ScoringOptions = field(default_factory=ScoringOptions)
    kernels: tuple[dict[str, Any], ...] = option((), accepts=list_of(lambda document: _kernel(document) is not None))
    pins: tuple[dict[str, Any], ...] = option((), accepts=list_of(is_pin))
    foremost: str | None = option(None, accepts=among(PANELS))
    enlarged: str | None = option(None, accepts=among(PANELS))

    def accepts(self, name: str, value: Any, scene: Scene) -> bool:
        return among(held_columns(scene))(value) if name == "held_column" else super().accepts(name, value, scene)

    def view_state(self, scene: Scene) -> ViewState:
        return ViewState(
            scene,
            selected=np.flatnonzero(np.isin(scene.all_numbers, self.selected)),
            probe=np.array(self.probe, dtype=float) if self.probe else None,
            source=SOURCES.get(self.scoring.source or ""),
            kernels=tuple(filter(None, map(_kernel, self.kernels))),
        )


@dataclass(frozen=True)
class StepView:
    window: WindowOptions
    shown: tuple[str, ...]  # the panels' names
    panels: Mapping[str, Panel[Any]]  # the options of at least those
    complaint: str = ""  # of what the step asks for in vain

    @staticmethod
    def of(step: Step, scene: Scene, before: Sequence[str] = ()) -> "StepView":
        """`scene` is the step's own, or an edit of it. The panels from `before` stay, unless the step names others."""
        values = step.view_state
        window, unusable = WindowOptions().restored({key: values[key] for key in values if key not in PANELS}, scene)
        shown, complaint = _layout(
            step, LAYOUTS[PROBING] if window.tool == "probe" and "terms" not in before else before
        )
        absent: dict[str, Any] = {
            key: None for key in ("foremost", "enlarged") if getattr(window, key) not in (None, *shown)
        }
        unusable += absent
        panels = {}
        for name, kind in PANELS.items():
            saved = values.get(name)
            panels[name], keys = kind().beside(shown).restored(saved if isinstance(saved, dict) else {}, scene)
            unusable += [f"{name}.{key}" for key in keys] if isinstance(saved, dict | None) else [name]
        if unusable and scene is step.scene:  # an edit may well have taken away what a value names
            complaint = f"This step's stage has a “{unusable[0][:60]}” that cannot be used, so it is left out."
        return StepView(replace(window, **absent), shown, panels, complaint)

    def saved(self, scene: Scene) -> dict[str, Any]:
        """As a step keeps it."""
        panels = {name: self.panels[name].saved(scene, PANELS[name]().beside(self.shown)) for name in self.shown}
        return self.window.saved(scene) | {name: values for name, values in panels.items() if values}


def _layout(step: Step, otherwise: Sequence[str]) -> tuple[tuple[str, ...], str]:
    """The panels, and any complaint."""
    if step.layout == "":
        return tuple(otherwise), ""
    names = LAYOUTS.get(step.layout, (step.layout,)) if isinstance(step.layout, str) else step.layout
    if unknown := [name for name in names if name not in PANELS]:
        return tuple(otherwise), f"This step asks for “{unknown[0]}”, which is no layout or panel of this svmviz."
    return names[-MOST_SHOWN:], ""
