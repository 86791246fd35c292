"""One entry of a plan, read and checked: its notebook, and the files that go with it."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from nbformat import NotebookNode

from ..errors import CourseError
from ..homework import release, source
from ..homework.rehearse import rehearse_if_private
from ..notebooks import links, notebook, own, pairs
from . import solutions
from .plan import Plan, PlannedPage


@dataclass
class Material:
    """`nb` has its outputs and, in a homework, its solutions. `files` go to students."""

    entry: PlannedPage
    nb: NotebookNode
    homework: source.Homework | None = None
    files: list[Path] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    @property
    def folder(self) -> Path:
        return _absolute(self.entry.path).parent

    def for_students(self) -> NotebookNode:
        if self.homework:
            return release.issue(self.homework, checks=self.entry.checks)
        return notebook.assemble(self.nb.cells)


def load(entry: PlannedPage, plan: Plan, *, run: bool = True) -> Material:
    """Without `run`, an instructor's lesson keeps the outputs that it was saved with."""
    path, read = entry.path, list[Path]()
    shipped_copy = path.with_suffix(".ipynb")
    nb = (
        pairs.latest_source(path)
        if run or entry.is_own
        else notebook.read(shipped_copy)
    )
    material = Material(entry, nb)
    if source.is_homework(nb):
        material.homework = source.load(path)
        material.nb = material.homework.nb
        if run:
            rehearse_if_private(material.homework)
    elif solutions.is_issued(nb):
        raise CourseError(
            f"{path.name} is an issued copy of a homework, and may hold its answers. "
            "Name the set itself, such as hw05, and add --solutions to show them."
        )
    elif run and not entry.is_own:
        material.nb = pairs.current(path)
    elif run and (notebook.code_cells(nb) or "<!--=" in notebook.dumps(nb)):
        material.nb, read = own.run(nb, path)
    _write_outline(material.nb, plan)
    _gather_files(material, plan, read)
    return material


def title_of(cells: list[NotebookNode]) -> tuple[str, str, int]:
    """The first Markdown cell's title, the line in italics under it, and their end."""
    first = next((cell.source for cell in cells if cell.cell_type == "markdown"), "")
    found = re.match(r"# (.+)\n*(?:\*([^*\n].*)\*$)?", first, re.M)
    return (found[1], found[2] or "", found.end()) if found else ("", "", 0)


def refuse_solutions(file: Path) -> None:
    if solutions.may_be_in(file):
        raise CourseError(
            f"{file} may hold a homework's solutions, so it cannot go to students. "
            "Take it out of the plan's files, and remove any link to it."
        )


def _write_outline(nb: NotebookNode, plan: Plan) -> None:
    """Fill the cell that is tagged `outline`, as on the start page, from the plan."""
    for cell in nb.cells:
        if "outline" in cell.metadata.get("tags", []):
            cell.source = "\n".join(["## Outline", *_outline(plan)])


def _outline(plan: Plan) -> list[str]:
    lines = []
    for section in plan.sections:
        lines += ["", f"### {section.title}", ""]
        for entry in section.entries:
            # The .ipynb is the quicker half to read, and `sync` keeps it in step.
            saved = entry.path if entry.is_own else entry.path.with_suffix(".ipynb")
            title, summary, _ = title_of(notebook.read(saved).cells)
            link = f"[{title or entry.name}](<{entry.name}.ipynb>)"
            if entry.number or entry.is_own:
                lines.append(f"- **{link}**  \n  {entry.question or summary}".rstrip())
            else:
                lines.append(f"- {link}")
    return lines


def _gather_files(material: Material, plan: Plan, read: list[Path]) -> None:
    """Take what is listed or linked to. What the code merely reads may be private."""
    entry, folder = material.entry, material.folder
    wanted = list(entry.files)
    if material.homework:
        wanted += [folder / name for name in material.homework.files]
    if entry.is_own:
        nb = material.for_students()
        for link in links.targets(nb):
            if not (folder / link).is_file():
                if link.suffix not in (".ipynb", ".py", ".html"):
                    material.notices.append(f"{entry.path.name}: {link} is not there.")
            elif not _is_notebook(folder / link):
                wanted.append(folder / link)
        code = "\n".join(cell.source for cell in notebook.code_cells(nb))
        for file in plan.listed_files:
            named = file.name in code or (file.suffix == ".py" and file.stem in code)
            if named or file.resolve() in read:
                wanted.append(file)
    material.files = list(dict.fromkeys(map(_absolute, wanted)))
    for file in material.files:
        refuse_solutions(file)
    published = {file.resolve() for file in material.files}
    material.notices += [
        f"{entry.path.name} reads {file}, which is left out in case it is private. "
        "To publish it, link to it or list it under files in the plan."
        for file in read
        if file not in published
    ]


def _is_notebook(path: Path) -> bool:
    """A link to a notebook leads to its page, if it has one, and publishes nothing."""
    if path.suffix == ".py":
        return bool(re.search(rb"^# ?%%", path.read_bytes(), re.M))
    return path.suffix == ".ipynb"


def _absolute(path: Path) -> Path:
    """With no `..`, but with a symbolic link still under the name that is used."""
    return Path(os.path.abspath(path))
