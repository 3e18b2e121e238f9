"""The arguments that commands share: where the points come from, and the model."""

import argparse
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TypeVar, cast

from svmviz.io.presets import PRESETS, preset
from svmviz.io.reading import naming, read
from svmviz.io.reading.choice import NO_GROUPS, Choice, ChoiceError, Remedy, class_at, listed
from svmviz.io.reading.first import first_model, with_machine
from svmviz.io.reading.importing import Imported, with_test_file
from svmviz.io.reading.notes import label_note
from svmviz.io.reading.table import Table
from svmviz.learning.capabilities import Capability
from svmviz.learning.kernels import ALL_KERNELS, FeatureMap, Formula, Kernel, Precomputed
from svmviz.learning.machines.multiclass import SCHEMES
from svmviz.learning.machines.ranking import Ranking
from svmviz.learning.machines.reduction import MAX_DENSE_POINTS
from svmviz.learning.machines.registry import MACHINES
from svmviz.learning.machines.regression import SVR
from svmviz.learning.machines.structured import COST, Structured
from svmviz.learning.machines.svm import SVM
from svmviz.learning.model import Outcome
from svmviz.learning.parameters import Configurable, Parameter, parameters_of, switched
from svmviz.learning.preparation import SCALINGS
from svmviz.learning.tasks import TWO_CLASSES, Task
from svmviz.learning.tasks.tags import MAX_TAGS
from svmviz.learning.threads import use_one_blas_thread
from svmviz.report.words import counted
from svmviz.scene import sampling
from svmviz.scene.advice import advice_for
from svmviz.scene.dataset import Part
from svmviz.scene.generators import NOISE_COLUMNS
from svmviz.scene.matrix import with_precomputed_kernel
from svmviz.scene.sampling import is_as_drawn, redrawn
from svmviz.scene.scene import InputError, Scene
from svmviz.scene.spec import GAPS, SOLVERS

ALL = "all"
FLAG_ADVICE = {
    Remedy.LABEL: "--label chooses the column to predict.",
    Remedy.NO_LABEL: "Leave out --label.",
    Remedy.REGRESSION: "For regression use --machine svr.",
    Remedy.INPUTS: "--train-on names the inputs to use.",
    Remedy.GAPS: "--gaps skip leaves such rows out.",
    Remedy.GROUPS: f"--groups names another column, or {NO_GROUPS}.",
    Remedy.SHEET: "--sheet chooses another.",
}

_Kind = TypeVar("_Kind", bound=Configurable)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str | None, epilog: str | None = None) -> None:
        # An abbreviation that works today would break when a later flag shares its start.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(prog, None, description, epilog, formatter_class=formatter, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        raise InputError(message)


def warn(message: str) -> None:
    print("svmviz: note:", message, file=sys.stderr)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def checked_value(parameter: Parameter, name: str, value: object) -> float:
    try:
        return parameter.checked(name, value)
    except ValueError as error:
        raise InputError(str(error)) from error


def _all_parameters(kinds: Mapping[str, type[Configurable]]) -> dict[str, Parameter]:
    """Where kinds share a name, the first one's."""
    found: dict[str, Parameter] = {}
    for kind in kinds.values():
        found |= {name: parameter for name, parameter in parameters_of(kind).items() if name not in found}
    return found


