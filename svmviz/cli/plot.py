"""Train, and draw the plot or a panel to a file, or make an animation."""

import argparse
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from svmviz.analysis import shattering
from svmviz.analysis.tuning import tuned_settings
from svmviz.cli.arguments import Parser, add_scene_arguments, checked_value, flag, scene_from, warn
from svmviz.cli.qt import drawing
from svmviz.io.writing import figures
from svmviz.io.writing.atomic import write_file
from svmviz.io.writing.figures import ANIMATION_PAGE, FIGURE_PAGE, FORMATS, GIF, LAYERS, PARTS, Page
from svmviz.learning.kernels import KERNELS, Gaussian, Kernel
from svmviz.learning.parameters import parameters_of, switched
from svmviz.learning.progress import Report
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.captions import KERNEL, varied_text
from svmviz.scene.picture import pictured
from svmviz.scene.projection import MODES, OWN
from svmviz.scene.result import HIDDEN, Result, fitted
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.sweep import FRAMES, USUAL_FRAMES, sweepable, usual_values, values_between, with_setting

if TYPE_CHECKING:
    from svmviz.figures.pages.animations import Frames
    from svmviz.figures.pages.captioned import CaptionedFigure

GRID_PAGE = Page(170, 170)
OF_A_POINT = "terms", "row"
ANIMATING = "--sweep, --run or --turn"
MOST_PLOTS = 36
STANDARD = {name: kind for name, kind in KERNELS.items() if not kind.is_typed}


@dataclass
class _Verdicts:
    """What came of the fits, which may be too large to keep."""

    varied: Sequence[str] = ()
    notes: list[str] = field(default_factory=list)
    any_model: bool = False

    def fit(self, scene: Scene) -> Result:
        fit = pictured(fitted(scene)).with_clusters()
        self.any_model |= fit.model is not None
        if fit.model is None or fit.model.one_sided or (self.varied and not fit.outcome.finished):
            which = f"{varied_text(fit.scene, self.varied)}: " if self.varied else ""
            self.notes.append(which + fit.outcome.message)
        return fit

    def status(self) -> int:
        for note in self.notes:
            warn(note)
        return 0 if self.any_model else 1


def add_arguments(parser: Parser) -> None:
    add_scene_arguments(parser)
    meaning = "a .png, .svg or .pdf file; for an animation a .gif, or a new or empty folder for numbered frames"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="OUT", help=meaning)
    parser.add_argument(
        "--view", choices=MODES, help="for more inputs than axes: f on a slice, or each point at its own f"
    )
    group = parser.add_argument_group("in place of the plot")
    subject = group.add_mutually_exclusive_group()
    subject.add_argument("--panel", metavar="NAME", help="a panel, by its name in a lesson, such as gram or alpha")
    meaning = "small multiples over C and sigma, or over one or two such as kernel, degree or C=0.1,1,10"
    subject.add_argument("--grid", nargs="*", metavar="SETTING", help=meaning)
    meaning = "an animation of a setting, such as: sigma 0.05 2"
    subject.add_argument("--sweep", nargs=3, metavar=("SETTING", "FROM", "TO"), help=meaning)
    meaning = "an animation of a method's steps: perceptron, or a method of svmviz solve"
    subject.add_argument("--run", metavar="METHOD", help=meaning)
    subject.add_argument("--turn", action="store_true", help="an animation of feature space, turning once round")
    meaning = "for --panel terms or row, the point whose f is added up"
    group.add_argument("--point", "--row", type=int, metavar="N", help=meaning)
    group.add_argument("--frames", type=int, metavar="N", help=f"the most frames of an animation: {USUAL_FRAMES}")
    page = parser.add_argument_group("page")
    page.add_argument("--size", metavar="WxH", help="in millimetres, such as 85x70")
    page.add_argument("--dpi", type=int, metavar="N", help="the resolution of pixels and shading, such as 600")
    page.add_argument("--type-size", type=float, metavar="PT", help="of the numbers, legend and caption, in points")
    page.add_argument("--title", metavar="TEXT", help="a title of your own")
    page.add_argument("--plain", action="store_true", help="no caption, and no title but one that --title gives")
    meaning = f"leave out any of {','.join(PARTS)}"
    page.add_argument("--without", action="append", default=[], metavar="PART,…", help=meaning)


