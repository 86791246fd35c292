"""Bring a format 1 marks folder into a new gradebook.

Format 1 had no one record. The set is in its pages, the names are in its workbook and
grades.csv, and .grading holds the results and the marks as the last run read them.
Marks typed since then are taken in afterwards, like those of any old workbook.
"""

import base64
import csv
import json
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from typing import Any

from bs4 import BeautifulSoup
from pydantic import TypeAdapter

from course_lib.homework.judge import Verdict

from ... import files
from ...errors import CourseError
from ...notebooks.outputs import Kind, Output
from ...publish.manifest import from_digests
from .. import lms
from ..gradebook import typed
from ..gradebook.assignment import Assignment, Task
from ..gradebook.marks import Mark, Seen
from ..gradebook.store import Gradebook
from ..results import Assessment, Automatic, CellError, Result
from ..roster.students import Student
from ..submissions.claims import Member
from ..submissions.uploads import Upload
from . import format1_marks, workbooks
from .format1_marks import MARKER, student_key

ROW_KEY = re.compile(r"v1/(.+)/(k\w+)/(\w+)")
_KINDS: dict[str, Kind] = {
    "text": "markdown",
    "code": "code",
    "output": "text",
    "error": "error",
}


@dataclass(frozen=True)
class _Record:
    """For each row's key: a digest of the answer, the mark, and whether it changed."""

    format: int
    homework: str
    marked: dict[str, tuple[str, tuple[float | None, str], bool]] = field(
        default_factory=dict
    )


@dataclass(frozen=True)
class _Result:
    status: str = "graded"
    score: float = 0
    file: str = ""
    late: bool = False
    notes: list[str] = field(default_factory=list)
    verdicts: dict[str, Any] = field(default_factory=dict)
    errors: list[tuple[int, str, str]] = field(default_factory=list)
    work: dict[str, list[tuple[str, str]]] = field(default_factory=dict)


_RECORD = TypeAdapter(_Record)
_RESULT = TypeAdapter(_Result)


def migrate(book: Gradebook, given: Assignment | None) -> list[str]:
    """`given` is the set being graded, which stands in for pages that are missing."""
    folder = book.folder
    path = book.folder / ".grading" / "record.json"
    try:
        record = _RECORD.validate_json(path.read_bytes())
    except ValueError:
        raise CourseError(f"{path} is damaged. Put back a copy of it.") from None
    paper = _paper(folder, record.homework) or _stand_in(folder, record, given)
    book.create()
    book.assignment = paper
    book.set("id", paper.name)  # for the keys that `translate_keys` makes
    old = _Folder(folder, record)
    names = old.names()
    owned = defaultdict(list)
    for key in names:
        owned[_owner(key, names, old.grades)].append(names[key])
    when = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    # The absent go first, so that a mark under a student's present name comes last.
    for key in sorted(names, key=lambda key: key in old.grades):
        stored = old.result(key)
        owner = _owner(key, names, old.grades)
        assessment = _assessment(stored)
        if owner == key:
            aliases = tuple(name for name, _ in owned[key] if name != names[key][0])
            student = Student(key, *names[key], aliases=aliases)
            book.save_student(_with_platform(student, stored.file))
            number = book.add_submission(key, None)
            book.db.execute(
                "UPDATE students SET latest = ? WHERE key = ?", [number, key]
            )
            book.store_result(number, assessment, format1_marks.summary(assessment), "")
        for row_key, question in old.rows[key]:
            answer, (points, comment), _ = record.marked[row_key]
            comment = typed.clean(comment)
            task = paper.tasks.get(question)
            # Where there is no result, only a mark can say which answer the row is for.
            if points is not None or comment or not assessment.results:
                seen = Seen("unknown", answer)
                out_of = task.out_of if task else 0
                mark = Mark(points, comment, out_of, seen, MARKER, at=when.isoformat())
                book.add_mark(owner, question, mark)
    format1_marks.translate_keys(book, owned)
    files.write(folder / "backups" / "format-1-record.json", path.read_bytes())

    ledger = folder / ".course-grade.json"
    written = json.loads(ledger.read_bytes()) if ledger.exists() else {}
    for page in (folder / "feedback").glob(f"*k{'[0-9a-f]' * 10}.html"):
        # A run that was killed had no time to record its pages.
        written.setdefault(f"feedback/{page.name}", files.digest(page.read_bytes()))
    book.set("reports", from_digests(written))
    messages = []
    absent = [s.name for s in book.students() if old.grades and s.key not in old.grades]
    if absent:
        messages.append(
            f"Not in the last download, and now back in grades.csv: {', '.join(absent)}. "
            "Withdraw in course mark any who do not belong."
        )
    return messages