def add_scene_arguments(parser: Parser) -> None:
    source = parser.add_argument_group("points")
    source.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a data file or a .svmviz scene")
    source.add_argument("--preset", choices=PRESETS, metavar="NAME", help=", ".join(PRESETS))
    source.add_argument("--noise-columns", type=int, metavar="N", help="give generated points N more inputs, of noise")
    source.add_argument("--sheet", metavar="S", help="the sheet of a workbook, by name or position from 1")
    plotted = "the two columns to plot, by name or position from 1; without --train-on, also to train on"
    source.add_argument("--features", nargs=2, metavar=("A", "B"), help=plotted)
    inputs = f"the columns to train on; {ALL} is every usable one, which is the default for a table"
    source.add_argument("--train-on", nargs="+", metavar="COLUMN", help=inputs)
    source.add_argument("--label", metavar="L", help="the column of classes or targets, by name or position from 1")
    source.add_argument("--positive", metavar="CLASS", help="the class to set against the rest")
    source.add_argument("--grades", nargs="+", metavar="CLASS", help="for ranking, the classes from lowest to highest")
    tags = f"up to {MAX_TAGS} columns of 0 and 1, to learn as tags in place of a label"
    source.add_argument("--tags", nargs="+", metavar="COLUMN", help=tags)
    source.add_argument("--gaps", choices=GAPS, help="fill a gap in an input, which is the default, or skip its row")
    groups = f"the column whose rows stay on one side of every split and fold, or {NO_GROUPS}"
    source.add_argument("--groups", metavar="COLUMN", help=groups)
    testing = source.add_mutually_exclusive_group()
    testing.add_argument("--test", type=Path, metavar="FILE", help="a file of test points")
    testing.add_argument("--split", type=float, metavar="SHARE", help="hold out this share for testing, such as 0.3")
    source.add_argument("--subsample", type=int, metavar="N", help="train on N points drawn at random")
    source.add_argument("--sample-seed", type=int, default=0, metavar="N", help="the seed of --split and --subsample")
    model = parser.add_argument_group("model (flags override a preset's settings)")
    model.add_argument("--scale", choices=SCALINGS, help="scale the inputs before training")
    for choice, kinds in (("--kernel", ALL_KERNELS), ("--machine", MACHINES)):
        model.add_argument(choice, choices=kinds)
        for name, parameter in _all_parameters(kinds).items():
            also = f"; inf is the {parameter.infinite}" if parameter.infinite else ""
            owners = [kind for kind in kinds.values() if name in parameters_of(kind)]
            meanings = (f"{kind.title}: {parameters_of(kind)[name].meaning}" for kind in owners)
            text = ". ".join(meanings) if len(owners) == 2 else parameter.meaning
            if parameter.switch:
                model.add_argument(flag(name), action="store_const", const=True, help=text)
            else:
                model.add_argument(flag(name), type=float, metavar="X", help=text + also)
    cost = "for the structured SVM, the cost of taking one class for another; every other mistake costs 1"
    model.add_argument("--cost", nargs=3, action="append", metavar=("TRUE", "PREDICTED", "X"), help=cost)
    meaning = 'a kernel of your own, such as "exp(-dist/sigma) + 0.1*(dot + 1)^2"'
    typed = model.add_mutually_exclusive_group()
    typed.add_argument("--formula", metavar="TEXT", help=meaning)
    typed.add_argument("--map", metavar="TEXT", help='a feature map of your own, such as "x, x^2" or "x1, x2, x1*x2"')
    model.add_argument("--multiclass", choices=SCHEMES, help="one against one, or one against the rest")
    meaning = f"cvxopt has cvxopt start every fit, of up to {MAX_DENSE_POINTS:,} points; auto takes the quickest way"
    model.add_argument("--solver", choices=SOLVERS, help=meaning)


def scene_from(options: argparse.Namespace) -> Scene:
    return reported(imported_from(options)).scene


def reported(result: Imported) -> Imported:
    """Print the notes, with any advice on columns and scale among them."""
    advised = {note: f"{note} {FLAG_ADVICE[remedy]}" for note, remedy in result.remedies.items()}
    plain = label_note(result.predicted)  # a label that is in no doubt needs no warning
    result = replace(result, notes=tuple(advised.get(note, note) for note in result.notes if note != plain))
    if advice := advice_for(result.scene):
        result = replace(result, notes=(*result.notes, f"{advice.text} Try {advice.flags}."))
    for note in result.notes:
        warn(note)
    return result


@contextmanager
def _advising_flags() -> Iterator[None]:
    try:
        yield
    except ChoiceError as error:
        error.args = (" ".join([f"{error}.", *(FLAG_ADVICE[remedy] for remedy in error.remedies)]),)
        raise


