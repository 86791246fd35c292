"""Open a marks folder, and bring all that is in it into step with its gradebook."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from .. import files
from ..errors import CourseError
from . import migrations
from .gradebook import store
from .gradebook.assignment import Assignment
from .gradebook.store import FORMAT, Gradebook
from .marking import workbooks
from .reports import files as reports


@contextmanager
def opened(folder: Path) -> Iterator[tuple[Gradebook, list[str]]]:
    """The gradebook with its workbooks merged and its views current, and what to say."""
    with connected(folder) as (book, told):
        yield book, told + settle(book)


@contextmanager
def for_grading(
    folder: Path, assignment: Assignment
) -> Iterator[tuple[Gradebook, list[str]]]:
    """For one run at a time. If a new folder ends up with no student, none is left."""
    private, path = folder / ".grading", folder / store.NAME
    is_new = not private.exists() and not path.exists()
    new_folders = [place for place in (folder, *folder.parents) if not place.exists()]
    private.mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(private / "lock").acquire(timeout=0)
    except filelock.Timeout:
        raise CourseError(f"Another run is grading into {folder}.") from None
    try:
        with lock, connected(folder, assignment) as (book, told):
            try:
                yield book, told
            finally:
                is_new = is_new and not book.students()
    finally:
        if is_new:
            shutil.rmtree(private)
            path.unlink(missing_ok=True)
            with suppress(OSError):
                for place in new_folders:
                    place.rmdir()


@contextmanager
def connected(
    folder: Path, assignment: Assignment | None = None
) -> Iterator[tuple[Gradebook, list[str]]]:
    """The gradebook as it stands. With an `assignment`, one is made if there is none."""
    label = folder / ".grading" / "record.json"  # every release reads the format here
    try:
        stated = json.loads(label.read_bytes())["format"] if label.exists() else 0
    except (ValueError, KeyError):
        raise CourseError(f"{label} is damaged. Put back a copy of it.") from None
    if not (folder / store.NAME).exists():
        if stated and migrations.has_gradebook(stated):
            raise CourseError(
                f"{folder / store.NAME} is missing, and it held the marks. Put it back, "
                "or grade into another folder."
            )
        if not stated and not assignment:
            raise CourseError(f"{folder} is not a folder that course grade wrote.")
    with store.connect(folder) as book:
        with book.transaction():
            if max(stated, book.format) > FORMAT:
                raise CourseError(
                    f"{folder} was written by a newer course. Update yours."
                )
            if assignment and not stated and not book.format:
                book.create()
                book.assignment = assignment
            told = migrations.upgrade(book, stated, assignment)
        label_text = {"format": FORMAT, "homework": book.assignment.name}
        files.write(label, json.dumps(label_text))
        yield book, told


def settle(book: Gradebook) -> list[str]:
    """Merge the workbooks, and write the main one and the reports."""
    with _writing(book):
        main, told = workbooks.merge(book)
        migrations.carry_marks(book)
        return told + workbooks.write(book, main) + reports.write(book)


def write_reports(book: Gradebook) -> list[str]:
    with _writing(book):
        return reports.write(book)


def _writing(book: Gradebook) -> filelock.BaseFileLock:
    """A late file may be graded while the marking page is open, and both write."""
    return filelock.FileLock(book.folder / ".grading" / "views.lock")
