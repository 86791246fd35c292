"""Take a download into the gradebook. Work is replaced only by what is known to be later.

Call it inside a transaction, so that a question to the instructor changes nothing.
"""

from collections import Counter
from dataclasses import replace

from ...errors import CourseError, NeedsAnswer
from ..assessment.notebooks import OtherEdition, OtherHomework, Reader
from ..gradebook.record import StudentRecord
from ..gradebook.store import Arrival, Gradebook
from .download import UNKNOWN, Delivery, some
from .identify import ClassList, Told
from .uploads import Unusable, Upload


def refuse_another_set(deliveries: list[Delivery], reader: Reader, told: Told) -> None:
    """A few students hand in the wrong notebook. If most did, the slip is the user's."""
    ours, others = 0, list[Unusable]()
    for delivery in deliveries:
        problems = [reader.problem(upload) for upload in delivery.uploads]
        if None in problems:
            ours += 1
        else:
            others += [p for p in problems if isinstance(p, OtherHomework)][:1]
    if len(others) <= ours or (ours and told.hold):
        return
    editions = Counter(p.edition for p in others if isinstance(p, OtherEdition))
    advice, ways = "Check that the download is the right one.", {}
    if editions:
        advice = (
            f"Your source is edition {reader.editions[0]}, so its wording, code or data "
            "differ. Grade with the source that you issued."
        )
        edition = editions.most_common(1)[0][0]
        ways["If this key is right for those copies too"] = ["--same-set", edition]
    if ours:
        ways[f"To grade the {ours} that fit, and hold the rest"] = ["--hold"]
    whose = (
        f"{len(others)} of {len(deliveries)} students have no notebook for this key. "
    )
    problem = f"{whose if len(deliveries) > 1 else ''}{others[0]}. {advice}"
    raise NeedsAnswer(problem, ways) if ways else CourseError(problem)


def take_in(
    book: Gradebook,
    deliveries: list[Delivery],
    class_list: ClassList,
    reader: Reader,
    told: Told,
) -> tuple[list[str], list[str]]:
    """Return the keys of the students in the download, and what to say."""
    records = {record.student.key: record for record in book.records(withdrawn=True)}
    keys = class_list.identify(
        deliveries, reader.homework.name, lambda key, d: book.holding(key, d.uploads)
    )
    theirs: dict[str, Delivery] = {}
    for key, delivery in zip(keys, deliveries, strict=True):
        if other := theirs.get(key):  # a file that was added to the LMS's download
            main = max(other, delivery, key=lambda d: d.student.platform)
            delivery = replace(main, uploads=other.uploads + delivery.uploads)
        theirs[key] = delivery

    said, doubts = list(class_list.said), []
    for key, delivery in theirs.items():
        student = class_list.directory.students[key]
        book.save_student(student)
        outcome = _receive(book, key, records.get(key), delivery, reader, told)
        if outcome is None:
            doubts.append(student.label)
        elif outcome:
            said.append(f"{student.label}: {outcome}.")
    if doubts:
        raise NeedsAnswer(
            f"This download has other work than the gradebook for {some(doubts)}, and "
            "nothing shows which is the later.",
            {
                "If this download's is": ["--replace"],
                "If the gradebook's is": ["--keep"],
            },
        )
    return list(theirs), said


def _receive(
    book: Gradebook,
    key: str,
    record: StudentRecord | None,
    delivery: Delivery,
    reader: Reader,
    told: Told,
) -> str | None:
    """Store one student's files. Return what to say of them, or None to ask."""
    uploads, earlier = delivery.uploads, book.holding(key, delivery.uploads)
    arrival = Arrival(delivery.channel, delivery.attempt, delivery.time, 0)
    if record is None:
        book.add_arrival(
            key, replace(arrival, submission=book.add_submission(key, uploads))
        )
        return ""

    def any_gradable(files: list[Upload]) -> bool:
        return any(reader.problem(upload) is None for upload in files)

    if not uploads:
        return ""
    if record.latest in earlier:
        book.mark_late(record.latest, uploads)
        if any_gradable(uploads):
            book.add_arrival(key, replace(arrival, submission=record.latest))
        return ""
    has_work = record.graded or any_gradable(book.uploads(record.latest))
    if not any_gradable(uploads) and (has_work or record.due.files):
        if earlier:
            return ""
        book.add_files(record.latest, uploads)
        return "no new notebook can be graded, so the files were added to their others"

    arrival = replace(arrival, submission=earlier[-1] if earlier else 0)
    later = _is_later(arrival, book.arrivals(key), record.latest) if has_work else True
    if later is None or delivery.channel == "file" and told.replace is not None:
        later = told.replace
    if later is None:
        return None
    if not earlier:
        if record.handed_in_late and delivery.channel in ("file", "folder"):
            uploads = [replace(upload, late=True) for upload in uploads]
        if delivery.channel == "file":  # it may still need the table that came before
            names, before = {u.name for u in uploads}, book.uploads(record.latest)
            others = [u for u in before if not u.is_notebook and reader.problem(u)]
            uploads = uploads + [u for u in others if u.name not in names]
        arrival = replace(arrival, submission=book.add_submission(key, uploads))
    book.add_arrival(key, arrival, counts=later)
    if not later:
        advice = (
            ". To count these files, choose them in course mark" if told.replace else ""
        )
        return f"kept their later work{advice}"
    return f"has new work{', but is still withdrawn' if record.withdrawn else ''}"


def _is_later(new: Arrival, past: list[Arrival], latest: int) -> bool | None:
    """Whether `new` was handed in after the submission `latest`. None if nothing shows.

    `new.submission` is 0 unless the gradebook has those files already.
    """
    same_way = [arrival for arrival in past if arrival.channel == new.channel]
    current = [arrival for arrival in past if arrival.submission == latest]
    current_this_way = any(arrival in same_way for arrival in current)
    if same_way:
        highest = max(arrival.attempt for arrival in same_way)
        if new.attempt > highest and current_this_way:
            return True
        no_news = new.submission == same_way[-1].submission and new.attempt == highest
        if new.attempt < highest or no_news:
            return False
    if new.submission:  # an old download, or else old work that was handed in again
        return None
    if new.channel == "file" or not current:
        return True
    # An LMS's download may be made after an email, and yet hold older work.
    emailed = all(arrival.channel == "file" for arrival in current)
    comparable = current_this_way or (new.channel == "folder" and not emailed)
    times = [arrival.time for arrival in current]
    return (
        True if comparable and new.time >= max(times) and UNKNOWN not in times else None
    )
