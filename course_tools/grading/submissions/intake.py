"""Take a download into the gradebook. Work is replaced only by what is known to be later.

Call it inside a transaction, so that a question to the instructor changes nothing.
"""

from collections import Counter
from dataclasses import replace

from ...errors import CourseError, NeedsAnswer
from .. import lateness
from ..assessment.notebooks import OtherEdition, OtherHomework, Reader
from ..gradebook.record import StudentRecord
from ..gradebook.store import Arrival, Gradebook
from .class_list import ClassList
from .download import FOLDER, LONE_FILE, UNKNOWN_TIME, Delivery, first_few
from .identify import Identifier
from .instructions import Instructions
from .uploads import Upload


class _OrderUnknown(Exception):
    """Nothing shows whether the download's work or the gradebook's is the later."""


def refuse_another_set(
    deliveries: list[Delivery], reader: Reader, instructions: Instructions
) -> None:
    """A few students hand in the wrong notebook. If most did, the slip is the user's."""
    fitting = 0
    misfits: list[OtherHomework] = []  # one for each student who has no other notebook
    for delivery in deliveries:
        problems = [reader.problem(upload) for upload in delivery.uploads]
        if None in problems:
            fitting += 1
        else:
            misfits += [p for p in problems if isinstance(p, OtherHomework)][:1]
    if len(misfits) <= fitting or (fitting and instructions.hold):
        return

    problem = f"{misfits[0]}. "
    if len(deliveries) > 1:
        count = f"{len(misfits)} of {len(deliveries)} students"
        problem = f"{count} have no notebook for this key. {problem}"
    ways = {}
    editions = Counter(p.edition for p in misfits if isinstance(p, OtherEdition))
    if editions:
        problem += (
            f"Your source is edition {reader.editions[0]}, so its wording, code or data "
            "differ. Grade with the source that you issued."
        )
        commonest = editions.most_common(1)[0][0]
        ways["If this key is right for those copies too"] = ["--same-set", commonest]
    else:
        problem += "Check that the download is the right one."
    if fitting:
        ways[f"To grade the {fitting} that fit, and hold the rest"] = ["--hold"]
    if ways:
        raise NeedsAnswer(problem, ways)
    raise CourseError(problem)


def take_in(
    book: Gradebook, deliveries: list[Delivery], class_list: ClassList, reader: Reader
) -> tuple[list[str], list[str]]:
    """Return the keys of the students in the download, and what to say."""

    def seen_before(key: str, delivery: Delivery) -> bool:
        return bool(book.submissions_with(key, delivery.uploads))

    records = {record.student.key: record for record in book.records(withdrawn=True)}
    identifier = Identifier(class_list, deliveries, reader.homework.name, seen_before)
    by_student = _one_each(identifier.keys(), deliveries)
    receiver = _Receiver(book, reader, class_list.instructions)
    messages = identifier.messages
    in_doubt = []
    for key, delivery in by_student.items():
        student = class_list.directory.students[key]
        book.save_student(student)
        if key not in records:
            receiver.first_work(key, delivery)
            continue
        try:
            if outcome := receiver.more_work(records[key], delivery):
                messages.append(f"{student.label}: {outcome}.")
        except _OrderUnknown:
            in_doubt.append(student.label)
    if in_doubt:
        raise NeedsAnswer(
            f"This download has other work than the gradebook for {first_few(in_doubt)}, "
            "and nothing shows which is the later.",
            {
                "If this download's is": ["--replace"],
                "If the gradebook's is": ["--keep"],
            },
        )
    return list(by_student), messages


def _one_each(keys: list[str], deliveries: list[Delivery]) -> dict[str, Delivery]:
    """A file that was added to an LMS's download joins its student's other files."""
    by_student: dict[str, Delivery] = {}
    for key, delivery in zip(keys, deliveries, strict=True):
        if first := by_student.get(key):
            main = max(first, delivery, key=lambda d: d.student.platform)
            delivery = replace(main, uploads=first.uploads + delivery.uploads)
        by_student[key] = delivery
    return by_student


