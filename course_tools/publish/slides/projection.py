"""Run a lesson to draw its figures for a projector, and its sliders' frames.

A deck and a handout both use the result, so it is drawn once and kept.
"""

from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ...errors import CourseError
from ...notebooks import notebook, pairs
from ...plan.material import Material
from ..cache import Slot
from . import show
from .limits import FRAME_BYTES
from .outline import text_of


def slot(material: Material) -> Slot:
    return Slot(f"figures of {material.entry.path.resolve()}", material.version)


def redrawn(slot: Slot, path: Path) -> NotebookNode:
    """The public part of the notebook, with those figures as its outputs."""
    return nbformat.from_dict(slot.get(lambda: notebook.public(_run(path))))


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