def run(options: argparse.Namespace) -> int:
    animated = bool(options.sweep or options.run is not None or options.turn)
    of_two_settings = options.grid is not None and len(options.grid) != 1
    page = _page_from(options, ANIMATION_PAGE if animated else GRID_PAGE if of_two_settings else FIGURE_PAGE)
    _check(options, page, animated)
    use_one_blas_thread()
    verdicts = _Verdicts()
    with drawing() as report:
        if animated:
            _animate(options, page, verdicts, report)
        elif figure := _panel(options, verdicts) if options.panel is not None else _plots(options, verdicts):
            write_file(options.output, figure.encoded(page, options.output.suffix.lower()))
    return verdicts.status()


def _check(options: argparse.Namespace, page: Page, animated: bool) -> None:
    output = options.output
    suffix = output.suffix.lower()
    if animated and suffix and suffix not in GIF and not output.is_dir():
        raise InputError(f"{output} must end in .gif, or be a folder for numbered frames, with no suffix")
    if not animated and suffix in GIF:
        raise InputError(f"{output} must end in one of {', '.join(FORMATS)}. A GIF needs {ANIMATING}")
    if not animated and figures.figure_suffix(output) == ".png":
        page.check_pixels()
    if suffix and not output.parent.is_dir():  # said now, and not after every fit
        raise InputError(f"{output} was not written: there is no folder {output.parent}")
    if options.point is not None and options.panel not in OF_A_POINT:
        raise InputError(f"--point needs --panel {' or '.join(OF_A_POINT)}")
    if options.frames is not None and not animated:
        raise InputError(f"--frames needs {ANIMATING}")
    if options.frames is not None and not FRAMES.limits[0] <= options.frames <= FRAMES.limits[1]:
        raise InputError("--frames must be from {} to {}".format(*FRAMES.limits))
    if options.panel is not None or options.turn:
        flags = [f"--without {name}" for name in LAYERS if name in page.omitted]
        if options.view:
            flags.append("--view")
        if flags:
            raise InputError(f"{flags[0]} is for the plot, and not for {'--turn' if options.turn else '--panel'}")


def _with_picture(scene: Scene) -> Scene:
    """For several plots, which must share their axes. A single one takes its picture from its own fit."""
    if not scene.projection.awaits_fit:
        return scene
    scene = pictured(fitted(scene)).scene
    return scene.but(picture=OWN)


def _viewed(scene: Scene, options: argparse.Namespace, with_notes: bool = True) -> Scene:
    scene = scene.but(mode=options.view) if options.view else scene
    if with_notes and options.view == "slice" and not scene.projection.has_slice:
        warn("--view is ignored: the rows have no coordinates to slice along.")
    if with_notes and options.view == "margin" and not scene.projection.in_margin_view:
        warn("--view is ignored: the plot shows all the model's inputs. See --train-on.")
    return scene


def _plots(options: argparse.Namespace, verdicts: _Verdicts) -> "CaptionedFigure":
    from svmviz.figures.pages import subjects

    if options.grid is not None:
        scenes, verdicts.varied, columns = _grid_from(options)
        fits = [verdicts.fit(_viewed(scene, options, scene is scenes[0])) for scene in scenes]
        return subjects.captioned_grid(fits, verdicts.varied, columns)
    fit = verdicts.fit(_viewed(scene_from(options), options))
    if fit.scene.compared:
        return subjects.pair_as_opened(fit, verdicts.fit(fit.scene.other))
    return subjects.captioned_plot(subjects.plot_as_opened(fit))


def _panel(options: argparse.Namespace, verdicts: _Verdicts) -> "CaptionedFigure | None":
    """None if it has no figure for want of a fit, which the verdicts explain."""
    from svmviz.figures.pages.subjects import captioned_panel
    from svmviz.figures.panels import PANELS
    from svmviz.figures.panels.comparisons import RIVALS, RivalsPanel
    from svmviz.figures.panels.panel import ViewState, draw_panel

    names = [name for name, kind in PANELS.items() if kind.fits_a_slide]
    if options.panel not in names:
        hint = ". svmviz explain writes the worked solution" if options.panel in PANELS else ""
        raise InputError(f"--panel must be one of {', '.join(names)}, not {options.panel!r}{hint}")
    scene = scene_from(options)
    if options.panel == "shattering" and len(scene.rows) > shattering.MAX_POINTS:  # none can be selected here
        raise InputError(f"--panel shattering takes up to {shattering.MAX_POINTS} points, not {len(scene.rows):,}")
    selected = np.flatnonzero(scene.all_numbers == options.point)
    if options.point is not None and not len(selected):
        raise InputError(f"--point: there is no point #{options.point}")
    if options.point is None and options.panel in OF_A_POINT:
        selected = np.arange(min(len(scene.rows), 1))
    panel = RivalsPanel(ticked=RIVALS) if options.panel == RivalsPanel.name else PANELS[options.panel]()
    drawn = draw_panel(panel.beside([options.panel]), verdicts.fit(scene), ViewState(scene, selected).for_export())
    try:
        return captioned_panel(drawn)
    except InputError:
        if verdicts.any_model:
            raise
        return None


