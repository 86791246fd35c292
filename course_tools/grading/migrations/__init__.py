"""Bring the marks folders of earlier releases up to today's format.

Nothing outside this package knows what those formats were. Formats 1 and 2 are first
brought to what format 3 stored, and go on from there. Each format's module is imported only
when it is needed, because they load the grader, which is slow to start.
"""

from typing import TYPE_CHECKING

from ...errors import CourseError
from ..gradebook.assignment import Assignment
from ..gradebook.schema import FORMAT
from ..gradebook.store import NAME, Gradebook
from . import format1_marks, workbooks

if TYPE_CHECKING:
    from ...homework.source import Homework

carry_marks = format1_marks.carry
put_away_workbooks = workbooks.put_away
refuse_old_workbook = workbooks.refuse


def has_gradebook(stated_format: int) -> bool:
    return stated_format > 1


def upgrade(book: Gradebook, stated: int, given: Assignment | None) -> list[str]:
    """Return what to say. Call it in a transaction.

    `stated` is the format in the folder's label, and `given` the set being graded.
    """
    if book.format == FORMAT:
        return []
    from . import format1, format2, format3

    messages = []
    if not book.format and stated == 1:
        messages = format1.migrate(book, given)
    elif not book.format:
        raise CourseError(f"{book.folder / NAME} is empty.")
    elif book.format == 2:
        messages = format2.migrate(book)
    upgraded = f"Upgraded {book.folder}. Earlier releases can no longer open it."
    return [upgraded, *messages, *format3.migrate(book)]


def knows(book: Gradebook, homework: "Homework") -> bool:
    """Whether this is the set of a folder that is older than editions."""
    if book.get("editions"):
        return False
    if wording := book.get("wording"):
        from . import format2

        return bool(wording == format2.wording(homework))
    return book.assignment.tasks.keys() <= set(homework.names)
