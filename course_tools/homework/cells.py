"""Turn a source's cells into those that students see, each part with its role."""

import ast
import re
import textwrap
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, Self

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from ..notebooks import notebook
from . import blocks
from .source import COMMENT, HEADING, Homework

PLACEHOLDER = "*Double-click here, and write your answer in place of this line.*"
#: How a submission's written answer is found, whatever has happened to its metadata.
LABEL = re.compile(r"\**Your answer to `(\w+)`:?\**:?")


class Role(Enum):
    GIVEN = auto()  # what the author wrote outside the markers
    BLANK = auto()  # a stub or a placeholder, for the student to replace
    SOLUTION = auto()
    CHECK = auto()
    LABEL = auto()  # the line above a written answer


class Part(NamedTuple):
    role: Role
    text: str


@dataclass(frozen=True)
class ReleasedCell:
    """`original` is cell `index` of the source, and stands under `question`, if any."""

    index: int
    original: NotebookNode
    question: str
    parts: list[Part]

    @property
    def is_code(self) -> bool:
        return bool(self.original.cell_type == "code")

    @property
    def text(self) -> str:
        if self.is_code:
            return "\n".join(part.text for part in self.parts).strip("\n").rstrip()
        paragraphs = [part.text.strip("\n") for part in self.parts]
        return COMMENT.sub("", "\n\n".join(paragraphs)).strip()

    @property
    def is_all_given(self) -> bool:
        """Whether the source cell has no marker. If it has, its outputs may tell."""
        return all(b.kind == "given" for b in blocks.split(self.original.source))

    def has(self, role: Role) -> bool:
        return any(part.role is role and part.text.strip() for part in self.parts)

    def only(self, *roles: Role) -> Self:
        return replace(self, parts=[p for p in self.parts if p.role in roles])

    def node(self) -> NotebookNode:
        """The notebook cell, with no output."""
        new = (new_code_cell if self.is_code else new_markdown_cell)(self.text)
        pictures = self.original.get("attachments", {}).items()
        if kept := {k: v for k, v in pictures if f"attachment:{k}" in new.source}:
            new["attachments"] = kept
        if self.is_all_given:  # alt text can tell an answer
            shown = self.original.metadata.items()
            new.metadata = {k: v for k, v in shown if k not in notebook.SLIDE_METADATA}
        return new


def released(homework: Homework, *, solutions: bool) -> list[ReleasedCell]:
    """Each cell that a student sees, blank or filled in."""
    cells, name = [], ""
    for index, original in enumerate(homework.nb.cells):
        split = blocks.split(original.source)
        if original.cell_type == "code":
            parts = _code(homework, index, split, solutions)
        else:
            given = "\n".join(block.text for block in split if block.kind == "given")
            if heading := HEADING.search(given):
                name = heading[2]
            parts = _markdown(homework, name, split, solutions)
        cells.append(ReleasedCell(index, original, name, parts))
    return [cell for cell in cells if cell.text]


def _code(
    homework: Homework, index: int, split: list[blocks.Segment], solutions: bool
) -> list[Part]:
    parts = []
    for block in split:
        if block.kind == "given":
            parts.append(Part(Role.GIVEN, block.text))
        elif block.kind == "solution" and solutions:
            parts.append(Part(Role.SOLUTION, block.text))
        elif block.kind == "solution":
            stub = textwrap.indent(_stub(homework, block), block.indent)
            parts.append(Part(Role.BLANK, stub))
    for name in homework.keyed.get(index, []):
        if name in homework.questions:
            parts.append(Part(Role.CHECK, f'check("{name}", {name})'))
    return parts


def _stub(homework: Homework, solution: blocks.Segment) -> str:
    """What stands in for a solution: a blank for each answer that it sets."""
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(solution.text))))
    except SyntaxError:  # a fragment, or IPython's own syntax
        nodes = []
    functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    if solution.indent and any(isinstance(node, ast.Return) for node in nodes):
        return "# Your code here\nreturn ..."
    assigned = functions | {
        node.id
        for node in nodes
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    }
    blanks = [
        f"{name} = ..."
        for name in homework.questions
        if name in assigned or re.search(rf"^{name} *=", solution.text, re.M)
    ]
    if solution.indent and not blanks:  # an indented block cannot be empty
        blanks = ["..."]
    return "\n".join(["# Your code here", *blanks])


def _markdown(
    homework: Homework, name: str, split: list[blocks.Segment], solutions: bool
) -> list[Part]:
    def number(heading: re.Match[str]) -> str:
        points = homework.points(name)
        worth = f"{points:g} point{'' if points == 1 else 's'}"
        title = f": {heading[3]}" if heading[3] else ""
        place = homework.names.index(name) + 1
        return f"{heading[1]} Question {place}{title} (`{name}`, {worth})"

    parts = []
    for block in split:
        if block.kind == "given":
            parts.append(Part(Role.GIVEN, HEADING.sub(number, block.text)))
            if HEADING.search(block.text) and name in homework.questions:
                parts.append(Part(Role.GIVEN, f"*{homework.questions[name].asks}*"))
        elif block.kind == "solution":
            if name in homework.written:
                parts.append(Part(Role.LABEL, f"**Your answer to `{name}`:**"))
            if solutions:
                parts.append(Part(Role.SOLUTION, block.text))
            elif name in homework.written:
                parts.append(Part(Role.BLANK, PLACEHOLDER))
    return parts
