"""Write an exam's files where no student can find them, and over no other exam."""

from pathlib import Path

from ... import files
from ...errors import CourseError
from ...privacy import folders
from ..manifest import File, Manifest


def write(out: Path, kind: folders.Kind, wanted: list[File], record: File) -> None:
    """More versions may be added. The `record` changes then, but nothing else may."""
    manifest = Manifest.read(out / kind.manifest)
    new = {file.name: files.digest(file.content) for file in wanted}
    for name, versions in manifest.versions.items():
        is_lost = name != record.name and new.get(name) != versions[-1].digest
        if is_lost and (out / name).exists():
            noun = kind.description.split()[-1]
            raise CourseError(
                f"{out} holds another {noun}, which may have been handed out, so nothing "
                "was written. Give --out another folder, or delete that one."
            )
    folders.make_private(out, kind)
    manifest.update([record, *wanted], keep=())
