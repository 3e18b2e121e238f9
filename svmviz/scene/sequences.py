"""The preset of objects that have no coordinates: seeded letter sequences, and how much each two have in common."""

import numpy as np

from svmviz.learning.machines.svm import SVM
from svmviz.scene.dataset import Dataset, as_names
from svmviz.scene.matrix import as_matrix
from svmviz.scene.scene import Scene

COUNT, LENGTH, PIECE, SEED = 40, 8, 3, 1
LETTERS, MOTIF = "ACGT", "GATTA"
NOTE = (
    f"Half of these random sequences hide {MOTIF}. k counts the pieces of {PIECE} letters that two sequences share, "
    f"once for each pair of places: k({MOTIF}, ATTAT) = 2, for ATT and TTA."
)


def shared_pieces(one: str, other: str) -> int:
    mine, theirs = ([text[at : at + PIECE] for at in range(len(text) - PIECE + 1)] for text in (one, other))
    return sum(map(theirs.count, mine))


def sequences_scene(title: str) -> Scene:
    random, labels = np.random.default_rng(SEED), np.arange(COUNT) % 2
    sequences: list[str] = []
    while len(sequences) < COUNT:
        hides = bool(labels[len(sequences)])
        letters = "".join(LETTERS[at] for at in random.integers(len(LETTERS), size=LENGTH))
        start = random.integers(LENGTH - len(MOTIF) + 1)
        sequence = letters[:start] + MOTIF + letters[start + len(MOTIF) :] if hides else letters
        if sequence not in sequences and (MOTIF in sequence) == hides:
            sequences.append(sequence)
    matrix = np.array([[shared_pieces(one, other) for other in sequences] for one in sequences], dtype=float)
    data = Dataset(
        matrix,
        labels,
        np.zeros_like(labels),
        columns=tuple(sequences),
        classes=("plain", "motif"),
        names=as_names(sequences),
        name_column="sequence",
    )
    return as_matrix(Scene(data, title=title, note=NOTE).but(machine=SVM(C=1)), data.numeric)[0]
