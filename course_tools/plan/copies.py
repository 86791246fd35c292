"""Lay materials out as a student's folder, in which their links and paths all hold."""

import os
import posixpath
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode

from ..errors import CourseError
from ..notebooks import links, notebook
from ..notebooks.prose import MARKER
from . import colab
from .material import Material, refuse_solutions
from .plan import Plan, PlannedPage


@dataclass
class Copy:
    """`files` holds the notebook too. `places` gives each file's name from its source."""

    notebook: str
    files: dict[str, bytes]
    places: dict[Path, str]


def lay_out(materials: list[Material], plan: Plan) -> list[Copy]:
    """A copy of each material. A link to a page that is not in the plan loses its link."""
    places = [_places(material) for material in materials]
    homes = {entry: _plain_place(entry) for entry in plan.entries}
    for material, place in zip(materials, places, strict=True):
        homes[material.entry] = place[material.entry.path]
    pages = {entry.replaces: home for entry, home in homes.items()}
    pages |= {entry.name: home for entry, home in homes.items()}
    copies = []
    for material, place in zip(materials, places, strict=True):
        home = place.pop(material.entry.path)
        nb = material.for_students()
        colab.add_installer(nb, plan.address)
        _finish(nb, material, home, pages)
        files = {home: notebook.dumps(nb).encode()}
        files |= {name: file.read_bytes() for file, name in place.items()}
        copies.append(Copy(home, files, place))
    return copies


def listed_files(plan: Plan) -> dict[str, Path]:
    """The files that the plan lists for the unit or a week, under their new names."""
    named: dict[str, Path] = {}
    for file in plan.listed_files:
        refuse_solutions(file)
        if not named.setdefault(listed_name(file, plan), file).samefile(file):
            raise CourseError(f"{plan.path} lists two files called {file.name}.")
    return named


def listed_name(file: Path, plan: Plan) -> str:
    inside = Path(os.path.abspath(file))
    if inside.is_relative_to(home := Path(os.path.abspath(plan.path)).parent):
        return f"files/{inside.relative_to(home).as_posix()}"
    return f"files/{file.name}"


def _plain_place(entry: PlannedPage) -> str:
    is_set = not entry.is_own and entry.path.parent.name == "homework"
    return f"homework/{entry.name}.ipynb" if is_set else f"{entry.name}.ipynb"


def _places(material: Material) -> dict[Path, str]:
    """Two notebooks may each have a data.csv, so one with files gets its own folder."""
    name, top = material.entry.name, "homework/" if material.homework else ""
    if not material.files:
        return {material.entry.path: f"{top}{name}.ipynb"}
    root = os.path.commonpath([material.folder, *material.files])
    sources = {material.entry.path: material.folder / f"{name}.ipynb"}
    sources |= {file: file for file in material.files}
    return {
        key: f"{top}{name}/{path.relative_to(root).as_posix()}"
        for key, path in sources.items()
    }


def _finish(
    nb: NotebookNode, material: Material, home: str, pages: dict[str, str]
) -> None:
    """Take out what only an author needs, and point links at the other copies."""

    def move(target: Path) -> str | None:
        if Path(os.path.normpath(material.folder / target)) in material.files:
            return quote(target.as_posix())
        if target.stem not in pages:
            return None
        return quote(
            posixpath.relpath(pages[target.stem], posixpath.dirname(home) or ".")
        )

    for cell in nb.cells:
        for key in ("slide", "show", "say", "answer"):
            cell.metadata.pop(key, None)
        if cell.cell_type == "markdown":
            cell.source = links.rewrite(MARKER.sub("", cell.source), move)
        elif cell.cell_type == "code":
            cell.outputs = [o for o in cell.outputs if not is_warning(o)]
            for error in [o for o in cell.outputs if o.output_type == "error"]:
                error.traceback = [f"{error.ename}: {error.evalue}"]  # with no paths
    notebook.name_cells(nb)  # by what is left, so that a marker's change is no change


def is_warning(output: NotebookNode) -> bool:
    """Warnings name the paths of the computer that ran the code, so none is published."""
    return output.get("name") == "stderr"
