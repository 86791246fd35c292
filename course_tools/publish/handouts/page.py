"""Make the part of a page that depends on its notebook alone."""

import re
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode

from ... import files
from ...errors import CourseError
from ...notebooks import catalogue, notebook
from ...plan.copies import Copy
from ...plan.material import Material, title_of
from ...render.markup import Markup
from . import homework
from .outputs import CellWriter, alt_text, picture_kind
from .records import Listing, Sheet
from .render import templates

#: The site's folder of notebooks, which is laid out like a student's.
DOWNLOADS = "notebooks"


@dataclass(frozen=True)
class Style:
    solutions: bool
    code: bool


def make(
    material: Material, copy: Copy, downloads: dict[str, bytes], style: Style
) -> Sheet:
    """Whatever the user should know is added to the material's notices."""
    entry, numbered = material.entry, _cells(material, style)
    prose = [cell for _, cell in numbered if cell.cell_type == "markdown"]
    text = "\n".join(cell.source for cell in prose)
    minutes = re.search(r"(?:Time:\*\*|takes) about (\d+) minutes", text)
    title, summary, end = title_of(prose)
    if prose:
        prose[0].source = prose[0].source[end:]
    zips = [name for name in downloads if name == f"{DOWNLOADS}/{entry.name}.zip"]
    listing = Listing(
        name=entry.name,
        title=title or entry.name,
        summary=summary,
        minutes=minutes[1] if minutes and entry.name != catalogue.START else "",
        homework=material.homework is not None,
        own=entry.is_own,
        solutions=style.solutions and material.homework is not None,
        code=style.code,
        downloads=[f"{DOWNLOADS}/{copy.notebook}", *zips],
        checks=entry.checks or material.homework is None,
        replaces=entry.replaces,
        needs=list(entry.needs),
        files={name: files.digest(data) for name, data in downloads.items()},
    )

    addresses = {file: f"{DOWNLOADS}/{name}" for file, name in copy.places.items()}
    markup = Markup(material.folder, addresses)
    writer, cells = CellWriter(markup), []
    try:  # the index and other pages show these too
        Markup(Path()).inline(f"{title}\n{summary}")
    except ValueError as error:
        raise CourseError(f"{entry.path.name}, in the title: {error}") from None
    for index, cell in numbered:
        place = notebook.name_cell(entry.path, material.nb, index)
        try:
            cells.append(writer.cell(cell))
        except ValueError as error:
            raise CourseError(f"{place}: {error}") from None
        if any(
            picture_kind(o) and not alt_text(o, cell) for o in cell.get("outputs", [])
        ):
            material.notices.append(f'{place}: give this figure an alt="...".')
    body = templates().get_template("body.html").render(markup=markup, cells=cells)
    return Sheet(listing, body, "".join(markup.glyphs.values()))


def _cells(material: Material, style: Style) -> list[tuple[int, NotebookNode]]:
    """The cells to show, each with its position in the source."""
    if material.homework:
        return homework.cells(
            material.homework, solutions=style.solutions, code=style.code
        )
    cells = deepcopy(material.nb.cells)
    # The phrasebook is nothing without its code.
    if not style.code and material.entry.name != catalogue.PHRASEBOOK:
        for cell in cells:
            if cell.cell_type == "code":
                cell.source = ""
    return list(enumerate(cells))
