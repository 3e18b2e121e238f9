import os
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sklearn.svm import SVC

from svmviz import Gaussian
from svmviz.figures.pages.captioned import CaptionedFigure
from svmviz.io.presets import preset
from svmviz.io.scene_file import scene_to_text
from tests.ui.recording import STYLE, Axes, read_svg

AS_ON_SCREEN = "--dpi", 96, "--type-size", 9
SMALL = "--size", "60x50", "--dpi", 80, "--plain"


@pytest.fixture
def plot(qapp, run, tmp_path):
    def plot(name, *words):
        done = run("plot", *words, "-o", tmp_path / name)
        assert (done.status, done.err) == (0, "")
        return tmp_path / name

    return plot


@pytest.fixture
def drawn(monkeypatch):
    """Each frame of an animation, as marks."""
    frames, image = [], CaptionedFigure.image

    def record(captioned, page):
        frames.append(read_svg(captioned.encoded(page, ".svg")))
        return image(captioned, page)

    monkeypatch.setattr(CaptionedFigure, "image", record)
    return frames


def test_points_without_a_fit_are_drawn_with_no_display_and_labels_stay_text(tmp_path):
    (tmp_path / "in.csv").write_text("a,b,label\n0,0,<=50K\n1,1,<=50K\n0,1,=1+1\n1,0,=1+1\n")
    words = [sys.executable, "-m", "svmviz", "plot", "in.csv", "--kernel", "linear", "--C", "inf", "-o", "out.svg"]
    env = {name: value for name, value in os.environ.items() if name not in ("DISPLAY", "QT_QPA_PLATFORM")}
    assert subprocess.run(words, cwd=tmp_path, env=env, check=False).returncode == 1
    text = "".join(ElementTree.parse(tmp_path / "out.svg").getroot().itertext())
    assert all(part in text for part in ("<=50K", "=1+1", "No fit"))


def test_every_format_has_the_size_type_and_resolution_asked_for(plot):
    words = "--preset", "four-points", "--size", "85x70", "--dpi", 200, "--type-size", 8, "--plain"
    with Image.open(plot("a.png", *words)) as image:
        assert (image.size, round(image.info["dpi"][0])) == ((669, 551), 200)

    svg = ElementTree.parse(plot("a.svg", *words)).getroot()
    assert (svg.get("width"), svg.get("height")) == ("85mm", "70mm")
    points_per_dot = 85 / 25.4 * 72 / float(svg.get("viewBox").split()[2])
    group = next(group for group in svg.iterfind(".//{*}g") if any(text.text == "0.5" for text in group))
    scale = float(group.get("transform").removeprefix("matrix(").split(",")[0])
    assert float(group[0].get("font-size")) * scale * points_per_dot == pytest.approx(8, rel=1e-4)
    (shading,) = svg.iterfind(".//{*}image")
    assert shading.get("{http://www.w3.org/1999/xlink}href").startswith("data:image/png")

    pdf = plot("a.pdf", *words).read_bytes()
    box = np.array(re.search(rb"/MediaBox \[(.*?)\]", pdf)[1].split(), dtype=float)
    np.testing.assert_allclose(box * 25.4 / 72, (0, 0, 85, 70), atol=1e-3)
    assert b"DCTDecode" not in pdf
    assert int(re.search(rb"/Width (\d+)", pdf)[1]) == pytest.approx(float(shading.get("width")) * scale, abs=1)
    assert pdf[int(pdf.split()[-2]) :].startswith(b"xref")


@pytest.mark.parametrize("size", ["250x90", "90x200"])
def test_a_page_of_any_shape_shows_the_view_at_equal_scale(plot, size):
    axes = Axes(
        read_svg(plot("a.svg", "--preset", "four-points", "--size", size, "--plain", *AS_ON_SCREEN).read_bytes())
    )
    box = axes.box
    np.testing.assert_allclose(
        axes.read([(box.left, box.bottom), (box.right, box.top)]), [(-0.5, 1.5), (-0.2, 1.3)], atol=0.01
    )
    assert box.width / box.height == pytest.approx(2 / 1.5, rel=1e-3)


