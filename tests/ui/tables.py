"""Tables as a practitioner opens them: from a file, with named rows."""

import csv

import numpy as np
from sklearn.datasets import load_breast_cancer

from svmviz.course.lesson_file import read_any
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import imported


def diagnoses(folder, columns=(0, 1, 4), benign=60, malignant=40):
    """Of the breast cancer table. Sample P-0007 is its seventh row."""
    cancer, path = load_breast_cancer(), folder / "diagnoses.csv"
    rows = np.sort([*np.flatnonzero(cancer.target == 1)[:benign], *np.flatnonzero(cancer.target == 0)[:malignant]])
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["sample_id", *cancer.feature_names[list(columns)], "diagnosis"])
        for row in rows:
            label = cancer.target_names[cancer.target[row]]
            writer.writerow([f"P-{row + 1:04d}", *cancer.data[row, list(columns)], label])
    return imported(read_any(path), Choice()).scene.but(train_on=tuple(range(len(columns))), scaling="standard")
