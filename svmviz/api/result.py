"""A fit as Python's callers see it."""

from __future__ import annotations

import warnings
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmviz.analysis.clusters import clusters_of
from svmviz.analysis.probabilities import Calibration
from svmviz.api.inputs import TrainingInput, plain_points
from svmviz.learning.arrays import Floats, Ints, frozen
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import Kernel, Precomputed
from svmviz.learning.model import Machine, Model, Outcome
from svmviz.report.words import counted
from svmviz.scene.spec import ModelSpec

if TYPE_CHECKING:
    from svmviz.scene.scene import Scene


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """From `fit`, `explore` or `load`. Without a model, `status` and `message` say why and the numbers raise."""

    X: Floats
    _labels: NDArray[Any]
    _classes: NDArray[Any]  # the labels in order; empty where the task has none
    _spec: ModelSpec
    _source: TrainingInput | Scene
    _finished: Outcome | None  # None if the window closed first

    @staticmethod
    def _of_scene(scene: Scene, outcome: Outcome | None) -> Fit:
        from svmviz.io.arrays import labels_of

        labels, classes = labels_of(scene)
        return Fit(scene.kernel.as_given(scene.inputs), frozen(labels), classes, scene.spec, scene, outcome)

    @cached_property
    def _scene(self) -> Scene:
        return self._source.scene(self._spec) if isinstance(self._source, TrainingInput) else self._source

    @property
    def _outcome(self) -> Outcome:
        if self._finished is None:
            # Only now, so that a fit which the user gave up on cannot keep their points from them.
            object.__setattr__(self, "_finished", self._scene.train())
        assert self._finished
        return self._finished

    # What was asked

    @property
    def y(self) -> NDArray[Any] | None:
        """The label, grade or target of each row of `X`; None for one class."""
        return self._labels if self.machine.has(Capability.CLASSES) or self.machine.has(Capability.TARGET) else None

    @property
    def kernel(self) -> Kernel:
        return self._spec.kernel if self._spec.kernel.has_coordinates else Precomputed()

    @property
    def machine(self) -> Machine:
        return self._spec.machine

    @property
    def scale(self) -> str:
        return self._spec.scaling if self.kernel.has_coordinates else "none"

    @property
    def trained_on(self) -> list[str]:
        """A name for each column of `X`."""
        return self._scene.input_names

    @property
    def names(self) -> NDArray[Any] | None:
        """A name for each row of `X`, if the rows have names."""
        names = self._scene.data.names
        return None if names is None else names[self._scene.rows]

    # What came of it

    @property
    def status(self) -> str:
        return self._outcome.status.value

    @property
    def message(self) -> str:
        return self._outcome.message

    @property
    def _model(self) -> Model:
        if self._outcome.model is None:
            raise ValueError(self.message)
        return self._outcome.model

    @property
    def _single(self) -> Model:
        if self._model.members:
            raise ValueError("each of a multi-class fit's problems has its own: fit two classes at a time to see them")
        if not self._model.has(Capability.ALPHA):
            raise ValueError(f"{self.machine.name} has no α and no bias")
        return self._model

    @property
    def alpha(self) -> Floats:
        """One weight per point, in input order: exactly 0, exactly C, or between."""
        return self._single.alpha

    @property
    def support(self) -> Ints | None:
        """The indices of the points with α ≠ 0; None for a machine that singles out no points."""
        return self._model.support if self._model.machine.singles_out_points else None

    @property
    def bias(self) -> float:
        """b. For the linear kernel it goes with `w`, in the data's units."""
        if not self._single.has(Capability.ONE_FUNCTION):
            raise ValueError("the structured SVM has a bias for each class or tag, and no single one")
        return self._single.bias

    @property
    def w(self) -> Floats | None:
        """The weight vector of the linear kernel, in the data's units, or of a FeatureMap; else None."""
        return self._model.stated_w

    @property
    def dual(self) -> float | None:
        """The value of the dual objective; None for the perceptron and nearest neighbours."""
        return self._model.dual.value

    @cached_property
    def clusters(self) -> Ints | None:
        """For `OneClass(clusters=True)` on up to 1,000 points with coordinates: each one's cluster, or −1 if none."""
        return clusters_of(self._model) if self._model.has(Capability.CLUSTERS) else None

    @cached_property
    def cv_scores(self) -> dict[str, float | None] | None:
        """Five-fold scores, with the preparation learned afresh in each fold; None where they cannot be had."""
        from svmviz.analysis.scored import Scored

        scored = Scored.cross_validated(self._grouped)
        return dict((scored.at(self.threshold) if self.threshold else scored).scores) if scored else None

    @property
    def _grouped(self) -> Model:
        return replace(self._model, sample=replace(self._model.sample, grouping=self._scene.sample.grouping))

    @property
    def threshold(self) -> float:
        """The least f at which `predict` gives the +1 class. It is 0 unless it was moved in the window."""
        source = self._source
        return 0.0 if isinstance(source, TrainingInput) or not source.has(Capability.TWO_SIDES) else source.threshold

    @cached_property
    def classes(self) -> NDArray[Any] | None:
        """The label of each column of `predict_proba`; None where the task is not to tell classes apart."""
        model = self._model
        return model.task.decode(np.unique(model.targets), self._classes) if model.has(Capability.CLASSIFIES) else None

    @cached_property
    def _calibration(self) -> Calibration:
        if not self._model.has(Capability.CLASSIFIES):
            raise ValueError(f"probabilities are for two or more classes, and this fit is for {self._model.task}")
        if (calibration := Calibration.of(self._grouped)) is None:
            raise ValueError("probabilities need cross-validation, and one of the folds has no certified fit")
        return calibration

    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each row of X, the probability of each of `classes`. The first call calibrates f, on five folds."""
        return self._calibration.probabilities(self._inputs(X))

    def decision_function(self, X: ArrayLike) -> Floats:
        """f at each row of X. The class is the +1 one where f ≥ 0; with more classes or tags, a column for each.

        Rows are raw, as they were for training. If the fit's columns have names, a DataFrame's are matched by name.
        A gap, an unseen value or another letter case is scored, with a warning.
        With a precomputed kernel, a row holds k against each training object.
        """
        return self._model.decide(self._inputs(X))

    def _inputs(self, X: ArrayLike) -> Floats:
        machine, width = self._model.machine, self.X.shape[1]
        points = None if hasattr(X, "columns") else plain_points(X, machine, copy=None)
        if points is not None and (points.shape[1] == width or not len(points)):  # prepared already, as `self.X` is
            return self.kernel.new_inputs(points.reshape(-1, width))
        from svmviz.api.cells import goes_by_name, prepared

        source = self._source
        named = hasattr(X, "columns") and (
            source.columns is not None if isinstance(source, TrainingInput) else goes_by_name(source, X)
        )
        inputs, notes = prepared(self._scene, X, named)
        for note in notes:
            warnings.warn(note, stacklevel=3)
        return inputs

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """A label for each row of X; for one class +1, or −1 for an outlier; for regression and ranking, f."""
        task = self._model.task
        return task.decode(
            task.predict(self._model, self._model.decide(self._inputs(X)) - self.threshold), self._classes
        )

    def save(self, path: str | PathLike[str]) -> None:
        """Write the points and settings as a .svmviz scene, for `load`, the window and the command line."""
        from svmviz.io.reading import SCENE_SUFFIX
        from svmviz.io.scene_file import scene_to_text
        from svmviz.io.writing.atomic import write_file

        if Path(path).suffix.lower() != SCENE_SUFFIX:  # or a slip would overwrite a data file
            raise ValueError(f"{path} must end in {SCENE_SUFFIX}")
        write_file(Path(path), scene_to_text(self._scene))

    def __repr__(self) -> str:
        scheme = self._spec.multiclass if self._spec.learner.has(Capability.MEMBERS) else ""
        parts = [
            repr(self.kernel),
            repr(self.machine),
            *([] if self.scale == "none" else [f"scale={self.scale!r}"]),
            *([f"multiclass={scheme!r}"] if scheme else []),
            f"{counted(len(self.X), 'point')} × {counted(self.X.shape[1], 'column')}",
        ]
        if self._finished is None:
            return f"<Fit unfinished: {', '.join(parts)}. It is trained when its numbers are first used.>"
        return f"<Fit {self.status}: {', '.join(parts)}. {self.message}>"