def _animate(options: argparse.Namespace, page: Page, verdicts: _Verdicts, report: Report) -> None:
    from svmviz.figures.pages import animations
    from svmviz.figures.pages.subjects import plot_as_opened
    from svmviz.figures.panels.feature_space import FeatureSpacePanel
    from svmviz.figures.panels.steps import METHODS

    count = options.frames or USUAL_FRAMES
    frames: Callable[[], Frames]
    if options.sweep:
        scene, name, values = _sweep_from(options, count)
        scene, verdicts.varied = _with_picture(_viewed(scene, options)), [name]
        # Only the margin view's range hangs on the fit.
        some = (values[0], values[len(values) // 2], values[-1]) if scene.projection.in_margin_view else ()
        plot = plot_as_opened(Result(scene, HIDDEN), [fitted(with_setting(scene, name, value)) for value in some])
        frames = partial(animations.sweep, plot, name, values, verdicts.fit)
    elif options.turn:
        frames = partial(animations.turn_of, verdicts.fit(scene_from(options)), FeatureSpacePanel(), count)
    elif options.run in METHODS:
        plot = plot_as_opened(verdicts.fit(_viewed(scene_from(options), options)))
        frames = partial(animations.run, plot, options.run, 0, count)
    else:
        raise InputError(f"--run must be one of {', '.join(METHODS)}, not {options.run!r}")
    try:
        made = frames()
    except InputError:
        if verdicts.any_model:
            raise
        return
    as_gif = options.output.suffix.lower() in GIF and not options.output.is_dir()
    write = animations.drawn(made, page, options.output, as_gif, report)
    write()


def _page_from(options: argparse.Namespace, usual: Page) -> Page:
    size = None if options.size is None else _size(options.size)
    page = figures.page_like(usual, size, options.dpi, options.type_size, options.title, options.plain, "--")
    omitted = {part.strip() for parts in options.without for part in parts.split(",")}
    if unknown := sorted(omitted - PARTS.keys()):
        raise InputError(f"--without takes any of {', '.join(PARTS)}, not {unknown[0]!r}")
    if page.title and "title" in omitted:
        raise InputError("give --title or --without title, not both")
    return replace(page, omitted=page.omitted | omitted)


def _size(text: str) -> tuple[float, float]:
    if not (sides := re.fullmatch(r"(\d+(?:\.\d+)?)[xX×](\d+(?:\.\d+)?)(?:mm)?", text.strip())):
        raise InputError(f"--size must be a width and a height in millimetres, such as 85x70, not {text!r}")
    return float(sides[1]), float(sides[2])


def _sweep_from(options: argparse.Namespace, count: int) -> tuple[Scene, str, list[float]]:
    """With the setting and its values."""
    name, start, end = options.sweep
    name = _setting_named(name)
    scene = _scene_with(options, [name], "--sweep")
    values = values_between(sweepable(scene)[name], f"--sweep {name}", _number(start), _number(end), count)
    return scene, name, values


def _grid_from(options: argparse.Namespace) -> tuple[list[Scene], list[str], int]:
    """Row by row; the settings that vary; and the number of columns."""
    words = list(options.grid)
    if words and not (options.file or options.preset) and Path(words[-1]).is_file():
        options.file = Path(words.pop())  # a list of settings does not end by itself
    parts = (word.partition("=") for word in words)
    axes = {_setting_named(name): listed if sign else None for name, sign, listed in parts}
    if len(words) > 2 or len(axes) < len(words):
        raise InputError("--grid takes one setting, or two that differ")
    of_kernels = _take_kernel_flags(options) if KERNEL in axes else {}
    scene = _scene_with(options, list(axes), "--grid")
    if not axes:
        if not (scene.kernel.tunable() or options.kernel or options.formula or not scene.has_coordinates):
            scene = scene.but(kernel=Gaussian())
        axes = dict.fromkeys(
            name for name in tuned_settings(scene.kernel, scene.machine) if vars(options).get(name) is None
        )
        if not axes:
            raise InputError("--grid has no setting left to vary. Try --grid kernel")
    values: list[Sequence[Kernel | float]] = [
        _kernels(scene, listed, of_kernels) if name == KERNEL else _values(scene, name, listed)
        for name, listed in axes.items()
    ]
    cells = list(product(*values))
    if len(cells) > MOST_PLOTS:
        raise InputError(f"--grid draws up to {MOST_PLOTS} plots, and this one has {len(cells):,}")
    scene = _with_picture(scene)
    scenes = [_with(scene, list(axes), cell) for cell in cells]
    square = len(cells) if len(cells) < 4 else math.ceil(math.sqrt(len(cells)))
    return scenes, list(axes), len(values[1]) if len(values) > 1 else square


def _setting_named(name: str) -> str:
    return {"σ": "sigma", "c": "C", "kernels": KERNEL}.get(name, name.replace("-", "_"))


def _number(text: str) -> float | str:
    try:
        return float(text)
    except ValueError:
        return text


def _scene_with(options: argparse.Namespace, names: Sequence[str], asking: str) -> Scene:
    """One that has these settings. As with --sigma, to name sigma is enough to ask for the Gaussian."""
    scene = scene_from(options)
    of_kernel = [name for name in names if name not in scene.machine.parameters() and name != KERNEL]
    if KERNEL in names and asking == "--grid":
        if not scene.has_coordinates or options.formula:
            raise InputError("--grid kernel compares the standard kernels, and this one is precomputed or a formula")
        if of_kernel:
            raise InputError(f"--grid kernel goes only with a setting of the machine, and {of_kernel[0]!r} is none")
    elif not (options.kernel or options.formula or not scene.has_coordinates):
        kinds = (type(scene.kernel), *STANDARD.values())
        kind = next((kind for kind in kinds if set(of_kernel) <= parameters_of(kind).keys()), kinds[0])
        scene = scene.but(kernel=switched(scene.kernel, kind))
    offered = [*sweepable(scene), KERNEL] if asking == "--grid" else list(sweepable(scene))
    for name in names:
        if name not in offered:
            rest = f"it can vary {', '.join(offered)}" if offered else "it has no setting to vary"
            raise InputError(
                f"{asking} cannot vary {name!r}: with {scene.machine.name} and the {scene.kernel.name} kernel, {rest}"
            )
        if vars(options).get(name) is not None:
            raise InputError(f"{asking} varies {name}, so {flag(name)} does not apply")
    return scene


def _take_kernel_flags(options: argparse.Namespace) -> dict[str, float]:
    """Removes them from `options`, where --sigma would choose the Gaussian for every plot."""
    taken = {}
    for kind in STANDARD.values():
        for name, parameter in parameters_of(kind).items():
            if (value := vars(options).get(name)) is not None:
                taken[name] = checked_value(parameter, flag(name), value)
    vars(options).update(dict.fromkeys(taken))
    return taken


def _kernels(scene: Scene, listed: str | None, settings: dict[str, float]) -> list[Kernel]:
    kernels = []
    for name in STANDARD if listed is None else listed.split(","):
        if name not in STANDARD:
            raise InputError(f"--grid kernel takes any of {', '.join(STANDARD)}, not {name!r}")
        kernel = scene.kernel if scene.kernel.name == name else STANDARD[name]()
        for setting, value in settings.items():
            kernel = kernel.with_setting(setting, value)
        kernels.append(kernel)
    for setting in settings.keys() - {name for kernel in kernels for name in kernel.parameters()}:
        warn(f"{flag(setting)} is ignored: none of these kernels has such a setting")
    return kernels


def _values(scene: Scene, name: str, listed: str | None) -> list[float]:
    if listed is not None:
        return [checked_value(sweepable(scene)[name], f"--grid {name}", _number(text)) for text in listed.split(",")]
    usual = usual_values(scene, name)  # three of them, each to one digit
    return list(dict.fromkeys(float(f"{usual[round(share * (len(usual) - 1))]:.1g}") for share in (0.2, 0.45, 0.7)))


def _with(scene: Scene, names: Sequence[str], values: Sequence[Kernel | float]) -> Scene:
    for name, value in zip(names, values, strict=True):
        scene = scene.but(kernel=value) if isinstance(value, Kernel) else with_setting(scene, name, value)
    return scene
