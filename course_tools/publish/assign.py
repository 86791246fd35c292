"""Issue a homework into a folder, after rehearsing it if it is an instructor's own."""

from pathlib import Path

from ..errors import CourseError
from ..homework.editions import set_ups
from ..homework.rehearse import rehearse_if_private
from ..homework.release import issue
from ..homework.source import Homework
from ..notebooks import notebook
from ..plan.colab import add_installer
from ..privacy import folders
from ..privacy.publishing import refuse_private_file
from .manifest import File, Manifest


def checks_withheld(homework: Homework, out: Path) -> bool:
    """Whether the copy in `out` lacks self-checks that the set would otherwise have."""
    copy = out / f"{homework.name}.ipynb"
    if not copy.is_file() or all(q.hidden for q in homework.questions.values()):
        return False
    found = set_ups(cell.source for cell in notebook.read(copy).cells)
    return any(not set_up.checked for set_up in found)


def assign(
    homework: Homework,
    out: Path,
    *,
    solutions: bool = False,
    checks: bool = True,
    address: str = "",
) -> list[Path]:
    """Write the notebook and its data files, and return their paths.

    Given the `address` of a site, it installs `course_lib` from there when it must.
    """
    folders.check_public(out, folders.ISSUED_HOMEWORK)
    for file in homework.files:
        refuse_private_file(homework.path.parent / file, "Take it out of key.files.")
    rehearse_if_private(homework)
    name = f"{homework.name}_solutions.ipynb" if solutions else f"{homework.name}.ipynb"
    nb = issue(homework, solutions=solutions, checks=checks)
    add_installer(nb, address)
    contents: dict[str, str | bytes] = {name: notebook.dumps(nb), **homework.files}
    if (out / name).resolve() == homework.path.with_suffix(".ipynb").resolve():
        raise CourseError("That would replace the source. Give --out another folder.")
    manifest = Manifest.read(out / folders.ISSUED_HOMEWORK.manifest)
    manifest.update(map(File, contents, contents.values()), keep=manifest.versions)
    return [out / file for file in contents]