def imported_from(options: argparse.Namespace, required: bool = True) -> Imported:
    """The scene that the arguments ask for, and the reader's notes. The notes are not printed."""
    if options.cost and not options.machine:
        options.machine = Structured.name
    if options.grades and not options.machine:
        options.machine = Ranking.name
    result = _source(options, required)
    kind = _kind_wanted(result.scene.machine, options.machine, MACHINES, options)
    machine = _configured(with_machine(result.scene, kind).machine, options.machine, MACHINES, options)
    result = replace(result, scene=_with_costs(result.scene.but(machine=machine), options.cost or ()))
    result = replace(result, scene=_with_grades(result.scene, options.grades, required))
    for name in ("positive", "multiclass"):
        if not machine.has(Capability.TWO_SIDES) and getattr(options, name) is not None:
            warn(f"{flag(name)} is ignored: {machine.name} is for {machine.task}")
    if options.solver == "cvxopt" and not machine.suits_cvxopt:
        warn(f"--solver is ignored: {machine.name} is no programme for cvxopt")
    if options.test:
        test = read(options.test)
        with naming(options.test), _advising_flags():
            result = with_test_file(result, test)
    scene = _sampled(result.scene, options)
    kernel = _kernel(scene.kernel, options)
    if not kernel.has_coordinates:
        scene = with_precomputed_kernel(scene) if scene.has_coordinates else scene
        kernel = scene.kernel  # it knows whether its matrix meets Mercer's condition
        if options.scale not in (None, "none"):
            warn("--scale is ignored: a precomputed kernel's values are used as they are")
    scene = scene.but(
        kernel=kernel,
        scaling=options.scale or scene.scaling,
        multiclass=options.multiclass or scene.spec.multiclass,
        tags=0 if options.multiclass and machine.has(Capability.TWO_SIDES) else scene.spec.tags,
        solver=options.solver or scene.spec.solver,
        opened=None if options.multiclass else scene.opened,
    )
    # The window opens a scene whatever its formula makes of the points, so that it can be mended.
    checked = (required or options.formula) and len(scene.rows)
    if checked and (fault := scene.kernel.fault(scene.sample.scaled, scene.scaler(scene.test[0]))):
        raise InputError(fault)
    return replace(result, scene=scene)


def _with_grades(scene: Scene, wanted: Sequence[str] | None, required: bool) -> Scene:
    classes = scene.data.classes
    if wanted:
        grades = tuple(classes[class_at(classes, name)] for name in wanted)
        if sorted(grades) != sorted(classes):
            raise InputError(f"--grades must name each class once, from the lowest; the classes are {listed(classes)}")
        if not scene.has(Capability.GRADES):
            warn("--grades is ignored: it is for ranking")
        return scene.but(data=replace(scene.data, grades=grades))
    if required and scene.lacks_grades:
        raise InputError(f"the names {listed(classes)} do not tell their order: give it to --grades, from the lowest")
    return scene


def _with_costs(scene: Scene, costs: Sequence[Sequence[str]]) -> Scene:
    machine = scene.machine
    if costs and not scene.has(Capability.OUTPUTS | Capability.EACH_CLASS):
        warn("--cost is ignored: it is for the structured SVM over classes")
    else:
        for true, predicted, cost in costs:
            row, column = (class_at(scene.data.classes, name) for name in (true, predicted))
            if row == column:
                raise InputError(f"--cost needs two different classes, and both are {true!r}")
            try:
                machine = machine.with_cost(row, column, float(cost))
            except ValueError:
                raise InputError(f"--cost must end in a number from 0 to {COST.limits[1]:g}, not {cost!r}") from None
    return scene.but(machine=machine)


def _kernel(current: Kernel, options: argparse.Namespace) -> Kernel:
    for kind in (Formula, FeatureMap):
        if (text := getattr(options, kind.name)) is None:
            continue
        if options.kernel not in (None, kind.name):
            warn(f"--{kind.name} is ignored: {options.kernel} has no such setting")
            continue
        try:
            typed = switched(current, kind)
            typed = replace(cast(Formula | FeatureMap, typed), text=text)
        except ValueError as error:
            raise InputError(f"--{kind.name}: {error}") from error
        return _configured(typed, kind.name, ALL_KERNELS, options)
    return _configured(current, options.kernel, ALL_KERNELS, options)


