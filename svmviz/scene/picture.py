"""Aims the model's plane, and chooses a picture of a table that agrees with its model."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from svmviz.analysis.model_plane import Aim, aim_of
from svmviz.learning.arrays import Floats
from svmviz.learning.kernels.mercer import evenly_spaced
from svmviz.learning.model import Model
from svmviz.learning.progress import checkpoint
from svmviz.scene.projection import CHOSEN, WANTED, AimedPlane
from svmviz.scene.result import Result
from svmviz.scene.scene import Scene

GOOD_AGREEMENT = 0.9
# Pairs of columns are tried on so many rows, and those with this agreement go on.
ROUNDS = ((40, 0.7), (400, 0.86))
# Of more columns, only those that weigh most in the model's plane are paired.
MOST_PAIRED, MOST_PAIRED_IF_WIDE, WIDE = 32, 12, 100
MOST_VERIFIED = 3
MOST_NAMED, LONGEST_NAME, LONGEST_TITLE = 3, 26, 58


def chooses_picture(scene: Scene) -> bool:
    """True if no two columns show all that the model sees, so that the picture is best chosen from the fit."""
    projection = scene.projection
    return scene.has_coordinates and projection.hides_inputs and projection.has_slice and not scene.data.is_exercise


def with_picture_wanted(scene: Scene) -> Scene:
    return scene.but(along="model", picture=WANTED) if chooses_picture(scene) else scene


def pictured(result: Result) -> Result:
    """The same fit, seen in the picture that its scene has been waiting for, if any."""
    scene, model = result.scene, result.model
    if model is None or not scene.projection.awaits_fit:
        return result
    aimed = scene.but(aim=_aimed_plane(scene, aim_of(model)), picture=scene.plane.picture)
    if scene.projection.awaits_choice:
        aimed = _chosen(result, model, aimed)
    return result.seen_in(aimed.in_place_of(scene))


def _chosen(result: Result, model: Model, aimed: Scene) -> Scene:
    """Two columns if some pair agrees well, else the model's plane if that does, else the margin view."""
    scene = aimed.but(mode="slice", held=None, view=None)
    on_plane = scene.but(along="model", picture=CHOSEN)
    for each in (*_on_two_columns(scene, model), on_plane):
        if (result.seen_in(each).with_agreement().agreement or 0) >= GOOD_AGREEMENT:
            return each
    return on_plane.but(mode="margin", picture=CHOSEN)


def _on_two_columns(scene: Scene, model: Model) -> Iterator[Scene]:
    """The likeliest first. A curve of the target against one input comes before shading over two."""
    assert scene.plane.aim
    sources = np.array(scene.input_columns)[scene.preparation.sources]
    weights = np.abs(scene.plane.aim.aim.directions).sum(axis=0) * scene.inputs.std(axis=0)
    numeric = [at for at in np.argsort(-weights, kind="stable").tolist() if sources[at] not in scene.data.levels]
    numeric = sorted(
        [at for at in numeric if weights[at]][: MOST_PAIRED if len(sources) <= WIDE else MOST_PAIRED_IF_WIDE]
    )
    curves = [[at] for at in numeric] if scene.target_column is not None else []
    middle = scene.new_inputs(scene.data.middle(scene.rows, scene.input_columns)[None])
    for candidates in (curves, [list(pair) for pair in combinations(numeric, 2)]):
        for count, least in ROUNDS:
            found = sorted(((_agreement(model, middle, kept, count), kept) for kept in candidates), key=lambda e: -e[0])
            candidates = [kept for agreement, kept in found if agreement >= least][: 10 * MOST_VERIFIED]
        for kept in candidates[:MOST_VERIFIED]:
            axes = (*sources[kept].tolist(), scene.target_column)[:2]
            yield scene.but(along="columns", axes=axes, picture=CHOSEN)


def _agreement(model: Model, middle: Floats, kept: list[int], count: int) -> float:
    checkpoint()
    rows = evenly_spaced(len(model.targets), count)
    feet = middle.repeat(len(rows), axis=0)
    feet[:, kept] = model.sample.points[rows[:, None], kept]
    return model.task.agreement(model.predicted[rows], model.predict(feet))


def _aimed_plane(scene: Scene, aim: Aim) -> AimedPlane:
    across, up = (_title(scene, direction) for direction in aim.directions)
    return AimedPlane(aim, tuple(scene.input_names), (across, up))


def _title(scene: Scene, direction: Floats) -> str:
    """Such as "mostly age − fare + (sex = male)". A text column is named by the value that counts most."""
    sources, names = scene.preparation.sources, scene.input_names
    terms = (scene.inputs - scene.inputs.mean(axis=0)) * direction
    spreads = np.add.reduceat(terms, np.flatnonzero(np.diff(sources, prepend=-1)), axis=1).std(axis=0)
    title = ""
    for source in np.argsort(-spreads, kind="stable")[
        : min(MOST_NAMED, np.count_nonzero(spreads > spreads.max() / 20))
    ]:
        own = np.flatnonzero(sources == source)
        at = own[(terms[:, own].std(axis=0) * np.where(direction[own] > 0, 1.01, 1)).argmax()]  # of two, the rising one
        name = names[at] if len(names[at]) <= LONGEST_NAME else names[at][: LONGEST_NAME - 1] + "…"
        term = f" {'+' if direction[at] > 0 else '−'} " + (f"({name})" if source in scene.preparation.text else name)
        if len(title + term) > LONGEST_TITLE:
            break
        title += term
    return f"mostly {title.removeprefix(' +').strip()}" if title else "no other direction"