def test_the_title_is_no_file_s_name_and_parts_can_be_left_out(plot, tmp_path):
    (tmp_path / "mine.csv").write_text("a,b,label\n0,0,p\n0,1,p\n2,0,q\n2,1,q\n")

    def drawing(*words):
        return read_svg(plot("a.svg", tmp_path / "mine.csv", *AS_ON_SCREEN, *words).read_bytes())

    whole, plain, own = drawing(), drawing("--plain"), drawing("--plain", "--title", "A <b> & c")
    assert (whole.rows[0], "mine" in whole.prose, "certified" in whole.prose) == (["SVM, linear kernel"], False, True)
    assert ("SVM" in plain.prose, "certified" in own.prose, own.rows[0]) == (False, False, ["A <b> & c"])
    for drawn, there in ((whole, True), (drawing("--without", "shading,margins", "--without", "marks"), False)):
        found = drawn.all("image"), drawn.all(dashed=True), drawn.all("circle", fill=None), drawn.all(text="f = ±1")
        assert list(map(bool, found)) == [there] * 4
        assert drawn.all(text="f = 0")
    assert not drawing("--without", "legend").all(text="f = 0")


def test_the_classes_shades_stay_apart_in_grey(plot):
    drawing = read_svg(plot("a.svg", "--preset", "four-points", *AS_ON_SCREEN).read_bytes())
    above, below = map(drawing.one("image").colour_at, Axes(drawing).pixels([(0.5, 1.1), (0.5, -0.1)]))
    assert (below - above) @ (0.299, 0.587, 0.114) > 25


def support_vectors(sigma, penalty):
    scene = preset("moons")
    return len(SVC(C=penalty, gamma=0.5 / sigma**2, tol=1e-9).fit(scene.inputs, scene.signs).support_)


def test_each_plot_of_a_grid_is_the_fit_that_heads_it(plot):
    path = plot("a.svg", "--preset", "moons", "--grid", "C=1,100", "sigma=0.5,1", "--plain", *AS_ON_SCREEN)
    rows = [row for row in read_svg(path.read_bytes()).rows if "σ" in row[0] or "SVs" in row[0]]
    for penalty, headings, outcomes in zip((1, 100), rows[::2], rows[1::2], strict=True):
        assert headings[:2] == [f"C = {penalty}, σ = {sigma}" for sigma in (0.5, 1)]
        assert [int(text.split()[0]) for text in outcomes[:2]] == [support_vectors(s, penalty) for s in (0.5, 1)]


def test_a_grid_has_usual_values_and_gives_each_kernel_its_own_flags(plot):
    usual = read_svg(plot("a.svg", "--preset", "four-points", "--grid", "--dpi", 50).read_bytes())
    assert len({text for text in usual.texts if re.fullmatch("C = .*, σ = .*", text)}) == 9
    words = "--preset", "xor", "--grid", "kernel=polynomial,gaussian", "--sigma", 3, "--degree", 4, *AS_ON_SCREEN
    prose = read_svg(plot("a.svg", *words).read_bytes()).prose
    assert "Polynomial, degree = 4, offset = 1 Gaussian, σ = 3" in prose


def test_a_grid_of_kernels_and_a_setting_has_the_kernels_own_in_its_caption(plot):
    path = plot("a.svg", "--preset", "xor", "--grid", "kernel=polynomial,gaussian", "C=1", *AS_ON_SCREEN)
    texts = read_svg(path.read_bytes()).texts
    assert {"Polynomial, C = 1", "SVM · Polynomial, degree = 2, offset = 1 · Gaussian, σ = 1"} <= set(texts)


def test_narrow_plots_give_up_their_results_but_never_a_warning(qapp, run, tmp_path):
    def texts(values):
        path, page = tmp_path / "a.svg", ("--size", "70x40", "--plain", "--without", "legend", *AS_ON_SCREEN)
        run("plot", "--preset", "xor", "--kernel", "linear", "--grid", f"C={values}", *page, "-o", path)
        return read_svg(path.read_bytes()).texts

    assert not [text for text in texts("1,2,3") if "SV" in text]
    assert "No fit" in texts("1,2,inf")


