"""A lesson's questions as a bank in Moodle's XML, with a category for each question and its variants in that."""

from base64 import b64encode
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from html import escape
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from svmviz.course.checking import the_number, the_options
from svmviz.course.conditions import Evidence
from svmviz.course.handouts.exhibits import Exhibit, Illustration
from svmviz.course.handouts.key import answer_cells
from svmviz.course.handouts.sheet import standing_alone
from svmviz.course.lesson import QuestionKind
from svmviz.course.markup import blocks, filling, spans
from svmviz.figures.pages.formats import NOT_XML
from svmviz.report.documents.html import html_of
from svmviz.report.documents.model import Block, Bullets, Line, Math, Paragraph, Pictures, TextTable

# Each kind's type of question, and what the student must be told of how Moodle reads a reply.
TYPES = {
    QuestionKind.NUMBER: ("numerical", "Give a decimal number, and not a fraction."),
    QuestionKind.CHOICE: ("multichoice", ""),
    QuestionKind.POINTS: ("shortanswer", "Give the points' numbers in rising order, such as 2 5 7, or else “none”."),
    QuestionKind.GOAL: ("essay", "Say what you changed."),
}


def as_bank(title: str, questions: Mapping[int, Sequence[Element]]) -> bytes:
    """`questions` holds each number's variants."""
    quiz = Element("quiz")
    for number, variants in questions.items():
        path = f"$course$/top/{title.replace('/', '//')}/Question {number}"  # a single slash parts the levels
        _with_text(SubElement(quiz, "question", type="category"), "category", path)
        quiz.extend(variants)
    indent(quiz)
    return bytes(tostring(quiz, "utf-8", xml_declaration=True))


def as_question(name: str, exhibit: Exhibit, illustration: Illustration) -> Element:
    """Raises Unanswerable."""
    question, fit = exhibit.step.question, exhibit.fit
    assert question
    kind, instruction = TYPES[question.kind]
    element = Element("question", type=kind)
    _with_text(element, "name", name)
    wording = _html([*standing_alone(exhibit, illustration), *[Paragraph((instruction,))] * bool(instruction)])
    holder = _with_text(element, "questiontext", wording, format="html")
    for at, picture in enumerate(illustration.pictures):
        file = SubElement(holder, "file", name=f"figure-{at}.png", path="/", encoding="base64")
        file.text = b64encode(picture.content).decode()
    reason = blocks(question.reason, filling(None if question.kind is QuestionKind.GOAL else fit))
    _with_text(element, "generalfeedback", _html(reason), format="html")
    _with_values(element, defaultgrade="1", penalty="0")
    answer, tolerance = answer_cells(question, fit)
    match question.kind:
        case QuestionKind.NUMBER:
            _with_values(_with_text(element, "answer", answer, fraction="100"), tolerance=tolerance)
            if (share := the_number(question, fit)).is_share and share.value > 0.01:
                in_percent = _with_text(element, "answer", f"{100 * share.value:.10g}", fraction="100")
                _with_values(in_percent, tolerance=f"{100 * share.tolerance:.10g}")
        case QuestionKind.CHOICE:
            _with_values(element, single="true", shuffleanswers="false", answernumbering="abc")
            right = the_options(question, Evidence(fit, fit))
            for at, option in enumerate(question.options):
                words = _html([Paragraph(spans(option.text, exhibit.fill))])
                _with_text(element, "answer", words, fraction=str(100 * (at in right)), format="html")
        case QuestionKind.POINTS:
            _with_values(element, usecase="0")
            for spelled in dict.fromkeys(answer.replace(" ", between) for between in (" ", ", ", ",")):
                _with_text(element, "answer", spelled, fraction="100")
        case QuestionKind.GOAL:
            _with_text(element, "graderinfo", escape(f"The goal: {answer}"), format="html")
    return element


def _with_text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    child = SubElement(parent, tag, attributes)
    SubElement(child, "text").text = NOT_XML.sub("\N{REPLACEMENT CHARACTER}", text)
    return child


def _with_values(parent: Element, **values: str) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = value


def _html(found: Iterable[Block]) -> str:
    return "\n".join(map(_block, found))


def _block(block: Block) -> str:
    match block:
        case Pictures(items):
            images = (
                f'<img src="@@PLUGINFILE@@/figure-{at}.png" alt="{escape(each.description)}" width="{each.width}">'
                for at, each in enumerate(items)
            )
            return f"<p>{' '.join(images)}</p>"
        case Paragraph(text):
            block = replace(block, text=_for_mathjax(text))
        case Bullets(lines):
            block = Bullets(tuple(map(_for_mathjax, lines)))
        case TextTable():
            return html_of(block).replace("<table>", '<table class="table table-sm w-auto">')
    return html_of(block)


def _for_mathjax(text: Line) -> Line:
    """Moodle sets formulas from their LaTeX."""
    return tuple(rf"\({span.tex}\)" if isinstance(span, Math) else span for span in text)
