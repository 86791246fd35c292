"""The cells of a homework's page, with or without its solutions."""

from dataclasses import replace

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output

from course_lib.homework.key import RECORD
from course_lib.homework.questions import Written

from ...homework import release, source
from ...homework.cells import Part, ReleasedCell, Role, released
from ...notebooks import catalogue, notebook
from .notes import Solutions


def cells(
    homework: source.Homework, *, solutions: Solutions, code: bool
) -> list[tuple[int, NotebookNode]]:
    """Each cell with its position in the source. Questions name given code, so it stays."""
    # The tests hold the course's own saved outputs to those of a blank copy.
    saved = solutions or catalogue.is_shipped(homework.path)
    blank = {} if saved else blank_outputs(homework)
    page = []
    for cell in released(homework, solutions=bool(solutions)):
        if cell.is_code:
            node = cell.node() if code else cell.only(Role.GIVEN).node()
            if solutions or cell.is_all_given:
                node.metadata = cell.original.metadata
                outputs = cell.original.outputs if saved else blank[cell.index]
                node.outputs = [
                    o for o in outputs if RECORD not in o.get("metadata", {})
                ]
            if solutions:
                node.outputs += _right_answers(homework, cell.index)
            if not cell.has(Role.GIVEN) and not cell.has(Role.SOLUTION):
                node.source = ""
        elif solutions and cell.has(Role.LABEL):
            node = _model_answer(cell, homework.written[cell.question], solutions)
        else:
            node = cell.only(Role.GIVEN, Role.SOLUTION).node()
        page.append((cell.index, node))
    page.insert(1, (0, new_markdown_cell(release.points_sentence(homework))))
    return page


def blank_outputs(homework: source.Homework) -> dict[int, list[NotebookNode]]:
    """What each code cell shows when no solution has run, and so can tell nothing."""
    code = [cell for cell in released(homework, solutions=False) if cell.is_code]
    nodes = [cell.only(Role.GIVEN, Role.BLANK).node() for cell in code]
    nb = notebook.public(notebook.run(notebook.assemble(nodes), homework.path))
    return {cell.index: ran.outputs for cell, ran in zip(code, nb.cells, strict=True)}


def _model_answer(
    cell: ReleasedCell, question: Written, shown: Solutions
) -> NotebookNode:
    heading = Part(Role.LABEL, "**Model answer**")
    parts = [heading if part.role is Role.LABEL else part for part in cell.parts]
    node = replace(cell, parts=parts).node()
    if shown == "rubrics":
        rubric = "\n".join(f"- {item} ({points:g})" for item, points in question.rubric)
        node.source += f"\n\n**Rubric**\n\n{rubric}"
    node.metadata = {"tags": ["solution"]}
    return node


def _right_answers(homework: source.Homework, index: int) -> list[NotebookNode]:
    """The value of each answer that this cell declares, as if it had been printed."""
    outputs = []
    for name in homework.keyed.get(index, []):
        if name in homework.questions and not homework.questions[name].function:
            (right,) = homework.questions[name].right
            value = right.text or np.array2string(
                np.reshape(right.values, right.shape),
                formatter={"float_kind": "{:.4g}".format},
            )
            outputs.append(new_output("stream", text=f"{name}: {value}"))
    return outputs