def _source(options: argparse.Namespace, required: bool) -> Imported:
    inputs, tags = list(options.train_on or ()), list(options.tags or ())
    for columns in (inputs, tags, options.grades or []):
        if len(columns) > 1 and not (options.file or options.preset) and Path(columns[-1]).is_file():
            options.file = Path(columns.pop())  # a list of columns does not end by itself
    for name in ("label", "positive", "multiclass"):
        if tags and getattr(options, name) is not None:
            raise InputError(f"--tags says what is to be learned, so {flag(name)} does not apply")
    if options.file and options.preset:
        raise InputError("give a FILE or --preset, not both")
    features = (options.features[0], options.features[1]) if options.features else None
    if options.positive is not None and options.multiclass:
        raise InputError("--positive makes a two-class problem, so --multiclass does not apply")
    if required and not (options.file or options.preset):
        raise InputError("give a FILE, or --preset with one of " + ", ".join(PRESETS))
    if options.sheet is not None and not options.file:
        raise InputError("--sheet needs a FILE that is a workbook")
    built_in = preset(options.preset) if options.preset else Scene()
    source = read(options.file, options.sheet) if options.file else built_in
    if options.noise_columns is not None:
        source = _with_noise_columns(source, options.noise_columns)
    task = _task(source, options)
    if tags and task and Capability.CLASSIFIES not in task.capabilities:
        raise InputError(f"--tags needs a machine that classifies, and this one is for {task}")
    named = tuple(name for name in inputs if name != ALL)
    has_kernel = options.kernel or (options.formula, options.map) != (None, None) or _given(ALL_KERNELS, options)
    choice = Choice(
        features,
        options.label,
        options.positive,
        task,
        named,
        ALL in inputs,
        tags=tuple(tags),
        matrix=options.kernel == Precomputed.name if has_kernel else None,
        scaling=options.scale,
        gaps=options.gaps,
        groups=options.groups,
    )
    with naming(options.file) if options.file else nullcontext(), _advising_flags():
        return first_model(source, choice, options.file.name if options.file else "")


def _task(source: Table | Scene, options: argparse.Namespace) -> Task | None:
    """None where the flags suit both classes and regression, and leave it to the table."""
    if isinstance(source, Scene):
        return _kind_wanted(source.machine, options.machine, MACHINES, options).task
    one, other = (_kind_wanted(machine, options.machine, MACHINES, options).task for machine in (SVM(), SVR()))
    return one if one == other else TWO_CLASSES if options.multiclass else None


def _with_noise_columns(source: object, count: int) -> Scene:
    checked_value(NOISE_COLUMNS, "--noise-columns", count)
    if not (isinstance(source, Scene) and is_as_drawn(source)):
        raise InputError("--noise-columns needs generated points that have not been edited, such as --preset blobs")
    return redrawn(source, noise_columns=count)


def _sampled(scene: Scene, options: argparse.Namespace) -> Scene:
    if options.sample_seed < 0:
        raise InputError("--sample-seed must be 0 or more")
    if options.split is not None:
        if not 0 < options.split < 1:
            raise InputError("--split must be between 0 and 1, such as 0.3")
        dropped = int((scene.data.parts == Part.TEST).sum())
        scene = sampling.split(scene, options.split, options.sample_seed)
        if dropped:
            warn(f"--split drops the {counted(dropped, 'test point')} that the source came with.")
    if options.subsample is not None:
        if options.subsample < 2:
            raise InputError("--subsample must be 2 or more")
        scene = sampling.subsample(scene, options.subsample, options.sample_seed)
    return scene


def _given(kinds: Mapping[str, type[Configurable]], options: argparse.Namespace) -> dict[str, float]:
    return {name: getattr(options, name) for name in _all_parameters(kinds) if getattr(options, name) is not None}


def _kind_wanted(
    current: _Kind, chosen: str | None, kinds: Mapping[str, type[_Kind]], options: argparse.Namespace
) -> type[_Kind]:
    """--sigma alone is enough to ask for the Gaussian."""
    given = _given(kinds, options).keys()
    fitting = (kind for kind in (type(current), *kinds.values()) if given <= parameters_of(kind).keys())
    return kinds[chosen] if chosen else next(fitting, type(current))


def _configured(
    current: _Kind, chosen: str | None, kinds: Mapping[str, type[_Kind]], options: argparse.Namespace
) -> _Kind:
    """The kernel or machine that the flags ask for."""
    parameters, given = _all_parameters(kinds), _given(kinds, options)
    kind = _kind_wanted(current, chosen, kinds, options)
    for name, value in given.items():
        checked_value((parameters | parameters_of(kind))[name], flag(name), value)
    settings = switched(current, kind)
    for name in sorted(given.keys() - settings.parameters().keys()):
        warn(f"{flag(name)} is ignored: {kind.name} has no such setting")
    return replace(settings, **{name: value for name, value in given.items() if name in settings.parameters()})


def way_to_two_classes(scene: Scene) -> str:
    if scene.tags:
        return "give one tag's column of a file to --label, in place of --tags"
    return "--positive CLASS sets one against the rest"


def trained(scene: Scene) -> Outcome:
    """A message that advises a subsample names the flag for it."""
    use_one_blas_thread()
    outcome = scene.train()
    return replace(outcome, message=outcome.message.replace("random subsample", "random subsample (--subsample N)"))
