"""How far the student has got with each question. It is kept between runs, and holds no answer."""

from collections.abc import Hashable
from hashlib import sha256

from svmviz.course.lesson import Lesson, Standing, Step
from svmviz.ui.state.preferences import preferences


def _words(lesson: Lesson, step: Step) -> Hashable:
    """A lesson is known by its words, so progress follows a file that is moved or handed out again."""
    question = step.question
    return lesson.title, step.title, question and (question.prompt, question.about)


def _key(words: Hashable) -> str:
    return "progress/" + sha256(ascii(words).encode()).hexdigest()[:20]


class StudentProgress:
    def __init__(self) -> None:
        self._known: dict[Hashable, Standing] = {}

    def of(self, lesson: Lesson, step: Step) -> Standing:
        if (words := _words(lesson, step)) not in self._known:
            kept = preferences().value(_key(words))
            self._known[words] = next((each for each in Standing if each == kept), Standing.NEW)
        return self._known[words]

    def record(self, lesson: Lesson, step: Step, standing: Standing) -> None:
        """It never goes down."""
        standing = max(standing, self.of(lesson, step), key=list(Standing).index)
        self._known[_words(lesson, step)] = standing
        preferences().setValue(_key(_words(lesson, step)), str(standing))

    def forget(self, lesson: Lesson) -> None:
        for step in lesson.steps:
            self._known.pop(_words(lesson, step), None)
            preferences().remove(_key(_words(lesson, step)))

    def standings(self, lesson: Lesson) -> dict[int, Standing]:
        """By the position of each step that has a question."""
        return {at: self.of(lesson, step) for at, step in enumerate(lesson.steps) if step.question}

    def place_to_resume(self, lesson: Lesson) -> int:
        """The first open question of a lesson that is under way."""
        standings = self.standings(lesson)
        still_open = [at for at, standing in standings.items() if standing in (Standing.NEW, Standing.TRIED)]
        return still_open[0] if still_open and any(standings.values()) else 0

    def hides(self, lesson: Lesson, step: Step) -> bool:
        return step.question is not None and step.question.hides and self.of(lesson, step) is Standing.NEW