class _Folder:
    def __init__(self, folder: Path, record: _Record) -> None:
        self.folder = folder
        self.record = record
        self.results: dict[str, list[Path]] = defaultdict(list)
        for path in (folder / ".grading").glob("k*-*.*"):
            self.results[path.name.split("-")[0]].append(path)
        self.rows: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for row_key in record.marked:
            if found := ROW_KEY.fullmatch(row_key):
                self.rows[found[2]].append((row_key, found[3]))
        self.grades: dict[str, dict[str, str]] = {}
        if (path := folder / "grades.csv").exists():
            with path.open(encoding="utf-8-sig", errors="replace", newline="") as table:
                for row in csv.DictReader(table, restval=""):
                    for name in ("student", "lms_id", "file"):
                        row[name] = row.get(name, "").removeprefix("'")
                    key = student_key(row["student"], row["lms_id"])
                    if key in self.results:
                        self.grades[key] = row

    def names(self) -> dict[str, tuple[str, str]]:
        """A key is a digest of a name and an id, so any guess at them can be checked."""
        guesses = [(row["student"], row["lms_id"]) for row in self.grades.values()]
        for row in workbooks.rows_in(self.folder / workbooks.MAIN):
            guesses.append((row.student, row.lms_id))
        for key in self.results.keys() - {student_key(*guess) for guess in guesses}:
            path = PurePosixPath(self.result(key).file)
            for part in (*path.parts, path.stem):
                guesses.append((part, ""))
                guesses += re.findall(r"^(.+?)(?:_LATE|_late)?_(\d+)_", part)
        found = {student_key(*guess): guess for guess in guesses}
        marked = {
            key
            for key, rows in self.rows.items()
            if any(self.record.marked[row][1] != (None, "") for row, _ in rows)
        }
        known = self.results.keys() | self.rows.keys()
        # A mark is kept even if its student's name is nowhere to be found.
        return {
            key: found.get(key, (f"unknown {key}", ""))
            for key in sorted(known & (found.keys() | marked))
        }

    def result(self, key: str) -> _Result:
        """Of every result that was ever saved for a student, the last one reported."""
        row = self.grades.get(key, {})

        def agreement(path: Path) -> tuple[int, float]:
            result = _RESULT.validate_json(path.read_bytes())
            agrees = [row.get("file") == result.file]
            agrees += [row.get("score") == f"{result.score:g}"]
            for name, (status, _) in result.verdicts.items():
                agrees.append((row.get(name) != "0") == (status == "correct"))
            agreed = int(all(agrees))
            for notebook in _assessment(result).results:
                answers = format1_marks.digests(notebook)
                for row_key, question in self.rows[key]:
                    shown, _, changed = self.record.marked[row_key]
                    agreed += (answers.get(question) != shown) == changed
            return agreed, path.stat().st_mtime

        if not (paths := self.results.get(key)):
            return _Result("not graded: its result is missing. Grade its files again")
        return _RESULT.validate_json(max(paths, key=agreement).read_bytes())


