"""A lesson's steps, with their pictures, as one document."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from svmviz.course.checking import USUAL_TOLERANCE, Unanswerable, option_letter, the_number
from svmviz.course.handouts.exhibits import BLANK, SETTINGS, Exhibit, Illustration, is_listed, same_model, same_points
from svmviz.course.handouts.key import asked, in_words
from svmviz.course.lesson import Question, QuestionKind
from svmviz.course.markup import blocks, led, spans
from svmviz.io.writing.tables import point_cells
from svmviz.learning.capabilities import Capability
from svmviz.learning.progress import checkpoint
from svmviz.report.captions import BETWEEN, result_line
from svmviz.report.documents.model import (
    Block,
    Document,
    Heading,
    Paragraph,
    Pictures,
    Stressed,
    TextTable,
)
from svmviz.report.sentences import held_text
from svmviz.report.words import counted, number, settings_text
from svmviz.report.worked import misfit, worked_solution
from svmviz.report.worked.notation import MOST_POINTS as MOST_WORKED
from svmviz.scene.result import Result

RULE = 5 * BLANK  # to write on


def sheet(title: str, exhibits: Sequence[Exhibit], art: Sequence[Illustration], answers: bool) -> Document:
    found: list[Block] = []
    numbers = asked(exhibits)
    if numbers and not answers:
        found.append(Paragraph((f"Name: {RULE}",)))
    earlier: list[list[Block]] = []
    for position, (exhibit, illustration) in enumerate(zip(exhibits, art, strict=True)):
        checkpoint()
        step = exhibit.step
        found.append(Heading((": ".join(filter(None, (f"Step {position + 1}", step.title))),)))
        found += _marked(step.text, exhibit)
        scene = list(_scene(exhibit, illustration))
        found += _without_repeats(scene, earlier)
        earlier.append(scene)
        if exhibit.hidden_for is not None:
            asker = numbers[exhibit.hidden_for]
            found.append(_aside(f"The fit is left out here, because question {asker} asks about it."))
        found += _marked(step.exercise, exhibit, "Try in svmviz")
        if step.question:
            asking = list(_question(step.question, numbers[position], exhibit))
            if answers or step.question.kind is not QuestionKind.GOAL:  # a goal's hint tells a way to it
                asking += _marked(step.question.hint, exhibit, "Hint")
            found += [replace(block, leads_on=True) if isinstance(block, Paragraph) else block for block in asking]
            found += _answer(step.question, exhibit) if answers else _room_to_answer(step.question, exhibit)
    found += _worked_solutions(exhibits, art, answers)
    return Document(title, tuple(found))


def standing_alone(exhibit: Exhibit, illustration: Illustration) -> list[Block]:
    """A step as far as its question, for a place that shows no other step."""
    assert exhibit.step.question
    question = exhibit.step.question
    return [*_marked(exhibit.step.text, exhibit), *_scene(exhibit, illustration), *_marked(question.prompt, exhibit)]


def _aside(text: str) -> Paragraph:
    return Paragraph((Stressed(text),))


def _marked(text: str, exhibit: Exhibit, lead: str = "") -> tuple[Block, ...]:
    return led(lead and f"{lead}.", tuple(block for block in blocks(text, exhibit.fill) if block != Paragraph(())))


def _scene(exhibit: Exhibit, illustration: Illustration) -> Iterator[Block]:
    if illustration.pictures:
        yield Pictures(illustration.pictures)
    if caption := _caption(exhibit):
        yield _aside(caption)
    if is_listed(exhibit.fit.scene):
        yield _points(exhibit.shown, illustration.multipliers)


def _without_repeats(scene: list[Block], earlier: list[list[Block]]) -> list[Block]:
    """Several questions on one set of points need its figure and table only once."""
    if scene and scene in earlier:
        return [_aside(f"The figure and the points are those of step {earlier.index(scene) + 1}.")]
    ends = [each[-1:] for each in earlier]
    if scene and isinstance(scene[-1], TextTable) and scene[-1:] in ends:
        return [*scene[:-1], _aside(f"The points are listed in step {ends.index(scene[-1:]) + 1}.")]
    return scene


def _caption(exhibit: Exhibit) -> str:
    scene, parts = exhibit.step.scene, []
    if not exhibit.withheld & SETTINGS:
        parts += [f"Kernel: {settings_text(scene.kernel)}", settings_text(scene.machine)]
    if scene.scaling != "none":
        parts.append(f"scaling: {scene.scaling}")
    if scene.projection.hides_inputs and scene.has_coordinates and "inputs" not in exhibit.withheld:
        sliced = exhibit.hidden or not scene.projection.in_margin_view
        inputs = f"trained on {counted(len(scene.input_columns), 'column')}"
        parts.append(f"{inputs}, {held_text(scene.but(mode='slice'))}" if sliced else inputs)
    if exhibit.shown.model:
        parts.append(result_line(exhibit.shown))
    return BETWEEN.join(parts).replace(" = ", "\u00a0=\u00a0")


def _points(fit: Result, multipliers: bool) -> TextTable:
    scene, model = fit.scene, fit.model
    columns = list(zip(*point_cells(Result(scene, replace(fit.outcome, model=None))), strict=True))
    if scene.has(Capability.TWO_SIDES):
        at = max(place for place, column in enumerate(columns) if column[0] == "y")
        columns[at] = ("y", *("+1" if sign > 0 else "−1" for sign in scene.all_targets))
        if scene.labelling.side_names in (("-1", "+1"), ("-1", "1")):  # the class would say it again
            del columns[at - 1]
    if multipliers and model and model.has(Capability.ALPHA | Capability.ONE_FUNCTION):
        for name, values in (("α", model.alpha), (scene.machine.slack_name, model.slack)):
            columns.append((name, *map(number, values), *[""] * len(scene.test_rows)))
    header, *rows = (tuple((_cell(value),) for value in row) for row in zip(*columns, strict=True))
    return TextTable(header, tuple(rows))


def _cell(value: str | float) -> str:
    return value if isinstance(value, str) else number(value, 10)


def _question(question: Question, count: int, exhibit: Exhibit) -> Iterator[Block]:
    lead = f"Question {count}"
    yield from _marked(question.prompt, exhibit, lead) or [Paragraph((Stressed(f"{lead}.", strong=True),))]
    for position, option in enumerate(question.options):
        yield Paragraph((f"{option_letter(position)} ", *spans(option.text, exhibit.fill)))


def _room_to_answer(question: Question, exhibit: Exhibit) -> list[Block]:
    if question.kind is not QuestionKind.POINTS:
        return [Paragraph((f"Answer{_accuracy(question, exhibit.fit)}: {RULE}",))]
    listed = is_listed(exhibit.fit.scene)
    return [Paragraph((f"The points' numbers: {RULE}",)) if listed else _aside("Mark them on the plot.")]


def _accuracy(question: Question, fit: Result) -> str:
    """The usual tolerance is told as a share: its size would give away the answer's."""
    if question.kind is not QuestionKind.NUMBER:
        return ""
    if question.tolerance is not None:
        return f", to within {number(question.tolerance)}" if question.tolerance else ""
    try:
        is_count = not isinstance(the_number(question, fit).value, float)
    except Unanswerable:
        return ""
    return "" if is_count else f", to within {USUAL_TOLERANCE:.0%}"


