"""Make a working folder hold what its plan says."""

from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from ...notebooks.catalogue import NOTEBOOKS
from ...plan import plan as plans
from ...privacy import folders
from .contents import contents
from .update import manifest_of, update

#: What `--plan` takes for the whole course, to leave a plan that a folder remembers.
WHOLE_COURSE = "course"


@dataclass
class Prepared:
    told: list[str]
    first_page: str


def plan_of(folder: Path, plan_path: Path | None = None) -> plans.Plan:
    """With no plan named, the folder keeps the one that it was last given."""
    if plan_path is None and (remembered := manifest_of(folder).facts["plan"]):
        plan_path = Path(remembered)
        if plan_path.is_absolute() and not plan_path.is_file():
            raise CourseError(
                f"{folder} follows the plan {plan_path}, which is no longer there. Give "
                f"its new place with --plan, or use --plan {WHOLE_COURSE} for every lesson."
            )
    if plan_path == Path(WHOLE_COURSE):
        plan_path = None
    return plans.load(plan_path, for_student=True)


def prepare(folder: Path, plan_path: Path | None) -> Prepared:
    plan = plan_of(folder, plan_path)
    given = contents(plan)
    sources = {entry.path.resolve().with_suffix(".ipynb") for entry in plan.entries}
    targets = {(folder / name).resolve() for name in given.files}
    if sources & targets or folder.resolve() in (NOTEBOOKS, NOTEBOOKS.parent):
        raise CourseError(f"{folder} holds the course's sources. Name another folder.")
    folders.check_public(folder, folders.WORKING_FOLDER)
    changes = update(
        folder, given.files.items(), given.first_page, _name(plan), plan.title
    )
    first_page = changes.notice or changes.first_page
    return Prepared([*given.notices, *changes.lines()], first_page)


def _name(plan: plans.Plan) -> str:
    """How to find the plan again, from any folder and after the course is reinstalled."""
    if plan.path == plans.OUTLINE:
        return ""
    if plan.path.parent == plans.READY_MADE:
        return plan.path.stem
    return str(plan.path.resolve())
