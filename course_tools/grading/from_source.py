"""Make what a gradebook stores of a set, from the set's source."""

import json
import re
from collections.abc import Mapping

from .. import files
from ..homework.cells import ReleasedCell, Role, released
from ..homework.source import Homework
from ..notebooks import notebook
from ..notebooks.outputs import Output, of_cell
from .gradebook.assignment import Assignment, Task
from .results import value_text


def assignment_of(homework: Homework) -> Assignment:
    cells = released(homework, solutions=True)
    tasks = {
        name: _task(homework, name, [cell for cell in cells if cell.question == name])
        for name in homework.names
    }
    data = {name: files.digest(content) for name, content in homework.files.items()}
    whole = [notebook.cells_digest(homework.nb), repr(homework.questions), data]
    return Assignment(homework.name, tasks, files.digest(json.dumps(whole)))


def other_editions(
    shipped: Mapping[str, Homework], stamp: str
) -> dict[str, Assignment]:
    """Each of the `shipped` editions, apart from the one with this stamp."""
    return {key: assignment_of(one) for key, one in shipped.items() if key != stamp}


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