def _answer(question: Question, exhibit: Exhibit) -> list[Block]:
    try:
        answer = in_words(question, exhibit.fit)
    except Unanswerable as error:
        return [Paragraph((Stressed("No one answer.", strong=True), f" {error}"))]
    lead = Stressed(f"Answer{_accuracy(question, exhibit.fit)}:", strong=True)
    return [Paragraph((lead, " ", *answer)), *_marked(question.reason, exhibit, "Why")]


def _worked_solutions(exhibits: Sequence[Exhibit], art: Sequence[Illustration], answers: bool) -> Iterator[Block]:
    """One for each problem, after the last step."""
    problems: list[tuple[Result, list[int]]] = []
    for count, (exhibit, illustration) in enumerate(zip(exhibits, art, strict=True), 1):
        fit = exhibit.shown.focus
        wanted = illustration.worked or (answers and (exhibit.step.question or len(fit.scene.rows) <= MOST_WORKED))
        if not wanted or exhibit.hidden or exhibit.withheld or misfit(fit.scene):
            continue
        for known, steps in problems:
            if same_points(known.scene, fit.scene) and same_model(known.scene, fit.scene):
                steps.append(count)
                break
        else:
            problems.append((fit, [count]))
    for fit, (*others, last) in problems:
        steps_named = f"steps {', '.join(map(str, others))} and {last}" if others else f"step {last}"
        yield Heading((f"Worked solution for {steps_named}",))
        for block in worked_solution(fit).blocks:
            yield replace(block, minor=True) if isinstance(block, Heading) else block
