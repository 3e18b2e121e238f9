"""A damaged file gives a scene or an InputError, and nothing else."""

import io
import random
import re
import zipfile
from functools import cache, partial

import pytest

from svmviz.io.reading import read
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.first import first_model
from svmviz.io.scene_file import scene_from_text, scene_to_text
from svmviz.learning.tasks import REGRESSION, TWO_CLASSES
from svmviz.scene.scene import InputError
from tests.scene.samples import AWKWARD, BIRDS, FORMATS, VERSION_1, VERSION_2

FILES = FORMATS | {path.name: path.read_bytes() for path in (VERSION_1, VERSION_2)} | {"birds.csv": BIRDS.encode()}
FILES |= {name: (AWKWARD / name).read_bytes() for name in ("sheet.xls", "sheet.ods", "keel.dat", "orange.tab")}
TOKENS = [
    *(b"", b" ", b"\n", b"\t", b"\0", b"9" * 30, b"9" * 5000, "²".encode(), "٣".encode()),
    *rb""", ; : " ' # % ? { } [] {} -1 0 NA nan inf 1e999 1e-320 1,234 null true "\ud800" @data""".split(),
]


def mutated(content, rng):
    if content.startswith(b"PK") and rng.random() < 0.8:
        book, file = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
        target = rng.choice([name for name in book.namelist() if re.search("sheet1|workbook|Strings|content", name)])
        with zipfile.ZipFile(file, "w") as spoiled:
            for name in book.namelist():
                spoiled.writestr(name, mutated(book.read(name), rng) if name == target else book.read(name))
        return file.getvalue()
    for _ in range(rng.randint(1, 3)):
        at, how = rng.randrange(len(content) + 1), rng.random()
        words = list(re.finditer(rb"[\w.]+", content))
        if how < 0.4 or (content.startswith(b"MATLAB") and how < 0.9):
            content = content[:at] + bytes([rng.randrange(rng.choice([20, 256]))]) + content[at + 1 :]
        elif how < 0.8 and words:
            word = rng.choice(words)
            content = content[: word.start()] + rng.choice(TOKENS) + content[word.end() :]
        else:
            content = content[:at] + rng.choice(TOKENS) + content[at + rng.choice([0, 8, len(content)]) :]
    return content


def opens(reading, choice):
    try:
        scene = first_model(reading(), choice).scene
    except InputError as error:
        assert str(error)  # noqa: PT017
        return False
    saved = scene_to_text(scene)
    assert scene_to_text(scene_from_text(saved.encode().decode())) == saved
    assert scene.inputs.shape == (len(scene.projection.points), len(scene.input_names))
    return True


@pytest.mark.parametrize("name", FILES)
def test_a_damaged_file_is_refused_or_gives_a_scene_that_can_be_saved(tmp_path, name):
    outcomes = set()
    for seed in range(60):
        path = tmp_path / f"{seed}-{name}"  # writing over a file makes some file systems wait for the disk
        path.write_bytes(mutated(FILES[name], random.Random(seed)))
        reading = cache(partial(read, path))
        outcomes.add(opens(reading, Choice()))
        opens(reading, Choice(all_inputs=True, task=REGRESSION if seed % 2 else TWO_CLASSES))
    assert False in outcomes
