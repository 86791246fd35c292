"""List the files in a download: a zip, a folder or one file. Nothing is written out."""

import hashlib
import io
import time
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Self

from ...errors import CourseError

MAX_DOWNLOAD_MB = 2000
MAX_ENTRIES = 20_000
MAX_FILE_MB = 50
#: For one student's own zip, and for all that is laid beside one notebook.
MAX_STUDENT_MB = 200
MAX_STUDENT_FILES = 500

#: Files that may hold a student's answers, and that the marker has to open themselves.
DOCUMENTS = {".pdf", ".html", ".doc", ".docx", ".odt", ".rtf", ".pages", ".md", ".heic"}

_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "Icon\r", "venv"}


class Unusable(Exception):
    """This file cannot be used. The message says why."""


@dataclass(frozen=True)
class Upload:
    """One file, or a folder if `path` ends in a slash. `age` sorts oldest first.

    `path` is its place in the download, and `name` its place among its student's files,
    without what an LMS added. In both, a student's own zip counts as a folder.
    """

    path: str
    name: str
    size: int
    read: Callable[[], bytes]
    age: tuple[float, ...]
    late: bool = False

    @classmethod
    def stored(
        cls,
        path: str,
        name: str,
        content: bytes | str,
        age: Sequence[float],
        late: bool,
    ) -> Self:
        """`content` is the file's bytes, or the reason why it could not be read."""

        def read() -> bytes:
            if isinstance(content, str):
                raise Unusable(content)
            return content

        return cls(path, name, len(content), read, tuple(age), late)

    @property
    def is_folder(self) -> bool:
        return self.path.endswith("/")

    @property
    def is_notebook(self) -> bool:
        """Going by its name, to which a browser may have added .json or .txt."""
        return ".ipynb" in self.path.rpartition("/")[2].lower()

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def digest(self) -> str:
        """A file that cannot be read counts as empty."""
        try:
            return hashlib.sha256(self.content()).hexdigest()
        except Unusable:
            return hashlib.sha256().hexdigest()

    def content(self) -> bytes:
        if self.size > MAX_FILE_MB * 1e6:
            raise Unusable(f"{self.name} is over the limit of {MAX_FILE_MB} MB")
        try:
            return self.read()
        except Unusable:
            raise
        except Exception as error:  # a zip reports damage and passwords in many ways
            raise Unusable(f"{self.name} cannot be read ({error})") from None


def identity(name: str, content_digest: str) -> tuple[str, str]:
    """Work is known by its content. A file's name matters only if code may ask for it."""
    if ".ipynb" in name.lower() or PurePosixPath(name).suffix.lower() in DOCUMENTS:
        return "", content_digest
    return name.rpartition("/")[2], content_digest


@contextmanager
def listed(source: Path, out: Path) -> Iterator[list[Upload]]:
    """All that `source` holds, but for clutter and `out`. A zip stays open meanwhile."""
    if not source.exists():
        raise CourseError(f"There is no file or folder {source}.")
    try:
        if source.is_dir():
            yield _tidied(_in_folder(source, out))
        elif source.suffix.lower() == ".zip":
            with _open_download(source) as archive:
                yield _tidied(_in_download(archive, source))
        else:
            yield _tidied([_file(source, source.name)])
    finally:
        _open_own_zip.cache_clear()


def _file(path: Path, relative: str) -> Upload:
    status = path.stat()
    return Upload(
        relative, relative, status.st_size, path.read_bytes, (status.st_mtime,)
    )


def _folder(relative: str) -> Upload:
    return Upload(f"{relative}/", "", 0, bytes, ())


def _in_folder(folder: Path, out: Path) -> list[Upload]:
    top = folder.resolve()
    out = out.resolve()
    if top == out:
        raise CourseError("--out is the folder of submissions. Give it another folder.")
    entries: list[Upload] = []
    for path in top.rglob("*"):
        if out.is_relative_to(top) and path.is_relative_to(out):
            continue
        relative = path.relative_to(top).as_posix()
        if path.is_symlink() and not path.resolve().is_relative_to(top):
            # Unzipping can make a link, by which a student could be handed the key.
            refuse = partial(_refuse, "it is a link to a file outside the download")
            entries.append(Upload(relative, relative, 0, refuse, (0,)))
        elif path.is_file():
            entries.append(_file(path, relative))
        elif not out.is_relative_to(path):
            entries.append(_folder(relative))
        if len(entries) > MAX_ENTRIES:
            raise CourseError(
                f"{folder} holds over {MAX_ENTRIES:,} files. Is it the class?"
            )
    return entries


