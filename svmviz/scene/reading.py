"""Reads a plain x1,x2,label file."""

import csv
import math
from pathlib import Path

import numpy as np

from svmviz.scene.scene import Dataset, InputError, Scene


def read_scene(path: Path) -> Scene:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: {error}") from error
    places, names = [], []
    for number, row in enumerate(csv.reader(lines), 1):
        try:
            across, up, name = row
            place = float(across), float(up)
            if not all(map(math.isfinite, place)):
                raise ValueError
        except ValueError:
            if number == 1 or not row:
                continue
            raise InputError(f"{path}: line {number} is not x1,x2,label") from None
        places.append(place)
        names.append(name.strip())
    try:
        classes = sorted(set(names), key=float)
    except ValueError:
        classes = sorted(set(names))
    if not classes:
        raise InputError(f"{path}: there are no rows of x1,x2,label")
    labels = np.array([classes.index(name) for name in names])
    data = Dataset(np.array(places), labels, np.zeros_like(labels), classes=tuple(classes))
    return Scene(data, positive=len(classes) - 1, title=path.name)
