"""Write a lesson's questions as the cells that a student works in."""

from collections.abc import Iterator

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib.checkpoints import pack

from ..notebooks import notebook
from ..notebooks.markdown import Formulas
from . import checkpoints, replies, writing
from .form import LETTERS, Draw, Part

_SET_UP = """\
# Set-up for the checkpoints: run this cell, and leave it as it is.
from course_lib.checkpoints import Checkpoints

checkpoints = Checkpoints({packed!r})"""
_ANSWER = """\
my_answer = ...  # a number, or code that gives one
checkpoints.check({name!r}, my_answer)"""
_WORK = "# Work here."


def with_places_to_answer(source: NotebookNode) -> NotebookNode:
    """A choice unfolds its replies. A number gets a cell, and so does any exercise."""
    cells: list[NotebookNode] = []
    keys = {}
    for cell in source.cells:
        tag = checkpoints.tag_of(cell)
        if draw := checkpoints.read(cell):
            cells += _question(draw, tag, cell)
            for name, part in _named(draw).items():
                if part.kind == "number":
                    keys[name] = replies.ranges(part), _solution(draw, part, tag)
        elif tag and (halves := checkpoints.split(cell.source))[1]:
            cells += [_prose(halves[0], cell), new_code_cell(_WORK)]
            cells.append(_prose(_folded("Answer", halves[1]), cell))
        else:
            cells.append(cell)
    if not keys:
        return notebook.assemble(cells)
    first = next(i for i, cell in enumerate(cells) if cell.cell_type == "code")
    cells.insert(first, new_code_cell(_SET_UP.format(packed=pack(keys))))
    nb = notebook.assemble(cells)
    nb.cells[first].metadata["jupyter"] = {"source_hidden": True}
    return nb


def _question(draw: Draw, tag: str, cell: NotebookNode) -> Iterator[NotebookNode]:
    label = "Checkpoint: " if tag == "checkpoint" else ""
    opening = f"**{label}{draw.title}** "
    for passage, (name, part) in zip(draw.passages, _named(draw).items(), strict=True):
        stem = writing.stem(passage.stem)
        text = opening + (f"{stem}\n\n" if stem else "")
        opening = ""
        if part.kind == "number":
            yield _prose(text + writing.ask(part), cell)
            yield new_code_cell(_ANSWER.format(name=name))
        else:
            options = _options(part, _solution(draw, part, tag))
            yield _prose(f"{text}{part.ask} Click your answer.\n\n{options}", cell)
    if tag == "exercise":
        if not any(part.kind == "number" for part in draw.parts):
            yield new_code_cell(_WORK)
        if draw.worked:
            yield _prose(_folded("Answer", draw.worked), cell)


def _named(draw: Draw) -> dict[str, Part]:
    if len(draw.parts) == 1:
        return {draw.name: draw.parts[0]}
    return {f"{draw.name}_{n}": part for n, part in enumerate(draw.parts, start=1)}


def _solution(draw: Draw, part: Part, tag: str) -> str:
    """An exercise's worked answer has a cell of its own."""
    answer = f"The answer is {part.answer}. " if part.kind == "number" else ""
    is_last = tag == "checkpoint" and part is draw.parts[-1]
    return f"{answer}{part.solution}\n\n{draw.worked if is_last else ''}".strip()


def _options(part: Part, solution: str) -> str:
    folds = []
    for letter, option in zip(LETTERS, part.options, strict=False):
        formulas = Formulas()  # a summary is HTML, in which Markdown is not read
        words = formulas.as_written(str(formulas.parse(option.text, inline=True)))
        reply = f"**Not this one.** {option.why} Try another."
        if option.is_right:
            reply = f"**Right.** {solution}"
        folds.append(_folded(f"<b>{letter}.</b> {words}", reply))
    return "\n\n".join(folds)


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{text}\n\n</details>"


def _prose(text: str, origin: NotebookNode) -> NotebookNode:
    cell = new_markdown_cell(text, metadata={"tags": origin.metadata["tags"]})
    if origin.get("attachments"):
        cell["attachments"] = origin.attachments
    return cell
