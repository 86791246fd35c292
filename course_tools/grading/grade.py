"""Grade a class: take in a download, run what needs running, and say what changed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import CourseError
from ..files import digest
from ..homework.rehearse import prove
from ..homework.source import Homework
from ..sandbox.limits import Limits
from ..sandbox.runner import Runner
from . import folder, keys, lateness
from .assessment import integrity
from .assessment.notebooks import Reader
from .from_source import assignment_of
from .gradebook import changes, store
from .gradebook.record import advice_on_held
from .gradebook.store import Gradebook
from .roster import lists
from .roster.lists import Roster
from .roster.students import Student
from .runs import Runs
from .submissions import download, intake, uploads
from .submissions.class_list import ClassList
from .submissions.instructions import Instructions

Say = Callable[[Iterable[str]], None]


@dataclass(frozen=True)
class Options:
    """The folder remembers the `roster`, and each of the `limits` that is given."""

    jobs: int = 1
    layout: str | None = None
    rerun: bool = False
    roster: Path | None = None
    limits: dict[str, float] = field(default_factory=dict)
    instructions: Instructions = Instructions()


def grade(
    homework: Homework,
    source: Path | None,
    out: Path,
    runner: Runner,
    options: Options,
    say: Say,
) -> None:
    """With no `source`, grade the files that the gradebook already holds."""
    with folder.for_grading(out, assignment_of(homework)) as (book, messages):
        say(messages)
        with book.transaction():  # so that whatever stops this part changes nothing
            is_new = not book.students()
            if is_new and not source:
                raise CourseError(f"{out} has no submissions yet. Name a download.")
            changes.remember(book)
            old_notes = _notes(book) if source else {}
            reader = keys.take_key(book, homework, options.instructions.editions)
            book.set("limits", book.get("limits", {}) | options.limits)
            runner.limits = Limits(**book.get("limits"))
            present, messages = _take_work(book, source, reader, options, say)
            if is_new:
                reader = keys.follow_the_class(book, reader)
            runs = Runs(book, reader, runner, options.rerun)
            if runs.due:
                private = [out / store.NAME]
                if source:
                    private.append(source)
                prove(runner, reader.homework, private)
        say(messages)
        try:
            kept, failures = runs.run(options.jobs)
            _look_for_copies(book, reader, runs.software)
        finally:
            if book.conditions():  # or there is nothing to report
                say(folder.settle(book))
        old_notes = {key: old_notes[key] for key in old_notes.keys() - set(present)}
        say([*kept, *_summary(book, old_notes), *failures])
        if failures:
            raise CourseError(
                f"{len(failures)} student(s) could not be run, through no fault of "
                "theirs. Any earlier result stands. Run the same command again."
            )


def _take_work(
    book: Gradebook, source: Path | None, reader: Reader, options: Options, say: Say
) -> tuple[list[str], list[str]]:
    """Return the keys of the students in the download, and what to say."""
    roster = _roster(book, options.roster)
    known = book.students()
    if source is None:
        class_list = _class_list(book, known, [], roster, options)
        present = list[str]()
        messages = class_list.check_without_download()
    else:
        with uploads.listed(source, book.folder) as files:
            everyone = known + (roster.rows if roster else [])
            name = reader.homework.name
            found = download.read(source, files, name, options.layout, everyone)
            say([found.found])
            arriving = [delivery.student for delivery in found.deliveries]
            class_list = _class_list(book, known, arriving, roster, options)
            intake.refuse_another_set(found.deliveries, reader, options.instructions)
            present, messages = intake.take_in(
                book, found.deliveries, class_list, reader
            )
    if roster:
        lateness.note_roster(book, roster, is_fresh=bool(options.roster))
    return present, messages


def _roster(book: Gradebook, path: Path | None) -> Roster | None:
    """The roster at `path`, which the folder then remembers, or else the last one."""
    if path:
        book.set("roster", lists.read_text(path))
    text = book.get("roster")
    return None if text is None else lists.parse(text, path or "The roster")


def _class_list(
    book: Gradebook,
    known: list[Student],
    arriving: list[Student],
    roster: Roster | None,
    options: Options,
) -> ClassList:
    """Also store what the roster and the instructions add to the `known` students."""
    class_list = ClassList(known, arriving, roster, options.instructions)
    if options.roster:
        class_list.refuse_another_roster()
    for student in class_list.known_now():
        book.save_student(student)
    return class_list


def _look_for_copies(book: Gradebook, reader: Reader, software: str) -> None:
    records = book.records()
    work = [(r.student, r.summary.digest, r.notebook) for r in records]
    compared = digest(repr([software, book.assignment.digest, work]))
    if book.get("compared") != compared:
        results = ((record.student, book.result(record)) for record in records)
        notes = integrity.notes(reader.homework, results, reader.shipped.values())
        book.set("private_notes", notes)
        book.set("compared", compared)


def _notes(book: Gradebook) -> dict[str, list[str]]:
    """The lines to print on each student, by key."""
    private_notes = book.private_notes
    notes = {}
    for record in book.records():
        label = record.student.label
        lines = []
        remarks = record.notes if record.graded else [record.status, *record.notes]
        if remarks:
            lines.append(f"{label}: {'; '.join(remarks)}")
        if record.lateness_doubt:
            lines.append(f"{label}: {record.lateness_doubt}. Settle it in course mark.")
        if private := private_notes.get(record.student.key):
            lines.append(f"For you alone: {label}: {'; '.join(private)}")
        notes[record.student.key] = lines
    return notes


def _summary(book: Gradebook, old_notes: dict[str, list[str]]) -> list[str]:
    """`old_notes` are on students outside this download, and are not repeated."""
    records = book.records()
    messages = []
    for key, lines in _notes(book).items():
        messages += [line for line in lines if line not in old_notes.get(key, [])]
    for held in sorted({held for record in records for held in record.summary.held}):
        messages.append(f"{advice_on_held(held)}.")
    if kept := [record.student.label for record in records if not record.due.files]:
        messages.append(
            f"Not run again, as the gradebook lacks their files: {', '.join(kept)}. If "
            "the key has changed, grade their files once more."
        )
    messages += changes.report(book)
    graded = sum(record.graded for record in records)
    table = book.folder / "grades.csv"
    messages.append(f"Graded {graded} of {len(records)} students: {table}")
    if to_mark := sum(record.to_mark for record in records):
        messages.append(f"{to_mark} answer(s) to mark. Next: course mark {book.folder}")
    return messages
