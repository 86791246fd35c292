"""Give an instructor the source of a lesson or a set, and later show how it has changed."""

import difflib
import shlex
from pathlib import Path

from ..errors import CourseError
from ..notebooks import catalogue
from ..privacy import folders
from .manifest import File, Manifest


def adapt(name: str, out: Path) -> list[str]:
    """Copy both halves of the pair, unless the copy holds work. Return what to say."""
    script = catalogue.find(name, catalogue.everything())
    if not catalogue.is_shipped(script) or catalogue.is_shipped(out / script.name):
        raise CourseError(
            "adapt copies one of the course's own notebooks, such as 05 or hw05, into a "
            "folder of yours."
        )
    script = script.with_suffix(".py")
    if script.stem in {path.stem for path in catalogue.homework()}:
        folders.check_private(out, folders.SOURCE)
    saved, now = script.with_suffix(".ipynb"), script.read_text(encoding="utf-8")
    manifest = Manifest.read(out / folders.SOURCE.manifest)
    copied = manifest.versions.get(script.name)
    is_edited = manifest.is_edited(script.name) or manifest.is_edited(saved.name)
    told = _changes(copied[-1].note, now, script.stem) if copied else []
    if is_edited and copied:
        return [*told, f"Your copy in {out} was left as it is."]
    pair = [File(script.name, now, note=now), File(saved.name, saved.read_bytes())]
    manifest.update(pair, keep=manifest.versions)
    return [
        *told,
        f"Wrote {out / script.name} and {saved.name}. Edit either one, and then run:",
        f"    course sync {shlex.quote(str(out / script.name))} --numbers",
    ]


def _changes(then: str, now: str, name: str) -> list[str]:
    if then == now:
        return [f"The original of {name} has not changed since you copied it."]
    sides = then.splitlines(), now.splitlines(), "when you copied it", "now"
    return [
        f"The original of {name} has changed:",
        *difflib.unified_diff(*sides, n=1, lineterm=""),
    ]
