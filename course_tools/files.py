"""Write files so that neither an interruption nor a second run loses anyone's work."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from .errors import CourseError


def digest(content: str | bytes) -> str:
    return hashlib.sha256(_bytes(content)).hexdigest()[:16]


def write(path: Path, content: str | bytes) -> bool:
    """Replace the file in one step, unless it is already right. True if it changed."""
    data = _bytes(content)
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{digest(path.name)}-{os.getpid()}.partial")
    try:
        partial.write_bytes(data)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def remove_partials(folder: Path) -> None:
    """Delete what `write` left in a folder when its process was killed."""
    for partial in folder.rglob(f".{'?' * 16}-*.partial"):
        partial.unlink(missing_ok=True)


class Ledger:
    """Remembers what a command wrote in a folder, to tell its files from the user's.

    Use it in a `with` block, which saves the record however the block ends.
    """

    def __init__(self, folder: Path, command: str) -> None:
        self.folder, self._path = folder, folder / f".course-{command}.json"
        self.notices: list[str] = []
        self.digests: dict[str, str] = {}
        if self._path.exists():
            try:
                self.digests = json.loads(self._path.read_bytes())
            except ValueError:
                raise CourseError(f"{self._path} is damaged. Delete it.") from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self.digests or self._path.exists():
            write(self._path, json.dumps(self.digests, indent=0, sort_keys=True))

    def is_edited(self, name: str, content: str | bytes | None = None) -> bool:
        """Whether the file holds something that is neither ours nor `content`."""
        path = self.folder / name
        harmless = (self.digests.get(name), content is not None and digest(content))
        return path.exists() and digest(path.read_bytes()) not in harmless

    def refuse_to_replace_edits(self, contents: Mapping[str, str | bytes]) -> None:
        for name, content in contents.items():
            if self.is_edited(name, content):
                raise CourseError(
                    f"{self.folder / name} was edited, or was not made by this command, "
                    "so nothing was written. Move it, or give --out another folder."
                )

    def write(self, name: str, content: str | bytes) -> bool:
        """Write a file. One that the user edited is first set aside under a new name."""
        path = self.folder / name
        if self.is_edited(name, content):
            kept = path.with_stem(f"{path.stem}.edited-{digest(path.read_bytes())[:6]}")
            path.replace(kept)
            self.notices.append(f"{name} had been edited. Your copy is now {kept}.")
        changed = write(path, content)
        self.digests[name] = digest(content)
        return changed

    def remove(self, name: str) -> None:
        """Delete a file of ours. If the user has edited it, it is theirs, and stays."""
        path = self.folder / name
        if path.resolve().is_relative_to(self.folder.resolve()) and not self.is_edited(
            name
        ):
            path.unlink(missing_ok=True)
        del self.digests[name]


def _bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content