def test_a_panel_is_drawn_by_its_name(plot):
    drawing = read_svg(plot("a.svg", "--preset", "xor", "--panel", "gram", *AS_ON_SCREEN).read_bytes())
    assert (drawing.rows[0], drawing.texts.count("9") >= 4, drawing.texts.count("1") >= 12) == (
        ["Gram matrix"],
        True,
        True,
    )


def test_the_terms_are_of_the_point_asked_for(plot):
    path = plot("a.svg", "--preset", "four-points", "--panel", "terms", "--point", 3, *AS_ON_SCREEN)
    assert "f(1, 0.2)" in read_svg(path.read_bytes()).prose


def test_each_frame_of_a_sweep_is_its_label_s_fit_and_the_axes_hold_still(plot, drawn):
    words = "--preset", "moons", "--sweep", "sigma", 0.3, 2, "--frames", 3, "--size", "130x100", *AS_ON_SCREEN
    with Image.open(plot("s.gif", *words)) as gif:
        frames = [np.asarray(frame.convert("RGB")) for frame in ImageSequence.Iterator(gif)]
    for drawing, sigma in zip(drawn, (0.3, 0.775, 2), strict=True):
        assert f"σ = {sigma} {support_vectors(sigma, 10)} support vectors" in drawing.prose
    box, heading = Axes(drawn[0]).box, drawn[0].one(text="σ = 0.3")
    changes = np.argwhere((np.diff(frames, axis=0) != 0).any(axis=(0, 3)))
    assert changes.min(axis=0) == pytest.approx((heading.top, box.left), abs=5)
    assert changes.max(axis=0) == pytest.approx((box.bottom, box.right), abs=2)
    assert (len(frames), frames[1][0, 0].tolist()) == (3, [255, 255, 255])


def test_a_frame_s_label_is_whole_over_a_narrow_plot(plot, drawn, tmp_path):
    (tmp_path / "tall.csv").write_text("a,b,kind\n0.1,0,p\n1.2,1,p\n0.3,4,q\n1.4,5,q\n", "utf-8")
    plot("frames", tmp_path / "tall.csv", "--sweep", "C", 1, 10, "--frames", 2, "--size", "110x80", *AS_ON_SCREEN)
    assert drawn[1].rows[1:3] == [["C = 10"], ["2 support vectors · 100.0% correct on training points"]]


def test_each_of_several_fits_has_its_own_count_of_clusters(plot, drawn):
    words = "--preset", "xor", "--machine", "one-class", "--clusters", "--kernel", "gaussian", *AS_ON_SCREEN
    grid = read_svg(plot("a.svg", *words, "--grid", "sigma=0.2,5").read_bytes())
    plot("frames", *words, "--sweep", "sigma", 0.2, 5, "--frames", 2, "--size", "110x80")
    for prose in grid.prose, " ".join(frame.prose for frame in drawn):
        assert re.findall(r"\d+ clusters?|clusters:", prose) == ["4 clusters", "1 cluster"]


def test_a_sweep_takes_40_frames_or_each_whole_number(plot):
    with Image.open(
        plot("s.gif", "--preset", "four-points", "--sweep", "C", 0.1, 100, *SMALL, "--without", "legend")
    ) as gif:
        assert gif.n_frames == 40
    folder = plot("frames", "--preset", "four-points", "--sweep", "degree", 3, 1, *SMALL)
    assert sorted(path.name for path in folder.iterdir()) == ["frame-001.png", "frame-002.png", "frame-003.png"]


def test_a_run_goes_from_its_start_to_the_optimum(plot, drawn):
    plot("r.gif", "--preset", "xor", "--run", "smo", "--frames", 3, *AS_ON_SCREEN)
    assert re.search(r"SMO: step 0 of \d+ dual 0, optimum 0.25", drawn[0].prose)
    assert re.search(r"SMO: step (\d+) of \1 primal 0.25, dual 0.25, optimum 0.25", drawn[2].prose)


