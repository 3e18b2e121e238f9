"""Pictures as a GIF that loops."""

import io
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PySide6.QtGui import QImage

from svmviz.learning.progress import checkpoint

COLOURS = 255  # Pillow keeps one more for the pixels that a frame leaves as they were
MOST_REPEATS = 200


def gif_of(images: Sequence[QImage], milliseconds: list[int]) -> bytes:
    """The images are of one size. Each stays for its own time."""
    palette, index_of = _shared_palette(images)
    frames = []
    for image in images:
        checkpoint()
        frames.append(Image.fromarray(index_of[_colours(image)]))
        frames[-1].putpalette(palette)
    file = io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=milliseconds, loop=0)
    return file.getvalue()


def _colours(image: QImage) -> NDArray[np.uint32]:
    """As 0xRRGGBB."""
    opaque = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.frombuffer(opaque.constBits(), np.uint32).reshape(opaque.height(), opaque.width())
    return pixels & np.uint32(0xFFFFFF)


def _shared_palette(images: Sequence[QImage]) -> tuple[bytes, NDArray[np.uint8]]:
    """One for all the frames, or what holds still would flicker; and the position in it of every colour."""
    counts = np.zeros(1 << 24, np.uint32)
    for image in images:
        checkpoint()
        colours, uses = np.unique(_colours(image), return_counts=True)
        counts[colours] += uses.astype(np.uint32)
    used = np.flatnonzero(counts)
    used = used[np.argsort(counts[used], kind="stable")]
    channels = np.column_stack([used >> 16, used >> 8 & 255, used & 255]).astype(np.uint8)
    # By area alone, the shading would take the whole palette and leave the small marks grey.
    repeats = np.minimum(np.sqrt(counts[used] / len(images)), MOST_REPEATS).astype(np.intp) + 1
    reduced = Image.fromarray(channels.repeat(repeats, axis=0)[None]).quantize(COLOURS)
    index_of = np.zeros(1 << 24, np.uint8)
    index_of[used] = np.asarray(reduced)[0, np.cumsum(repeats) - 1]
    # Each entry is the commonest of its colours and not their mean, so that white paper stays white.
    commonest = np.zeros(COLOURS, np.intp)
    np.maximum.at(commonest, index_of[used], np.arange(len(used)))
    return channels[commonest].tobytes(), index_of
