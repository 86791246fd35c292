"""Recognise a private file by what it holds, after it was copied, renamed or zipped."""

import io
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

#: Every file of an exam or a quiz has this near its start or, in a zip, as its comment.
EXAM_MARK = "An exam from Logit Course. Do not publish this file."
#: A marker's workbook has this among its instructions.
SHEET_MARK = "A marking sheet from Logit Course. Do not publish this file."

#: How much of a file's start is searched, and the largest archive that is opened inside
#: another one.
_START_BYTES, _INNER_ARCHIVE_BYTES = 1_000_000, 200_000_000
_MAX_DEPTH = 4

#: What a file is, by a pattern for its text.
_SIGNS = {
    "is part of an exam": rb"\A.{0,500}" + re.escape(EXAM_MARK.encode()),
    "is a marker's sheet": re.escape(SHEET_MARK.encode()),
    "is a gradebook": rb"\ASQLite format 3\0.*CREATE TABLE decisions",
    "is a table of marks": rb"\A.{0,4}student\W+lms_id\W+score\W+max_score",
    "is a class list or its marks": (
        rb"\A.{0,4}(Student\W+ID\W+(SIS |Section)|Identifier\W+Full name)"
    ),
    "is a page of students' work or marks": (
        rb"\A<!DOCTYPE html>.{0,400}form-action 'none'\">\s*<title>[^<]*"
        rb"(: feedback for |: the class<|, question \d+: )"
    ),
    "is a bank of exam questions": rb"(\A.{0,3}|\n)(from|import) course_tools\b[^\n]*bank",
}
_PATTERNS = {what: re.compile(sign, re.S) for what, sign in _SIGNS.items()}


def why_private(path: Path) -> str:
    """Such as "is part of an exam". Empty if neither it nor a file inside it is private."""
    for name, start in parts(path):
        for what, pattern in _PATTERNS.items():
            if pattern.search(start):
                return f"holds {name}, which {what}" if name else what
    return ""


def parts(path: Path) -> Iterator[tuple[str, bytes]]:
    """The start of the file, with no name, and then of each file that is packed in it."""
    with path.open("rb") as file:
        yield from _parts(file, "", depth=0)


def _parts(file: IO[bytes], name: str, depth: int) -> Iterator[tuple[str, bytes]]:
    start = file.read(_START_BYTES)
    yield name, start
    is_zip = start.startswith(b"PK\x03\x04")
    is_tar = (
        start.startswith((b"\x1f\x8b", b"BZh", b"\xfd7zXZ")) or b"ustar" in start[:265]
    )
    if depth == _MAX_DEPTH or not (is_zip or is_tar):
        return
    if depth:  # a member of an archive is slow to rewind
        file = io.BytesIO(start + file.read(_INNER_ARCHIVE_BYTES))
    file.seek(0)
    try:
        for inner_name, inner in _zip_members(file) if is_zip else _tar_members(file):
            is_office_part = inner_name.startswith("xl/")
            yield from _parts(inner, name if is_office_part else inner_name, depth + 1)
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError):
        return  # it is damaged or has a password, so a student cannot read it either


def _zip_members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with zipfile.ZipFile(file) as archive:
        yield "", io.BytesIO(archive.comment)
        for member in archive.infolist():
            with archive.open(member) as inner:
                yield member.filename, inner


def _tar_members(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=file) as archive:
        for member in archive:
            if member.isfile() and (inner := archive.extractfile(member)):
                yield member.name, inner
