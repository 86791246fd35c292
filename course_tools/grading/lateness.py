"""Notice when an LMS and the gradebook disagree on whether a student's work was late.

Only a person can know which is right, so nothing here changes a mark. The doubt is named
until a marker counts the work as late or as on time.
"""

from . import lms
from .gradebook.marks import Lateness
from .gradebook.record import StudentRecord
from .gradebook.store import Gradebook
from .roster.lists import Roster
from .submissions.download import Delivery


def note_download(
    book: Gradebook, record: StudentRecord, delivery: Delivery, same_files: list[int]
) -> None:
    """An LMS drops its flag from the same files when their student gets an extension.

    `same_files` are the student's submissions that already hold these files.
    """
    platform = lms.named(delivery.channel)
    if not platform.flags_late_work:
        return
    key = record.student.key
    if any(upload.late for upload in delivery.uploads):
        is_old = any(a.attempt > delivery.attempt for a in book.arrivals(key))
        if record.lms_lateness and not is_old:
            book.set_lms_lateness({key: None})
        return
    if not record.handed_in_late or not same_files:
        return
    if any(upload.late for upload in book.uploads(same_files[-1])):
        words = f"{platform.title} no longer calls this work late"
        book.set_lms_lateness({key: Lateness(False, words)})


def note_roster(book: Gradebook, roster: Roster, is_fresh: bool = True) -> None:
    """A roster may say that work was late, where the download does not.

    One that the folder only remembers says nothing new of a student who has been noted.
    """
    if roster.is_plain or roster.lms.flags_late_work:
        return
    noted = {} if is_fresh else book.lms_lateness()
    found: dict[str, Lateness | None] = {}
    for student in book.students():
        rows = roster.rows_of(student)
        if rows and student.key not in noted:
            status = roster.lms.lateness_in(roster.table, int(rows[0].key))
            found[student.key] = Lateness(False, "")
            if status:
                words = f"{roster.lms.title} says that this work was {status}"
                found[student.key] = Lateness(True, words)
    book.set_lms_lateness(found)