class _Receiver:
    """Stores each student's files, and decides which of their submissions is latest."""

    def __init__(
        self, book: Gradebook, reader: Reader, instructions: Instructions
    ) -> None:
        self._book = book
        self._reader = reader
        self._instructions = instructions

    def first_work(self, key: str, delivery: Delivery) -> None:
        submission = self._book.add_submission(key, delivery.uploads)
        self._book.add_arrival(key, _arrival(delivery, submission))

    def more_work(self, record: StudentRecord, delivery: Delivery) -> str:
        """For a student who is in the gradebook. Return what to say of them."""
        book = self._book
        key = record.student.key
        uploads = delivery.uploads
        if not uploads:
            return ""
        same_files = book.submissions_with(key, uploads)
        lateness.note_download(book, record, delivery, same_files)
        if record.latest in same_files:
            book.mark_late(record.latest, uploads)
            if self._any_gradable(uploads):
                book.add_arrival(key, _arrival(delivery, record.latest))
            return ""

        has_notebook = record.graded or self._any_gradable(book.uploads(record.latest))
        if not self._any_gradable(uploads) and (has_notebook or record.due.files):
            if same_files:
                return ""
            book.add_files(record.latest, uploads)
            return (
                "no new notebook can be graded, so the files were added to their others"
            )

        submission = same_files[-1] if same_files else None
        counts = self._is_to_count(record, delivery, submission, has_notebook)
        if submission is None:
            submission = book.add_submission(
                key, self._files_to_store(record, delivery)
            )
        book.add_arrival(key, _arrival(delivery, submission), counts=counts)
        if counts and record.withdrawn:
            return "has new work, but is still withdrawn"
        if counts:
            return "has new work"
        if self._instructions.replace:
            return "kept their later work. To count these files, choose them in course mark"
        return "kept their later work"

    def _is_to_count(
        self,
        record: StudentRecord,
        delivery: Delivery,
        submission: int | None,
        has_notebook: bool,
    ) -> bool:
        """--replace and --keep settle a doubt. For a lone file, they always decide."""
        stated = self._instructions.replace
        if stated is not None and delivery.channel == LONE_FILE:
            return stated
        if not has_notebook:
            return True
        past = self._book.arrivals(record.student.key)
        is_later = _is_later(delivery, submission, past, record.latest)
        if is_later is not None:
            return is_later
        if stated is None:
            raise _OrderUnknown
        return stated

    def _files_to_store(
        self, record: StudentRecord, delivery: Delivery
    ) -> list[Upload]:
        uploads = delivery.uploads
        if record.handed_in_late and delivery.channel in (LONE_FILE, FOLDER):
            uploads = [replace(upload, late=True) for upload in uploads]
        if delivery.channel != LONE_FILE:
            return uploads
        # A notebook that is sent again may still need the table that came before.
        new_names = {upload.name for upload in uploads}
        kept = [
            upload
            for upload in self._book.uploads(record.latest)
            if upload.name not in new_names
            and not upload.is_notebook
            and not self._any_gradable([upload])
        ]
        return uploads + kept

    def _any_gradable(self, uploads: list[Upload]) -> bool:
        return any(self._reader.problem(upload) is None for upload in uploads)


def _arrival(delivery: Delivery, submission: int) -> Arrival:
    return Arrival(delivery.channel, delivery.attempt, delivery.time, submission)


def _is_later(
    new: Delivery, submission: int | None, past: list[Arrival], latest: int
) -> bool | None:
    """Whether `new` was handed in after the submission `latest`. None if nothing shows.

    `submission` is the one that has the same files as `new`, if the gradebook has any.
    """
    same_channel = [arrival for arrival in past if arrival.channel == new.channel]
    of_latest = [arrival for arrival in past if arrival.submission == latest]
    latest_came_this_way = any(a.channel == new.channel for a in of_latest)
    if same_channel:
        highest = max(arrival.attempt for arrival in same_channel)
        if new.attempt > highest and latest_came_this_way:
            return True
        if new.attempt < highest:
            return False
        if new.attempt == highest and submission == same_channel[-1].submission:
            return False  # it is what came this way last time
    if submission is not None:
        return None  # an old download, or else old work that was handed in again
    if new.channel == LONE_FILE or not of_latest:
        return True

    # An LMS's download may be made after an email, and yet hold older work.
    latest_was_emailed = all(arrival.channel == LONE_FILE for arrival in of_latest)
    times = [arrival.time for arrival in of_latest]
    can_compare = latest_came_this_way or (
        new.channel == FOLDER and not latest_was_emailed
    )
    if can_compare and UNKNOWN_TIME not in times and new.time >= max(times):
        return True
    return None
