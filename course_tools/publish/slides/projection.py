"""Run a lesson to draw its figures for a projector, and its sliders' frames.

A deck and a handout both use the result, so it is drawn once and kept.
"""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ...errors import CourseError
from ...files import digest
from ...notebooks import notebook, pairs
from ...plan.material import Material
from ..cache import Slot
from . import show
from .limits import FRAME_BYTES
from .outline import text_of


def slot(material: Material) -> Slot:
    """It changes with the code and the files that it reads, and not with the prose."""
    path = material.entry.path
    code = [
        [cell.source, cell.metadata.get("show"), sorted(notebook.removed(cell))]
        for cell in notebook.code_cells(pairs.latest_source(path))
    ]
    read = [digest(file.read_bytes()) for file in material.read]
    return Slot(f"figures of {path.resolve()}", digest(repr([code, read])))


def fill(slot: Slot, path: Path) -> list[list[dict]]:
    """The public outputs of each code cell."""

    def draw() -> list[list[dict]]:
        nb = _run(path)
        public = {cell.id: cell for cell in notebook.public(nb).cells}
        return [public[cell.id].outputs for cell in notebook.code_cells(nb)]

    return slot.get(draw)


def redrawn(material: Material) -> NotebookNode:
    """The public part of the notebook, with those figures as its outputs."""
    path = material.entry.path
    nb = pairs.latest_source(path)
    drawn = fill(slot(material), path)
    for cell, outputs in zip(notebook.code_cells(nb), drawn, strict=True):
        cell.outputs = nbformat.from_dict(outputs)
    return notebook.public(nb)


def _run(path: Path) -> NotebookNode:
    nb = pairs.latest_source(path)
    stops, sliders = {}, 0
    for number, cell in enumerate(notebook.code_cells(nb), start=1):
        try:
            if chosen := show.parse(text_of(cell, "show")).stops:
                stops[number] = chosen
        except ValueError as error:
            place = notebook.name_cell(path, nb, nb.cells.index(cell))
            raise CourseError(f"{place}: {error}") from None
        sliders += cell.source.count("explore(")
    frames = f"__import__('importlib').import_module('{__package__}.frames')"
    budget = FRAME_BYTES // max(sliders, 1)
    return notebook.run(nb, path, first=f"{frames}.install({stops!a}, {budget})")