def test_half_a_turn_mirrors_feature_space(plot, drawn):
    plot("t.gif", "--preset", "xor", "--turn", "--frames", 2, *AS_ON_SCREEN)
    before, after = (np.sort([mark.x for mark in drawing.all("circle")]) for drawing in drawn)
    np.testing.assert_allclose(before + after[::-1], 160 / 25.4 * 96, atol=0.5)


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("-o a.jpg", "must end in one of .png"),
        ("-o a.gif", "A GIF needs --sweep"),
        ("--turn -o a.png", "must end in .gif, or be a folder"),
        ("--sweep C 1 2 -o absent/a.gif", "there is no folder absent"),
        ("--size 85 -o a.png", "such as 85x70"),
        ("--size 8.5x7 -o a.png", "in millimetres"),
        ("--size 40x40 --type-size 20 -o a.pdf", "type is too large"),
        ("--size 1000x1000 --dpi 1200 -o a.png", "pixels are more than"),
        ("--type-size nan -o a.png", "--type-size must be"),
        ("--dpi 0 -o a.png", "--dpi must be"),
        ("--without axes -o a.png", "--without takes"),
        ("--title A --without title -o a.png", "not both"),
        ("--panel nope -o a.png", "gram, alpha"),
        ("--panel tags -o a.png", "is for tags"),
        ("--panel gram --without marks -o a.png", "is for the plot"),
        ("--panel gram --grid -o a.png", "not allowed with"),
        ("--panel terms --point 9 -o a.png", "no point #9"),
        ("--frames 5 -o a.png", "--frames needs"),
        ("--turn --frames 1 -o a.gif", "--frames must be"),
        ("--run nope -o a.gif", "perceptron, cvxopt"),
        ("--run pegasos -o a.gif", "finite C"),
        ("--sweep nu 0.1 1 -o a.gif", "it can vary C, degree"),
        ("--sweep sigma 1 2 --kernel linear -o a.gif", "cannot vary 'sigma'"),
        ("--sweep sigma 0 2 -o a.gif", "must be a number from"),
        ("--sweep C 1 inf -o a.gif", "finite"),
        ("--sweep C 2 2 -o a.gif", "further apart"),
        ("--sweep C 1 2 --C 3 -o a.gif", "--C does not apply"),
        ("--grid C C -o a.png", "two that differ"),
        ("--grid C=1,x -o a.png", "not 'x'"),
        ("--grid kernel sigma -o a.png", "a setting of the machine"),
    ],
)
def test_a_bad_flag_is_refused_and_nothing_is_written(qapp, run, monkeypatch, tmp_path, words, reason):
    monkeypatch.chdir(tmp_path)
    done = run("plot", "--preset", "xor", *words.split())
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert reason in done.err


def test_a_scene_that_compares_two_models_is_drawn_with_both(plot, tmp_path):
    scene = preset("moons").comparing().but(kernel=Gaussian(0.25))
    (tmp_path / "two.svmviz").write_text(scene_to_text(scene), "utf-8")
    drawing = read_svg(plot("a.svg", tmp_path / "two.svmviz", "--dpi", 96).read_bytes())
    counts = [
        len(SVC(C=10, gamma=gamma, tol=1e-9).fit(scene.projection.points, scene.signs).support_) for gamma in (2, 8)
    ]
    first = drawing.rows.index(["σ = 0.5", "σ = 0.25"])
    assert [int(text.split()[0]) for text in drawing.rows[first + 1]] == counts
    assert [row[0].split()[0] for row in drawing.rows[-2:]] == ["Left:", "Right:"]


def test_shattering_too_many_points_names_the_limit_and_asks_for_no_mouse(qapp, run, tmp_path):
    done = run("plot", "--preset", "iris", "--panel", "shattering", "-o", tmp_path / "a.png")
    assert (done.status, list(tmp_path.iterdir())) == (2, [])
    assert "takes up to 8 points, not 150" in done.err


@pytest.mark.parametrize("panel", ["gram", "alpha"])
def test_a_panel_that_is_coloured_by_class_has_a_key_on_paper(plot, panel):
    drawing = read_svg(plot("a.svg", "--preset", "iris-species", "--panel", panel, *AS_ON_SCREEN).read_bytes())
    keys = [drawing.key(name).fill for name in ("setosa", "versicolor", "virginica")]
    assert keys == list(STYLE.class_colours[:3])
