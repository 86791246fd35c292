"""Stop a private file on its way to students."""

from collections.abc import Container
from pathlib import Path

from ..errors import CourseError
from .contents import why_private
from .folders import private_folder_of


def refuse_private_file(file: Path, advice: str) -> None:
    """Stop if the file is private by what it holds, or by the folder that it lies in."""
    reason = why_private(file)
    if not reason and (found := private_folder_of(file)):
        folder, kind = found
        reason = f"is in {folder}, which holds {kind.description}"
    if reason:
        raise CourseError(f"{file} {reason}, so it cannot go to students. {advice}")


def refuse_strays(folder: Path, ours: Container[str]) -> None:
    """Stop at a private file that someone has put in a public folder.

    `ours` has the paths, from `folder`, of the files that the command itself wrote.
    """
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        if (
            relative.as_posix() in ours
            or ".git" in relative.parts
            or not path.is_file()
        ):
            continue
        if reason := why_private(path):
            raise CourseError(
                f"{path} {reason}, so nothing was written. Move it out of the folder, "
                "or give --out another one."
            )
