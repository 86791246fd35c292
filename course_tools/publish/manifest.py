"""What a command has written in a folder, by which to tell its files from the user's."""

import json
import shutil
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import TypeAdapter

from .. import files
from ..errors import CourseError
from ..notebooks.edits import fingerprint

FORMAT = 3


@dataclass
class Version:
    """One content that a file was given. `note` is whatever its writer knows of it.

    A notebook also has a `fingerprint`, which running and saving it do not change.
    """

    digest: str
    fingerprint: str = ""
    note: Any = None


class File(NamedTuple):
    name: str
    content: str | bytes
    note: Any = None


_VERSIONS = TypeAdapter(dict[str, list[Version]])


def saved_form(
    versions: dict[str, list[Version]], facts: dict[str, Any] | None = None
) -> dict[str, Any]:
    stored = _VERSIONS.dump_python(versions, mode="json", exclude_defaults=True)
    return {"format": FORMAT, "facts": facts or {}, "files": stored}


def from_digests(digests: dict[str, str]) -> dict[str, Any]:
    """The manifest of a folder of which only each file's digest is known."""
    return saved_form({name: [Version(digest)] for name, digest in digests.items()})


class Manifest:
    """`versions` has each file's contents, oldest first. `facts` are about the folder.

    A version is saved before its file is in place, so however a run ends, each file
    can still be told from the user's, and has the note that is true of it.
    """

    def __init__(
        self, folder: Path, saved: dict[str, Any] | None, store: Callable[[Any], Any]
    ) -> None:
        saved = saved or saved_form({})
        self.folder, self._store = folder, store
        self.facts: dict[str, Any] = saved["facts"]
        self.versions = _VERSIONS.validate_python(saved["files"])

    @classmethod
    def read(
        cls, path: Path, upgrade: Callable[[Any], dict[str, Any]] = from_digests
    ) -> Self:
        """`upgrade` takes what an earlier release saved there, or {} for no file."""

        def store(saved: Any) -> None:
            files.write(path, json.dumps(saved, indent=1, sort_keys=True))

        try:
            saved = json.loads(path.read_bytes()) if path.exists() else {}
            if (stated := saved.get("format", 0)) <= FORMAT:
                return cls(
                    path.parent, saved if stated == FORMAT else upgrade(saved), store
                )
        except (ValueError, LookupError, TypeError, AttributeError):
            raise CourseError(
                f"{path} is damaged. Put back a copy, or delete it."
            ) from None
        raise CourseError(f"{path.parent} was made by a newer version of the course.")

    def save(self) -> None:
        self._store(saved_form(self.versions, self.facts))

    def found(self, name: str) -> Version | None:
        """The version that the folder holds. None if the file is missing or edited."""
        path, known = self.folder / name, self.versions.get(name, [])[::-1]
        if not known or not path.is_file():
            return None
        content = path.read_bytes()
        digest = files.digest(content)
        if exact := next((v for v in known if v.digest == digest), None):
            return exact
        alike = fingerprint(name, content)
        return next((v for v in known if alike in (v.digest, v.fingerprint)), None)

    def is_edited(self, name: str) -> bool:
        """Whether there is a file of this name that holds the user's own work."""
        return (self.folder / name).exists() and not self.found(name)

    def expect(self, name: str, content: str | bytes, note: Any = None) -> Version:
        """Note a content as ours, wherever the user then gets it from."""
        data = files.as_bytes(content)
        version = Version(files.digest(data), note=note)
        if name.endswith(".ipynb"):
            version.fingerprint = fingerprint(name, data)
        others = [v for v in self.versions.get(name, []) if v.digest != version.digest]
        self.versions[name] = [*others, version]
        return version

    def remove(self, name: str) -> None:
        """Delete a file of ours. One that the user has edited is theirs, and stays."""
        path = self.folder / name
        if path.resolve().is_relative_to(self.folder.resolve()) and self.found(name):
            path.unlink()
        self.versions.pop(name, None)

    def update(
        self, wanted: Iterable[File], keep: Collection[str], *, set_aside: bool = False
    ) -> list[str]:
        """Write the `wanted` files, and delete all our others but those to `keep`.

        If the user has edited a wanted file, nothing is written. With `set_aside`, their
        copy is renamed instead, and what is returned says so.
        """
        staging = self.folder / ".course-staging"
        shutil.rmtree(staging, ignore_errors=True)
        for partial in self.folder.glob(files.PARTIAL):
            partial.unlink(missing_ok=True)
        staging.mkdir(parents=True)
        new, edited, messages = {}, list[Path](), []
        try:
            for name, content, note in wanted:
                path, data = self.folder / name, files.as_bytes(content)
                new[name] = self.expect(name, data, note)
                if not (path.is_file() and path.read_bytes() == data):
                    files.write_successor(staging / files.digest(name), data, of=path)
                    edited += [path] if self.is_edited(name) else []
            if edited and not set_aside:
                raise CourseError(
                    f"{edited[0]} was edited, or was not made by this command, so "
                    "nothing was written. Move it, or give --out another folder."
                )
            self.save()
            for name in self.versions.keys() - new.keys() - set(keep):
                self.remove(name)
            for path in edited:
                mark = files.digest(path.read_bytes())[:6]
                kept = path.replace(path.with_stem(f"{path.stem}.edited-{mark}"))
                messages.append(
                    f"{path.name} had been edited. Your copy is now {kept}."
                )
            for name, version in new.items():
                if (staged := staging / files.digest(name)).exists():
                    (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
                    staged.replace(self.folder / name)
                self.versions[name] = [version]
            self.save()
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        return messages
