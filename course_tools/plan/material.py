"""One entry of a plan, read and checked: its notebook, and the files that go with it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from ..errors import CourseError
from ..files import digest
from ..homework import release, source
from ..homework.rehearse import rehearse_if_private
from ..notebooks import links, notebook, own, pairs
from ..notebooks.markdown import PARSER
from ..privacy.publishing import refuse_private_file
from ..questions import checkpoints, in_notebook
from . import solutions, start_page
from .plan import Plan, PlannedPage


@dataclass
class Material:
    """`nb` has its outputs and, in a homework, its solutions. `files` go to students.

    `read` are the user's files that its code read. `version` tells whether two pages or
    decks were made from the same source.
    """

    entry: PlannedPage
    nb: NotebookNode
    homework: source.Homework | None = None
    files: list[Path] = field(default_factory=list)
    read: list[Path] = field(default_factory=list)
    version: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return _absolute(self.entry.path).parent

    def for_students(self) -> NotebookNode:
        if self.homework:
            return release.issue(self.homework, checks=self.entry.checks)
        if source.is_issued(self.nb):
            return notebook.parse(self.entry.path)
        cells = [c for c in self.nb.cells if c.source or c.get("outputs")]
        return in_notebook.with_places_to_answer(notebook.assemble(cells))


def load(entry: PlannedPage, plan: Plan, *, publish: bool = True) -> Material:
    """Unless it is to `publish`, a lesson is not run, and a set may be an issued copy."""
    path = entry.path
    if entry.is_own:
        refuse_private_file(path, "Take it out of the pages to publish.")
    nb = pairs.latest_source(path) if publish or entry.is_own else entry.glance()
    material = Material(entry, nb)
    if source.is_homework(nb) and (publish or not source.is_issued(nb)):
        material.homework = source.load(path)
        material.nb = material.homework.nb
        if publish:
            rehearse_if_private(material.homework)
    elif publish and not entry.is_own:
        material.nb = pairs.current(path)
    elif publish and (notebook.code_cells(nb) or "<!--=" in notebook.dumps(nb)):
        material.nb, material.read, _ = own.checked(nb, path)
    material.version = version(entry, nb, material.read)
    material.nb = notebook.public(material.nb)
    checkpoints.refuse_faulty(material.nb, path)
    start_page.fill(material.nb, plan)
    _gather_files(material, plan)
    if publish:
        material.notices += _diagrams(material)
    return material


def version(entry: PlannedPage, nb: NotebookNode, read: list[Path]) -> str:
    """Changes with the cells, and with a file that they read, show or link to."""
    linked = (
        [entry.path.parent / link for link in links.targets(nb)] if entry.is_own else []
    )
    used = [f for f in linked if f.is_file() and not notebook.is_notebook(f)] + read
    contents = sorted(digest(file.read_bytes()) for file in used if file.is_file())
    pictures = [cell.get("attachments") for cell in nb.cells]
    return digest(repr([notebook.cells_digest(nb), pictures, contents]))


def refuse_private(file: Path) -> None:
    advice = "Take it out of the plan's files, and remove any link to it."
    refuse_private_file(file, advice)
    if solutions.may_be_in(file):
        raise CourseError(
            f"{file} may hold a homework's solutions, so it cannot go to students. {advice}"
        )
    if notebook.is_notebook(file) and any(
        map(notebook.removed, notebook.read(file).cells)
    ):
        raise CourseError(
            f"{file} has cells that are tagged for removal, so it cannot go to students "
            "as a file. List it among the plan's pages."
        )


def _diagrams(material: Material) -> list[str]:
    return [
        f"{notebook.name_cell(material.entry.path, material.nb, index)}: a Mermaid diagram "
        "is published as its code. Save it as a picture, and show that."
        for index, cell in enumerate(material.nb.cells)
        if cell.cell_type == "markdown" and "mermaid" in cell.source
        if any(token.info.strip() == "mermaid" for token in PARSER.parse(cell.source))
    ]


def _gather_files(material: Material, plan: Plan) -> None:
    """Take what is listed or linked to. What the code merely reads may be private."""
    entry, folder, read = material.entry, material.folder, material.read
    wanted = list(entry.files)
    if material.homework:
        wanted += [folder / name for name in material.homework.files]
    if entry.is_own:
        nb = material.for_students()
        for link in links.targets(nb):
            if not (folder / link).is_file():
                if link.suffix not in (".ipynb", ".py", ".html"):
                    material.notices.append(f"{entry.path.name}: {link} is not there.")
            elif not notebook.is_notebook(folder / link):
                wanted.append(folder / link)
        code = "\n".join(cell.source for cell in notebook.code_cells(nb))
        if source.is_issued(material.nb):  # its data files were handed out beside it
            beside = [file for file in sorted(folder.iterdir()) if file.is_file()]
            wanted += [
                f for f in beside if f.name in code and not notebook.is_notebook(f)
            ]
        for file in plan.listed_files:
            named = file.name in code or (file.suffix == ".py" and file.stem in code)
            if file.is_file() and (named or file.resolve() in read):
                wanted.append(file)
    material.files = list(dict.fromkeys(map(_absolute, wanted)))
    for file in material.files:
        refuse_private(file)
    published = {file.resolve() for file in material.files}
    material.notices += [
        f"{entry.path.name} reads {file}, which is left out in case it is private. "
        "To publish it, link to it or list it under files in the plan."
        for file in read
        if file not in published
    ]


def _absolute(path: Path) -> Path:
    """With no `..`, but with a symbolic link still under the name that is used."""
    return Path(os.path.abspath(path))
