"""Give a lesson's markers back to a copy of it that was made from a student's copy."""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cache

from nbformat import NotebookNode

from . import catalogue, notebook
from .prose import MARKER

#: A marker goes back after the same last few words, whatever numbers they now hold.
_WORDS = 6
_NUMBER = r"[-−]?\d+(?:\.\d+)?"


def with_markers(nb: NotebookNode) -> NotebookNode:
    """The notebook with the markers of the lesson that it comes from, if there is one."""
    if any(MARKER.search(cell.source) for cell in nb.cells):
        return nb
    lines = _lines(nb)
    lesson = max(_lessons(), key=lambda lesson: len(lines & _lines(lesson)))
    if len(lines & _lines(lesson)) < min(len(lines), len(_lines(lesson))) / 4:
        return nb
    nb = deepcopy(nb)
    cells = [cell for cell in nb.cells if cell.cell_type == "markdown"]
    plain = [cell.source for cell in cells]
    marks: list[list[tuple[int, str]]] = [[] for _ in cells]
    for lead_in, marker in _markers(lesson):
        places = [
            (index, found.end())
            for index, text in enumerate(plain)
            for found in lead_in.finditer(text)
        ]
        if len(places) == 1:
            marks[places[0][0]].append((places[0][1], marker))
    for cell, found in zip(cells, marks, strict=True):
        for position, marker in sorted(found, reverse=True):
            cell.source = cell.source[:position] + marker + cell.source[position:]
    return nb


def _markers(lesson: NotebookNode) -> Iterator[tuple[re.Pattern[str], str]]:
    """Each marker, with a pattern for the fewest words that lead to it alone."""
    prose = "\n".join(c.source for c in lesson.cells if c.cell_type == "markdown")
    plain = MARKER.sub("", prose)
    for marker in MARKER.finditer(prose):
        line = MARKER.sub("", prose[: marker.start()]).rpartition("\n")[2]
        words = line.split(" ")
        candidates = [_any_numbers(" ".join(words[-_WORDS:])), _any_numbers(line)]
        candidates.append(re.escape(line))  # as for rows of a table, which are alike
        for pattern in candidates:
            if len(re.findall(pattern, plain)) == 1:
                yield re.compile(pattern), marker[0]
                break


def _any_numbers(text: str) -> str:
    whole_number = rf"(?<![-−\d.])(?>{_NUMBER})"
    return whole_number.join(map(re.escape, re.split(_NUMBER, text)))


def _lines(nb: NotebookNode) -> set[str]:
    """Its lines of prose that are long enough not to recur by chance."""
    text = "\n".join(c.source for c in nb.cells if c.cell_type == "markdown")
    return {line for line in MARKER.sub("", text).splitlines() if len(line) > 60}


@cache
def _lessons() -> list[NotebookNode]:
    return [notebook.read(path.with_suffix(".ipynb")) for path in catalogue.lessons()]
