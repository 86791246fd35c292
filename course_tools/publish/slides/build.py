"""Build a deck for each lesson of a plan, in a folder that handouts may share."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from nbformat import NotebookNode

from ... import files
from ...errors import CourseError
from ...homework import source
from ...notebooks import notebook, pairs
from ...plan import material
from ...plan.plan import OUTLINE, Plan, PlannedPage
from ..handouts.build import relink
from . import render, show
from .limits import FRAME_BYTES, MOST_BYTES
from .outline import outline, text_of

SUFFIX = ".slides.html"
INDEX = f"index{SUFFIX}"


def build(
    plan: Plan, names: Sequence[str], out: Path, *, quick: bool = False
) -> Iterator[str]:
    """Write the named decks, or the plan's, and yield what to tell as it happens."""
    entries = plan.select(names) if names else plan.taught
    sets = [e for e in entries if source.is_homework(pairs.latest_source(e.path))]
    if names and sets:
        raise CourseError(
            f"{sets[0].name} is homework. A deck would show its solutions."
        )
    yield from plan.warnings()
    with files.Ledger(out, "slides") as ledger:
        for entry in (entry for entry in entries if entry not in sets):
            name = entry.name + SUFFIX
            content = deck(entry, plan, quick=quick).encode()
            ledger.refuse_to_replace_edits({name: content})
            ledger.write(name, content)
            yield f"Wrote {out / name} ({len(content) / 1e6:.1f} MB)."
            if len(content) > MOST_BYTES:
                yield f"{name} is large. Use smaller pictures in {entry.path.name}."
        if not names and plan.path != OUTLINE:
            planned = {INDEX, *(entry.name + SUFFIX for entry in plan.entries)}
            for name in sorted(ledger.digests.keys() - planned):
                ledger.remove(name)
                if not (out / name).exists():
                    yield f"Removed {name}, which is not in the plan."
        ledger.write(INDEX, _index(plan, out))
    relink(out)
    yield f"Open {out / INDEX}"


def deck(entry: PlannedPage, plan: Plan, *, quick: bool = False) -> str:
    """With `quick`, the figures are not drawn for a projector, and have no controls."""
    nb = material.load(entry, plan).nb
    if not quick and notebook.code_cells(nb):
        nb = _redrawn(nb, entry.path)
    unit = [plan.title, *(s.title for s in plan.sections if entry in s.entries)]
    return render.deck(outline(nb, entry.path), entry.path.parent, " · ".join(unit))


def _redrawn(nb: NotebookNode, path: Path) -> NotebookNode:
    """The notebook, with its figures drawn for a projector and with their frames."""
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


def _index(plan: Plan, out: Path) -> str:
    """A page that lists the decks in the folder, in the order of the plan."""
    left = {path.name for path in out.glob(f"*{SUFFIX}")} - {INDEX}
    sections = []
    for section in plan.sections:
        here = [e.name + SUFFIX for e in section.entries if e.name + SUFFIX in left]
        sections.append((section.title, [out / name for name in here]))
        left -= set(here)
    sections.append(("Other decks", [out / name for name in sorted(left)]))
    return render.index(plan.title, sections)
