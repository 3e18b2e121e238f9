import numpy as np
import pytest

from svmviz.scene.generators import GENERATORS


def test_four_points(app):
    app.open().command("Presets", "Four points")
    assert app.result_line.split("  ·  ")[:5] == [
        "2 support vectors",
        "margin width 0.6",
        "100.0% correct on training points",
        "w = (0, 3.333), b = −1.667",
        "certified optimal",
    ]
    app.press("Ctrl+Z")
    assert not len(app.scene.projection.points)


def test_xor(app):
    app.open().command("Presets", "XOR")
    assert app.model.alpha == pytest.approx([1 / 8] * 4)
    surface = app.canvas.figure.result.surface
    assert surface.values == pytest.approx(-np.outer(surface.grid.ys, surface.grid.xs), abs=1e-5)


def test_iris_with_each_kernel(app):
    app.open().command("Presets", "Iris")
    assert "14 support vectors" in app.result_line
    assert "98.0% correct" in app.result_line
    app.choose("Kernel", "Polynomial")
    assert "97.3% correct" in app.result_line
    app.choose("Kernel", "Linear")
    assert "66.7% correct" in app.result_line
    assert "w = 0" in app.banner
    assert not app.canvas.figure.result.surface.boundary


def test_every_generator_opens_in_view_with_a_certified_fit(app):
    app.open()
    for generator in GENERATORS.values():
        app.command("Presets", generator.title)
        assert len(app.model.alpha) == generator.size
        assert app.model.certified
        assert all(
            app.canvas.frame.rect.contains(*pixel) for pixel in app.canvas.frame.to_pixels(app.scene.projection.points)
        )


def test_size_noise_and_seed_redraw_the_points(app):
    app.open("circles").type_into("Points", "30")
    app.type_into("Noise", "0")
    first = app.scene.projection.points
    assert len(first) == 30
    assert len(np.unique(np.hypot(*first.T).round(2))) == 2
    app.click_on("Draw again")
    second = app.scene.projection.points
    assert not np.array_equal(second, first)
    app.press("Ctrl+Z")
    app.click_on("Draw again")
    assert np.array_equal(app.scene.projection.points, second)
