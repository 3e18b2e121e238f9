"""A fit's plot, as a file or in a notebook.

Another process draws it. Qt chooses its platform once, so starting it here without a display would leave `explore`
and %gui qt with no windows, and starting it with one would abort a kernel whose display has gone.
"""

import io
import os
import pickle
import subprocess
import sys
import warnings
from dataclasses import dataclass, fields
from pathlib import Path
from types import NoneType
from typing import Any

from svmviz.api.result import Fit
from svmviz.learning.sample import Sample
from svmviz.learning.solver.problem import Solution

REFUSED = 2  # the other process's exit status for a page that has no room


@dataclass(frozen=True, repr=False)
class Picture:
    _png: bytes

    def _repr_png_(self) -> bytes:
        return self._png

    def __repr__(self) -> str:
        return "<svmviz plot: a notebook shows it; elsewhere, give svmviz.plot a path>"


def plot(
    fit: Fit,
    path: str | os.PathLike[str] | None = None,
    view: str | None = None,
    *,
    size: tuple[float, float] | None = None,
    dpi: int | None = None,
    title: str | None = None,
    plain: bool = False,
) -> Picture | None:
    """Write the fit's plot to a .png, .svg or .pdf file, or without a path return it for a notebook to show.

    For a fit with more inputs than axes, `view` is "slice" or "margin". No display is needed.
    `size` is a width and a height in millimetres. `plain` leaves out the caption, and any title but `title`.
    """
    from svmviz.io.writing.atomic import write_file
    from svmviz.io.writing.figures import FIGURE_PAGE, figure_suffix, page_like
    from svmviz.scene.projection import MODES

    if not isinstance(fit, Fit):
        raise TypeError(f"fit must be the result of svmviz.fit, explore or load, not {type(fit).__name__}")
    if view is not None and view not in MODES:
        raise ValueError(f"view must be one of {', '.join(MODES)}, not {view!r}")
    suffix = ".png" if path is None else figure_suffix(Path(path))
    page = page_like(FIGURE_PAGE, size, dpi, None, title, plain)
    if suffix == ".png":
        page.check_pixels()
    scene = fit._scene.but(mode=view) if view else fit._scene
    if view == "margin" and not scene.projection.in_margin_view:
        warnings.warn("view is ignored: the plot shows all the model's inputs", stacklevel=2)
    if view == "slice" and not scene.projection.has_slice:
        warnings.warn("view is ignored: the rows have no coordinates to slice along", stacklevel=2)
    content = _drawn(scene, fit._outcome, page, suffix)
    if path is None:
        return Picture(content)
    write_file(Path(path), content)
    return None


class _WithoutKernelMatrices(pickle.Pickler):
    """They may take hundreds of megabytes, and only another fit has a use for them."""

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Sample):
            return Sample, tuple(getattr(value, entry.name) for entry in fields(value))
        return (NoneType, ()) if isinstance(value, Solution) else NotImplemented


def _drawn(*order: object) -> bytes:
    sent = io.BytesIO()
    _WithoutKernelMatrices(sent).dump(order)
    # A notebook may have found svmviz through a sys.path of its own.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    command = [sys.executable, "-P", "-m", "svmviz.api.drawing"]
    done = subprocess.run(command, input=sent.getvalue(), capture_output=True, env=environment, check=False)
    if done.returncode == REFUSED:
        raise ValueError(done.stdout.decode())
    if done.returncode:
        raise RuntimeError(f"the plot was not drawn:\n{done.stderr.decode(errors='replace')}")
    return done.stdout
