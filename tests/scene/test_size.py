"""Whatever is written can be opened again."""

import tracemalloc
from unittest.mock import Mock

import numpy as np
import pytest

from svmviz.course.lesson import Lesson, Step
from svmviz.course.lesson_file import lesson_to_text, read_any
from svmviz.io import reading, scene_file
from svmviz.io.presets import preset
from svmviz.io.reading import read, table
from svmviz.io.reading.choice import Choice
from svmviz.io.reading.importing import imported
from svmviz.io.scene_file import scene_to_text
from svmviz.scene.scene import InputError
from tests.scene.samples import CSV


def test_a_table_at_the_limit_gives_a_scene_that_reopens(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_BYTES", len(CSV))
    (tmp_path / "table").write_bytes(CSV.encode())
    scene = imported(read(tmp_path / "table"), Choice()).scene
    (tmp_path / "scene").write_bytes(scene_to_text(scene).encode())
    np.testing.assert_array_equal(read(tmp_path / "scene").projection.points, scene.projection.points)


@pytest.mark.parametrize("text", [CSV, scene_to_text(preset("xor"))], ids=["table", "scene"])
def test_a_small_file_takes_little_memory_to_read(tmp_path, text):
    (path := tmp_path / "small").write_bytes(text.encode())
    read(path)  # what it imports does not count
    tracemalloc.start()
    try:
        read(path)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 10**6


def test_a_file_that_does_not_tell_its_size_is_read_up_to_the_limit(tmp_path, monkeypatch):
    (path := tmp_path / "pipe").write_bytes(CSV.encode())
    monkeypatch.setattr(reading, "_PIECE_BYTES", 7)
    unsized = Mock(open=path.open, suffix="", stat=lambda: Mock(st_size=0))
    np.testing.assert_array_equal(*(imported(read(file), Choice()).scene.projection.points for file in (unsized, path)))
    monkeypatch.setattr(reading, "MAX_BYTES", len(CSV.encode()) - 1)
    with pytest.raises(InputError, match="larger than the limit"):
        read(unsized)


def test_a_scene_has_room_for_the_longest_numbers_in_every_cell():
    assert table.MAX_CELLS * len(f"{-1e-100 / 3}, ") + table.MAX_BYTES < scene_file.MAX_DOCUMENT_BYTES


@pytest.mark.parametrize("write", [scene_to_text, lambda scene: lesson_to_text(Lesson("", (Step(scene),)))])
def test_writing_and_reading_have_one_limit_to_the_byte(tmp_path, monkeypatch, write):
    def limit(size):
        for module in (reading, scene_file):
            monkeypatch.setattr(module, "MAX_DOCUMENT_BYTES", size)

    scene, path = preset("xor").but(title="σ takes two bytes"), tmp_path / "saved"
    size = path.write_bytes(write(scene).encode())
    limit(size)
    assert isinstance(read_any(path), Lesson) or read_any(path).title == scene.title
    assert len(write(scene).encode()) == size
    limit(size - 1)
    with pytest.raises(InputError, match=r"was not written.*cannot be opened again"):
        write(scene)
    with pytest.raises(InputError, match="larger than the limit"):
        read_any(path)