def _refuse(reason: str) -> bytes:
    """Stands in for the `read` of a file that must not be read."""
    raise ValueError(reason)


def _open_download(source: Path) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(source, metadata_encoding="utf-8")
    except zipfile.BadZipFile:
        raise CourseError(f"{source} is not a whole zip. Download it again.") from None
    except UnicodeDecodeError:
        raise CourseError(
            f"The file names in {source} are not UTF-8. Unzip it, and grade the folder."
        ) from None


def _in_download(archive: zipfile.ZipFile, source: Path) -> list[Upload]:
    try:
        entries = _members(archive, archive.read)
        _check_size(entries, MAX_DOWNLOAD_MB, MAX_ENTRIES)
    except ValueError as reason:
        raise CourseError(f"{source} is refused: {reason}.") from None
    return entries


def _members(
    archive: zipfile.ZipFile, read: Callable[[zipfile.ZipInfo], bytes]
) -> list[Upload]:
    entries = []
    for member in archive.infolist():
        if not member.filename.strip("/\\."):  # Dropbox lists the root itself
            continue
        path = PureWindowsPath(member.filename)  # which reads both kinds of slash
        if path.anchor or ".." in path.parts:
            raise ValueError(f"the path {member.filename!r} leaves its folder")
        name = path.as_posix()
        if member.filename.endswith(("/", "\\")):
            entries.append(_folder(name))
        else:
            age = (time.mktime((*member.date_time, 0, 0, -1)),)
            entries.append(
                Upload(name, name, member.file_size, partial(read, member), age)
            )
    return entries


def _check_size(entries: list[Upload], most_mb: int, most_files: int) -> None:
    megabytes = sum(entry.size for entry in entries) / 1e6
    if megabytes > most_mb or len(entries) > most_files:
        raise ValueError(
            f"it unpacks to {megabytes:,.0f} MB in {len(entries):,} files, and the "
            f"limit is {most_mb:,} MB and {most_files:,} files"
        )


def _tidied(entries: list[Upload]) -> list[Upload]:
    """In order, without clutter, and with each student's own zip opened."""
    tidy = []
    for entry in _without_clutter(entries):
        if entry.suffix == ".zip":
            tidy += _unzipped(entry)
        else:
            tidy.append(entry)
    if all(entry.is_folder for entry in tidy):
        raise CourseError("There are no submissions there: it holds no files.")
    return sorted(tidy, key=lambda entry: entry.path)


def _without_clutter(entries: list[Upload]) -> Iterator[Upload]:
    """The folder around clutter is kept, for it may be all that shows a student."""
    for entry in entries:
        path = unicodedata.normalize(
            "NFC", entry.path.encode(errors="replace").decode()
        )
        parts = path.split("/")
        hidden = [part in _CLUTTER or part.startswith((".", "~$")) for part in parts]
        if not any(hidden):
            yield entry if path == entry.path else replace(entry, path=path, name=path)
        elif not hidden[0]:
            yield _folder("/".join(parts[: hidden.index(True)]))


def _unzipped(own: Upload) -> list[Upload]:
    """What a student's zip holds. A zip inside that is left as it is."""
    try:
        entries = _members(_open_own_zip(own), partial(_read_own_zip, own))
        files = [entry for entry in _without_clutter(entries) if not entry.is_folder]
        _check_size(files, MAX_STUDENT_MB, MAX_STUDENT_FILES)
    except Unusable:  # whoever reads it will be told the same
        return [own]
    except Exception as reason:
        return [replace(own, read=partial(_refuse, str(reason)))]
    inside = [
        replace(file, path=f"{own.path}/{file.path}", age=own.age + file.age)
        for file in files
    ]
    # pandas reads a zipped table as it is, so a zip of data is kept too.
    return inside if any(file.is_notebook for file in inside) else [own, *inside]


@lru_cache(maxsize=4)
def _open_own_zip(own: Upload) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(own.content()))


def _read_own_zip(own: Upload, member: zipfile.ZipInfo) -> bytes:
    return _open_own_zip(own).read(member)
