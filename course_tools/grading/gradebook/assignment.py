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
    values = np.reshape(answer.values, answer.shape) + 0.0  # which unsigns a zero
    return np.array2string(
        values, 1000, separator=", ", formatter={"all": "{:.6g}".format}
    )


def _task(homework: Homework, name: str, cells: list[ReleasedCell]) -> Task:
    while len(cells) > 1 and not cells[-1].has(Role.SOLUTION):
        cells.pop()  # these introduce the next question
    text = "\n\n".join(c.only(Role.GIVEN).text for c in cells if not c.is_code)
    if heading := re.search(r"^#+ Question \d+:? ?(.*?) ?\(`\w+`.*\)$", text, re.M):
        title = f"**{heading[1]}**" if heading[1] else ""
        text = title + text[heading.end() :]
    if written := homework.written.get(name):
        model = [Output("markdown", written.model_answer)]
    else:
        model = [Output("text", value_text(homework.questions[name].right))]
    for cell in cells:
        if cell.is_code and cell.has(Role.SOLUTION):
            shown = of_cell(cell.original)
            model += [Output(x.kind, x.content) for x in shown if x.is_picture]
            model.append(Output("code", cell.only(Role.GIVEN, Role.SOLUTION).text))
    number, rubric = homework.names.index(name) + 1, written.rubric if written else []
    points = homework.points(name)
    return Task(name, number, points, bool(written), text.strip(), model, rubric)
