"""What a gradebook keeps of its set, so that marking and export need no source."""

import json
import re
from dataclasses import dataclass, field

import numpy as np

from course_lib.homework.answers import Answer, Attempt

from ... import files
from ...homework.cells import ReleasedCell, Role, released
from ...homework.source import Homework
from ...notebooks import notebook
from ...notebooks.outputs import Output, of_cell


@dataclass(frozen=True)
class Task:
    """A question as its marker needs it. Only a written one has a rubric."""

    name: str
    number: int
    out_of: float
    written: bool
    text: str = ""
    model_answer: list[Output] = field(default_factory=list)
    rubric: list[tuple[str, float]] = field(default_factory=list)

    @property
    def title(self) -> str:
        """As in the question's heading, with which its text starts in bold."""
        heading = re.match(r"\*\*(.+)\*\*(\n|$)", self.text)
        return heading[1] if heading else ""


@dataclass(frozen=True)
class Assignment:
    """A set. `digest` covers all of its source and files, the key included."""

    name: str
    tasks: dict[str, Task]
    digest: str = ""

    @property
    def automatic(self) -> list[Task]:
        return [task for task in self.tasks.values() if not task.written]

    @property
    def written(self) -> list[Task]:
        return [task for task in self.tasks.values() if task.written]

    @property
    def max_score(self) -> float:
        return sum(task.out_of for task in self.automatic)

    @property
    def out_of(self) -> float:
        return sum(task.out_of for task in self.tasks.values())


def assignment_of(homework: Homework) -> Assignment:
    """What to store of a set."""
    cells = released(homework, solutions=True)
    tasks = {
        name: _task(homework, name, [cell for cell in cells if cell.question == name])
        for name in homework.names
    }
    data = {name: files.digest(content) for name, content in homework.files.items()}
    whole = [notebook.cells_digest(homework.nb), repr(homework.questions), data]
    return Assignment(homework.name, tasks, files.digest(json.dumps(whole)))


def value_text(attempt: Attempt) -> str:
    """An answer's value. A function has one for each call."""
    return "\n".join(map(_answer_text, attempt))


def _answer_text(answer: Answer) -> str:
    if answer.kind == "blank":
        return "no answer"
    if answer.kind in ("text", "error"):
        return answer.text
    if not answer.values:
        return answer.describe()
    values = np.reshape(answer.values, answer.shape) + 0.0  # turns -0.0 into 0.0
    return np.array2string(
        values, max_line_width=1000, separator=", ", formatter={"all": "{:.6g}".format}
    )


def _task(homework: Homework, name: str, cells: list[ReleasedCell]) -> Task:
    while len(cells) > 1 and not cells[-1].has(Role.SOLUTION):
        cells.pop()  # these introduce the next question
    written = homework.written.get(name)
    if written:
        answer = Output("markdown", written.model_answer)
    else:
        answer = Output("text", value_text(homework.questions[name].right))
    return Task(
        name=name,
        number=homework.names.index(name) + 1,
        out_of=homework.points(name),
        written=bool(written),
        text=_question_text(cells),
        model_answer=[answer, *_model_code(cells)],
        rubric=written.rubric if written else [],
    )


def _question_text(cells: list[ReleasedCell]) -> str:
    """From the question's heading on. Only the title is kept of that, in bold."""
    text = "\n\n".join(c.only(Role.GIVEN).text for c in cells if not c.is_code)
    if heading := re.search(r"^#+ Question \d+:? ?(.*?) ?\(`\w+`.*\)$", text, re.M):
        title = f"**{heading[1]}**" if heading[1] else ""
        text = title + text[heading.end() :]
    return text.strip()


def _model_code(cells: list[ReleasedCell]) -> list[Output]:
    """The solution's code, with each cell's figures above it."""
    pieces = []
    for cell in cells:
        if cell.is_code and cell.has(Role.SOLUTION):
            shown = of_cell(cell.original)
            pieces += [Output(x.kind, x.content) for x in shown if x.is_picture]
            pieces.append(Output("code", cell.only(Role.GIVEN, Role.SOLUTION).text))
    return pieces
