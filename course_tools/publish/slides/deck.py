"""Make lessons' decks, on all cores, and tell when a deck need not be made again."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from markupsafe import escape

from ...notebooks import outputs, pairs
from ...plan import material, start_page
from ...plan.plan import Plan, PlannedPage
from .. import cache, parallel
from . import projection, render
from .outline import outline

SUFFIX = ".slides.html"


@dataclass
class DeckNote:
    """What a site's manifest says of a deck.

    label    the unit and the week, on its first slide
    source   the version of its material, or empty if that is not known
    reads    the files that its code read, from the notebook's folder
    sliders  the slide of each figure that has controls, by its cell's id
    """

    title: str
    label: str = ""
    quick: bool = False
    source: str = ""
    software: str = ""
    reads: list[str] = field(default_factory=list)
    sliders: dict[str, int] = field(default_factory=dict)


@dataclass
class Deck:
    """With no `text`, it is in the folder already."""

    note: DeckNote
    text: str | None = None


def is_current(entry: PlannedPage, deck: Deck | None, quick: bool) -> bool:
    if (
        not deck
        or deck.note.software != cache.environment()
        or (deck.note.quick and not quick)
    ):
        return False
    read = [entry.path.parent / name for name in deck.note.reads]
    return deck.note.source == material.version(
        entry, pairs.latest_source(entry.path), read
    )


def make_all(
    due: dict[PlannedPage, bool],
    plan: Plan,
    loaded: dict[PlannedPage, material.Material],
) -> Iterator[tuple[str, Deck, list[str]]]:
    """Each deck as it is finished. `due` says of each whether it is to be quick.

    What is `loaded` already is not run again.
    """
    jobs = [
        partial(make, entry, plan, loaded.get(entry), quick=quick)
        for entry, quick in due.items()
    ]
    return parallel.finished(jobs)


def make(
    entry: PlannedPage,
    plan: Plan,
    loaded: material.Material | None = None,
    *,
    quick: bool = False,
) -> tuple[str, Deck, list[str]]:
    """Its name, the deck, and what to say. If `quick`, it has the saved figures."""
    loaded = loaded or material.load(entry, plan)
    nb = loaded.nb
    if not quick and any(cell.get("outputs") for cell in nb.cells):
        nb = projection.redrawn(loaded)
        start_page.fill(nb, plan)
    slides, label = outline(nb, entry.path), plan.label_of(entry.name)
    sliders = {
        slide.cell.id: number
        for number, slide in enumerate(slides, start=1)
        if any(output.frames for output in outputs.of_cell(slide.cell))
    }
    about = loaded.version, cache.environment(), _public_names(loaded), sliders
    note = DeckNote(slides[0].title, label, quick, *about)
    return (
        entry.name,
        Deck(note, render.deck(slides, entry.path.parent, label)),
        loaded.notices,
    )


def relabelled(deck: Deck, label: str) -> Deck:
    """For a lesson that has moved to another week, which is no reason to draw it again."""
    old, new = (f'<p class="label">{escape(x)}</p>' for x in (deck.note.label, label))
    return Deck(replace(deck.note, label=label), (deck.text or "").replace(old, new, 1))


def _public_names(loaded: material.Material) -> list[str]:
    """A manifest is public, so it names only files that the published code names too.

    A deck that reads any other is never taken to be current.
    """
    code = "\n".join(cell.source for cell in loaded.nb.cells)
    home = loaded.folder.resolve()
    paths = [
        Path(os.path.relpath(f, home)) for f in loaded.read if f.anchor == home.anchor
    ]
    return [
        path.as_posix()
        for path in paths
        if all(part == ".." or part.removesuffix(".py") in code for part in path.parts)
    ]
