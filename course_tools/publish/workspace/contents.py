"""The files that a student gets."""

from dataclasses import dataclass

from ...errors import CourseError
from ...homework import release
from ...notebooks import notebook
from ...plan import colab, copies, material
from ...plan.plan import OUTLINE, Plan
from ...plan.start_page import ANSWERS
from .server import PRACTICE


@dataclass
class Contents:
    #: Each file, under its name in the working folder.
    files: dict[str, bytes]
    first_page: str
    notices: list[str]


def contents(plan: Plan) -> Contents:
    here = [
        entry for entry in plan.entries if not (entry.is_absent or entry.is_practice)
    ]
    materials = [material.load(entry, plan, publish=False) for entry in here]
    if not materials:
        raise CourseError(f"{plan.path} lists no pages.")
    if plan.start and not plan.start.is_own and plan.path != OUTLINE:
        _retitle(materials[0], plan)
    laid_out = copies.lay_out(materials, plan, f"/{PRACTICE}/")
    files = {name: data for copy in laid_out for name, data in copy.files.items()}
    files |= {n: path.read_bytes() for n, path in copies.listed_files(plan).items()}
    notices = [*plan.warnings(), *(line for m in materials for line in m.notices)]
    for homework in [m.homework for m in materials if m.homework and m.entry.solutions]:
        home = f"{ANSWERS}/{homework.name}" if homework.files else ANSWERS
        solved = notebook.dumps(release.issue(homework, solutions=True)).encode()
        files[f"{home}/{homework.name}_solutions.ipynb"] = solved
        files |= {f"{home}/{name}": data for name, data in homework.files.items()}
    notices += [
        f"{entry.path} is not there. When your instructor hands out {entry.name}.ipynb, "
        f"put it beside {plan.path.name}, and start again."
        for entry in plan.entries
        if entry.is_absent
    ]
    return Contents(files | colab.data_files(), laid_out[0].notebook, notices)


def _retitle(start: material.Material, plan: Plan) -> None:
    """Give the course's start page the title of the instructor's unit."""
    _, summary, end = notebook.title_of(start.nb.cells)
    cell = start.nb.cells[0]
    cell.source = f"# {plan.title}\n\n*{plan.summary or summary}*{cell.source[end:]}"
