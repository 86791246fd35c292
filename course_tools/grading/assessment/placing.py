"""Say which question each part of a notebook stands under, going by its text alone."""

import difflib
import re
from typing import NamedTuple

from ...homework.cells import LABEL, PLACEHOLDER
from ...homework.release import issue
from ...homework.source import Homework
from .notebooks import HEADING, Cell

#: A retyped heading. A sentence such as "Question 3 showed that..." is not one.
_NUMBERED = re.compile(
    r"^#+ *\**(?:Question|Q) ?(\d{1,3})\b"
    r"|(?:^|\*\*)(?:Question|Q) ?(\d{1,3})(?=\** ?(?:[:.)](?!\d)|\(|[-–—] |$))",
    re.M | re.I,
)
_END = "## Your progress"


class Passage(NamedTuple):
    """A code cell, or part of another cell. `question` is "" before the first."""

    cell: int
    question: str
    text: str


def passages(cells: list[Cell], homework: Homework) -> list[Passage]:
    place = _Place(cells, homework)
    found = []
    for index, cell in enumerate(cells):
        start = 0
        source = cell.source
        marks = [] if cell.is_code else _marks(source)
        for mark in marks:
            before = place.question
            place.pass_by(mark)
            if place.question != before:
                found.append(Passage(index, before, source[start : mark.start()]))
                start = mark.start()
        found.append(Passage(index, place.question, source[start:]))
        place.at_end |= source.startswith(_END)
    return found


def _marks(source: str) -> list[re.Match[str]]:
    named = [*HEADING.finditer(source), *LABEL.finditer(source)]
    numbered = [
        mark
        for mark in _NUMBERED.finditer(source)
        if not any(other.start() <= mark.start() < other.end() for other in named)
    ]
    return sorted(named + numbered, key=lambda mark: mark.start())


class _Place:
    """An issued heading or label always counts. A number that a student typed may not:
    inside a written answer, Q1 and Q2 are far more often the parts of that answer.
    """

    def __init__(self, cells: list[Cell], homework: Homework) -> None:
        self.question = ""
        self.at_end = False
        self._part = 0
        self._homework = homework
        texts = [cell.source for cell in cells if not cell.is_code]
        self._headed = {name for text in texts for name in HEADING.findall(text)}
        self._answered = {
            label[1]
            for text in texts
            for label in LABEL.finditer(text)
            if text[label.end() :].replace(PLACEHOLDER, "").strip()
        }

    def pass_by(self, mark: re.Match[str]) -> None:
        names = self._homework.names
        written = self._homework.written
        if mark.re is not _NUMBERED:
            if mark[1] in names:
                self.question = mark[1]
                self._part = 0
            return
        number = int(mark[1] or mark[2])
        name = names[number - 1] if 1 <= number <= len(names) else ""
        in_answer = self.question in written and not self.at_end
        lost_heading = bool(name) and name not in self._headed
        is_next = lost_heading and names[number - 2] == self.question
        if in_answer and number == self._part + 1 and not (is_next and mark[1]):
            self._part = number
            return
        if in_answer:
            moves = is_next or (name in written and name not in self._answered)
        else:
            moves = lost_heading or name in written
        if moves:
            self.question = name
            self._part = 0


class Issued:
    """What the student was given, to tell it from what they wrote."""

    def __init__(self, homework: Homework) -> None:
        cells = issue(homework, checks=False).cells
        self.written = list(homework.written)
        self.code = {cell.source for cell in cells if cell.cell_type == "code"}
        texts = [cell.source for cell in cells if cell.cell_type == "markdown"]
        self._paragraphs = {p for text in texts for p in _paragraphs(text)}
        self._lines = {
            line.strip()
            for text in texts
            for line in text.split("\n")
            if re.search(r"\w", line)
        }

    def own_words(self, text: str) -> tuple[str, str]:
        """The student's words, and any that are only a rewording of what was issued.

        The instructor may have reworded the set since, or the student may have typed
        into the question. All that follows a label is the student's.
        """
        above, *labelled = LABEL.split(text.replace(PLACEHOLDER, ""))
        own = []
        reworded = []
        for paragraph in _paragraphs(above):
            if paragraph in self._paragraphs:
                continue
            if given := [p for p in self._paragraphs if paragraph.startswith(p)]:
                paragraph = paragraph.removeprefix(max(given, key=len))
            paragraph = HEADING.sub("", paragraph).strip("\n")
            if self._resembles_issued(paragraph):
                reworded.append(paragraph)
            else:
                lines = paragraph.split("\n")
                own.append("\n".join(x for x in lines if x.strip() not in self._lines))
        own += labelled[1::2]
        written = "\n\n".join(part.strip("\n") for part in own if part.strip())
        return written.strip(), "\n\n".join(reworded)

    def _resembles_issued(self, paragraph: str) -> bool:
        words = paragraph.split()
        issued = [given.split() for given in self._paragraphs]
        return len(words) > 5 and bool(difflib.get_close_matches(words, issued, 1, 0.7))


def _paragraphs(text: str) -> list[str]:
    return [part.rstrip() for part in re.split(r"\n\s*\n", text) if part.strip()]
