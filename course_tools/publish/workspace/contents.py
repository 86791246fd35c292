"""The files that a student gets."""

from dataclasses import dataclass

from ...errors import CourseError
from ...plan import colab, copies, material
from ...plan.plan import OUTLINE, Plan


@dataclass
class Contents:
    #: Each file, under its name in the working folder.
    files: dict[str, bytes]
    first_page: str
    notices: list[str]


def contents(plan: Plan) -> Contents:
    materials = [material.load(entry, plan, run=False) for entry in plan.entries]
    if not materials:
        raise CourseError(f"{plan.path} lists no pages.")
    if plan.start and not plan.start.is_own and plan.path != OUTLINE:
        _retitle(materials[0], plan)
    laid_out = copies.lay_out(materials, plan)
    files = {name: data for copy in laid_out for name, data in copy.files.items()}
    files |= {n: path.read_bytes() for n, path in copies.listed_files(plan).items()}
    notices = [*plan.warnings(), *(line for m in materials for line in m.notices)]
    return Contents(files | colab.data_files(), laid_out[0].notebook, notices)


def _retitle(start: material.Material, plan: Plan) -> None:
    """Give the course's start page the title of the instructor's unit."""
    _, summary, end = material.title_of(start.nb.cells)
    cell = start.nb.cells[0]
    cell.source = f"# {plan.title}\n\n*{plan.summary or summary}*{cell.source[end:]}"
