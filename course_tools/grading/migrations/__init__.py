"""Bring the marks folders of earlier releases up to today's format.

Nothing outside this package knows what those formats were.
"""

from ...errors import CourseError
from ...homework.source import Homework
from ..gradebook.assignment import Assignment
from ..gradebook.store import NAME, Gradebook
from . import format1, format1_marks, format2

carry_marks = format1_marks.carry


def has_gradebook(stated_format: int) -> bool:
    return stated_format > 1


def upgrade(book: Gradebook, stated: int, given: Assignment | None) -> list[str]:
    """`stated` is the format in the folder's label, and `given` the set being graded."""
    if not book.format and stated == 1:
        return format1.migrate(book, given)
    if not book.format:
        raise CourseError(f"{book.folder / NAME} is empty.")
    return format2.migrate(book) if book.format == 2 else []


def knows(book: Gradebook, homework: Homework) -> bool:
    """Whether this is the set of a folder that is older than editions."""
    if book.get("editions"):
        return False
    if wording := book.get("wording"):
        return bool(wording == format2.wording(homework))
    return book.assignment.tasks.keys() <= set(homework.names)
