"""Grade a class: take in a download, run what needs running, and say what changed."""

import json
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple, dataclass
from pathlib import Path

import filelock
from tqdm import tqdm

from ..common import files
from ..common.errors import CourseError
from ..execution.fingerprint import environment
from ..execution.records import Cancelled, RunAborted
from ..execution.runner import Runner
from ..sets.rehearse import prove
from ..sets.source import Homework
from . import folder, integrity
from .book import changes, gradebook, workbooks
from .book.entry import Entry
from .book.gradebook import Gradebook
from .book.paper import paper_of, refuse_another_set
from .downloads.collect import Submission, collect
from .reading.assess import Assessor
from .records import Layout


@dataclass(frozen=True)
class Options:
    jobs: int = 1
    layout: Layout | None = None
    rerun: bool = False


def grade(
    homework: Homework,
    download: Path | None,
    out: Path,
    runner: Runner,
    options: Options,
    say: Callable[[Iterable[str]], None],
) -> None:
    """With no `download`, grade the files that the gradebook already holds."""
    paper = paper_of(homework, out)
    if download and not (out / ".grading").exists():
        with collect(download, homework.name, out, options.layout):
            pass  # so that a mistyped download leaves no folder, tied to this set
    with folder.connected(out, paper if download else None) as (book, told):
        say(told)
        try:
            lock = filelock.FileLock(out / ".grading" / "lock").acquire(timeout=0)
        except filelock.Timeout:
            raise CourseError(f"Another run is grading into {out}.") from None
        with lock:
            refuse_another_set(book.paper, paper, out)
            with book.transaction():
                changes.remember(book)
                old_notes = _notes(book) if download else {}
                book.paper = paper
                if download:
                    for key in _take_in(book, download, options.layout, say):
                        old_notes.pop(key, None)
                merged = workbooks.merge(book)  # a mistake should not wait an hour
            say(merged)
            try:
                failures = _run(book, homework, runner, options)
                _look_for_copies(book, homework)
            finally:
                if book.conditions():  # or there is nothing to report
                    say(folder.settle(book))
            say([*_summary(book, old_notes), *failures])
            if failures:
                raise CourseError(
                    f"{len(failures)} student(s) could not be run, through no fault of "
                    "theirs. Any earlier result stands. Run the same command again."
                )


def _take_in(
    book: Gradebook,
    download: Path,
    layout: Layout | None,
    say: Callable[[Iterable[str]], None],
) -> list[str]:
    """Return the keys of the students in the download."""
    entries = {entry.student.key: entry for entry in book.entries(withdrawn=True)}
    known = [entry.student for entry in entries.values()]
    place = str(download.resolve())
    with collect(download, book.paper.name, book.folder, layout, known) as found:
        say([found.found])
        for submission in found.submissions:
            student, digest = submission.student, submission.digest()
            entry = entries.get(student.key)
            if entry and (later := _replaced_by(entry, submission, digest, place)):
                say([f"{student.label}: kept their later files, from {later}."])
                continue
            number = book.receive(student, digest, place)
            if not entry or number not in entry.receipts:
                book.keep_files(number, submission.uploads)
                if entry and entry.withdrawn:
                    say([f"{student.label}: has new files, but is still withdrawn."])
        return [submission.student.key for submission in found.submissions]


def _replaced_by(entry: Entry, submission: Submission, digest: str, place: str) -> str:
    """Grading the class's download once more must not undo a late resubmission."""
    latest = entry.receipts[entry.latest]
    if digest == latest.digest or latest.download == place:
        return ""
    seen_before = any(receipt.digest == digest for receipt in entry.receipts.values())
    return latest.download if seen_before or not submission.uploads else ""


def _run(
    book: Gradebook, homework: Homework, runner: Runner, options: Options
) -> list[str]:
    """Store each result as soon as it is known. Return why any run did not count."""
    paper, done = book.paper.digest, book.conditions()
    limits = [float(limit) for limit in astuple(runner.limits)]
    conditions = files.digest(
        json.dumps([environment(), paper, limits, runner.confined])
    )
    due = [
        entry
        for entry in book.entries()
        if entry.due.digest and (options.rerun or done.get(entry.due.id) != conditions)
    ]
    if not due:
        return []

    def run(entry: Entry) -> str:
        with gradebook.connect(book.folder) as own:
            try:
                assessment = assessor.assess(own.submission(entry))
            except (Cancelled, CourseError):
                raise
            except RunAborted as reason:
                return f"{entry.student.label}: {reason}"
            except Exception as error:  # one odd notebook must not stop the class
                return f"{entry.student.label}: grading failed ({error!r:.200})"
            own.store_result(entry.due.id, assessment, paper, conditions)
        return ""

    prove(runner, homework, [book.folder / gradebook.NAME, *_downloads(due)])
    assessor = Assessor(homework, runner)
    with ThreadPoolExecutor(options.jobs) as pool:
        try:
            finished = as_completed([pool.submit(run, entry) for entry in due])
            progress = tqdm(finished, "Grading", len(due), unit="student")
            return sorted(filter(None, (future.result() for future in progress)))
        except BaseException:
            runner.cancel()
            pool.shutdown(cancel_futures=True)
            raise


def _downloads(entries: list[Entry]) -> list[Path]:
    places = {Path(entry.due.download) for entry in entries}
    return sorted(place for place in places if place.exists())


def _look_for_copies(book: Gradebook, homework: Homework) -> None:
    entries = book.entries()
    work = [(e.student, e.outline.digest, e.notebook) for e in entries]
    compared = files.digest(repr([environment(), book.paper.digest, work]))
    if book.get("compared") != compared:
        results = ((entry.student, book.result(entry)) for entry in entries)
        book.private_notes = integrity.notes(homework, results)
        book.set("compared", compared)


def _notes(book: Gradebook) -> dict[str, list[str]]:
    """The lines to print on each student, by key."""
    private, notes = book.private_notes, {}
    for entry in book.entries():
        student, lines = entry.student, []
        if remarks := entry.notes if entry.graded else [entry.status, *entry.notes]:
            lines.append(f"{student.label}: {'; '.join(remarks)}")
        if remarks := private.get(student.key, []):
            lines.append(f"For you alone: {student.label}: {'; '.join(remarks)}")
        notes[student.key] = lines
    return notes


def _summary(book: Gradebook, old_notes: dict[str, list[str]]) -> list[str]:
    """`old_notes` are on students outside this download, and are not said again."""
    entries, out = book.entries(), book.folder
    told = [
        line
        for key, lines in _notes(book).items()
        for line in lines
        if line not in old_notes.get(key, [])
    ]
    if kept := [entry.student.label for entry in entries if not entry.due.digest]:
        told.append(
            "Not run again, as an earlier release graded them and kept no files: "
            f"{', '.join(kept)}. If the key has changed, grade their files once more."
        )
    told += changes.report(book)
    graded = sum(entry.graded for entry in entries)
    told.append(f"Graded {graded} of {len(entries)} students: {out / 'grades.csv'}")
    if to_mark := sum(entry.to_mark for entry in entries):
        told.append(f"{to_mark} answer(s) to mark. Next: course mark {out}")
    return told