def _with_platform(student: Student, file: str) -> Student:
    """Only the name of the file that counted shows where an id came from."""
    upload = Upload.stored(file, file, b"", (), False)
    member = Member(PurePosixPath(file).parts, upload)
    for platform in ("moodle", "canvas"):
        expected = replace(student, platform=platform)
        claim = lms.named(platform).claims([member], [expected]).get(member)
        if claim and claim.student.lms_id == student.lms_id:
            return replace(expected, handed_in=claim.student.handed_in)
    return student


def _owner(
    key: str, names: dict[str, tuple[str, str]], present: dict[str, dict[str, str]]
) -> str:
    """Format 1 took a new name under the same LMS id for a new student."""
    lms_id = names[key][1]
    if key in present or not lms_id:
        return key
    successors = [other for other, row in present.items() if row["lms_id"] == lms_id]
    return successors[0] if len(successors) == 1 else key


def _assessment(old: _Result) -> Assessment:
    if old.status != "graded":
        return Assessment([], [old.status.removeprefix("not graded: ")], old.late)
    result = Result(
        old.file,
        old.late,
        old.score,
        automatic={q: Automatic(Verdict(*v), [], "") for q, v in old.verdicts.items()},
        written={q: [_piece(*piece) for piece in work] for q, work in old.work.items()},
        errors=[CellError(*error) for error in old.errors],
    )
    problems = [
        n.removeprefix("not used: ") for n in old.notes if n.startswith("not u")
    ]
    problems += [n.partition(" over ")[2] for n in old.notes if "notebooks: chose" in n]
    return Assessment([result], problems, old.late)


def _piece(kind: str, content: str) -> Output:
    if kind == "figure":
        jpeg = content.startswith(base64.b64encode(b"\xff\xd8\xff").decode())
        return Output("jpeg" if jpeg else "png", content)
    return Output(_KINDS[kind], content)


def _paper(folder: Path, name: str) -> Assignment | None:
    """The rubrics are in instructor.html, and the other points in any feedback page."""
    if not (folder / "instructor.html").exists():
        return None
    page = BeautifulSoup((folder / "instructor.html").read_bytes(), "html.parser")
    tasks = []
    for heading in page.select('h2[id^="q-"]'):
        side = heading.find_next(class_="rubric")
        if side is None:
            return None
        cells = [cell.get_text() for cell in side.select("td")]
        rubric = list(zip(cells[::2], map(float, cells[1::2]), strict=True))
        model = [Output("markdown", p.get_text()) for p in side.select("p.text")]
        number, question = heading.get_text().replace(".", " ").split()[:2]
        out_of = sum(points for _, points in rubric)
        tasks.append(Task(question, int(number), out_of, True, "", model, rubric))
    expected = len(tasks) + len(page.select('th[scope="row"]:not(:has(a))'))
    for path in sorted((folder / "feedback").glob("*.html"), key=_newest_first):
        if len(tasks) >= expected:
            break
        feedback = BeautifulSoup(path.read_bytes(), "html.parser")
        labels, points = (
            feedback.select('th[scope="row"]'),
            feedback.select("td.number"),
        )
        for label, cell in zip(labels, points, strict=True):
            number, question = label.get_text().split(". ")
            out_of = float(cell.get_text().split("/")[1])
            tasks.append(Task(question, int(number), out_of, written=False))
    if not tasks or len(tasks) != expected:
        return None
    return Assignment(name, {t.name: t for t in sorted(tasks, key=lambda t: t.number)})


def _newest_first(path: Path) -> float:
    return -path.stat().st_mtime


def _stand_in(folder: Path, record: _Record, given: Assignment | None) -> Assignment:
    if given is None:
        raise CourseError(
            f"{folder} has lost the pages that describe {record.homework}. Run course "
            "grade into it once, which keeps its marks."
        )
    marked = {row_key.rpartition("/")[2] for row_key in record.marked}
    if given.name != record.homework or (marked and not marked & given.tasks.keys()):
        raise CourseError(
            f"{folder} holds the marks for another set, called {record.homework}. Give "
            "this one another --out."
        )
    return given
