"""Edits that turn a scene's classes into tags, and add a tag."""

from dataclasses import replace
from string import ascii_uppercase

from svmviz.learning.tasks.tags import MAX_TAGS, tag_sets, tags_in
from svmviz.scene.dataset import Dataset
from svmviz.scene.scene import Scene


def holds_tag_sets(data: Dataset) -> bool:
    return 1 < len(data.classes) <= 1 << MAX_TAGS and data.classes == tag_sets(tags_in(data.classes))


def can_be_tags(data: Dataset) -> bool:
    return len(data.classes) <= MAX_TAGS or holds_tag_sets(data)


def as_tags(scene: Scene) -> Scene:
    """Each class becomes a tag, unless the classes are sets of tags already."""
    data = scene.data
    if not holds_tag_sets(data):
        names = ("A", "B") if data.classes == Dataset().classes else data.classes
        data = replace(data, classes=tag_sets(names), labels=1 << data.labels, class_values={})
    # A generator draws two classes, and would wipe the tags out.
    return scene.but(data=data, tags=len(tags_in(data.classes)), positive=1, multiclass="", opened=None, recipe=None)


def with_new_tag(scene: Scene) -> Scene:
    """No point carries it yet."""
    tags = (*scene.tags, next(letter for letter in ascii_uppercase if letter not in scene.tags))
    return scene.but(data=replace(scene.data, classes=tag_sets(tags)), tags=len(tags))
