"""The SQLite file that holds a class's submissions, results and marks.

Marks and decisions are only ever added to. Each change is one transaction, so a crash
or a full disk leaves the last state whole.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import astuple, dataclass, replace
from datetime import UTC, datetime
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from ...errors import CourseError
from ...files import digest
from ...publish.manifest import Manifest
from ..results import Assessment, Result
from ..roster.students import Student, words
from ..submissions.uploads import Unusable, Upload, identity
from .assignment import Assignment
from .marks import Decision, Mark, in_force
from .record import StudentRecord, Submission
from .summary import Summary

NAME, FORMAT = "gradebook.sqlite", 3
#: The decisions under this key are the penalty for all late work.
ALL_LATE = "late"

_SCHEMA = """
TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)
TABLE students (key TEXT PRIMARY KEY, student TEXT NOT NULL, latest INTEGER)
TABLE submissions (id INTEGER PRIMARY KEY, student, digest, at)
TABLE arrivals (student TEXT, channel TEXT, attempt, time, submission INTEGER)
TABLE uploads (submission INTEGER, path, name, age, late, content, problem)
TABLE contents (digest TEXT PRIMARY KEY, content BLOB NOT NULL)
TABLE results (submission INTEGER PRIMARY KEY, conditions, summary, assessment)
TABLE marks (id INTEGER PRIMARY KEY, student TEXT, question TEXT, mark TEXT NOT NULL)
TABLE decisions (id INTEGER PRIMARY KEY, student TEXT, decision TEXT NOT NULL)
INDEX by_student ON submissions (student)
INDEX arrivals_by_student ON arrivals (student)
UNIQUE INDEX one_upload ON uploads (submission, path)
INDEX marks_by_answer ON marks (student, question)
"""
_ASSIGNMENT, _STUDENT = TypeAdapter(Assignment), TypeAdapter(Student)
_SUMMARY, _MARK = TypeAdapter(Summary), TypeAdapter(Mark)
_DECISION = TypeAdapter(Decision)
_Stored = TypeVar("_Stored")


@dataclass(frozen=True)
class Arrival:
    """One time that a download held a submission. The rest is as in a `Delivery`."""

    channel: str
    attempt: float
    time: float
    submission: int


@contextmanager
def connect(folder: Path) -> Iterator["Gradebook"]:
    """A connection for one thread. Several may be open, in any number of processes."""
    path = folder / NAME
    damaged = CourseError(
        f"{path} is damaged or cut short. Put back a whole copy of it."
    )
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as db:
            db.execute("SELECT count(*) FROM sqlite_master")  # undoes a killed write
            if path.stat().st_size % db.execute("PRAGMA page_size").fetchone()[0]:
                raise damaged
            yield Gradebook(folder, db)
    except ValidationError:
        raise damaged from None
    except sqlite3.Error as error:
        is_damage = type(error) is sqlite3.DatabaseError
        raise damaged if is_damage else CourseError(f"{path}: {error}.") from None


class Gradebook:
    def __init__(self, folder: Path, db: sqlite3.Connection) -> None:
        self.folder, self.db = folder, db

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE") -> Iterator[None]:
        """All of the block or none of it. An inner block is part of the outer one."""
        if self.db.in_transaction:
            yield
            return
        self.db.execute(f"BEGIN {kind}")
        with self.db:
            yield

    @property
    def format(self) -> int:
        """0 until `create` has been committed."""
        return int(self.db.execute("PRAGMA user_version").fetchone()[0])

    def create(self) -> None:
        for line in _SCHEMA.strip().split("\n"):
            kind = "TABLE" if line.startswith("TABLE") else "INDEX"
            self.db.execute(f"CREATE {line.replace(kind, f'{kind} IF NOT EXISTS', 1)}")
        self.db.execute(f"PRAGMA user_version = {FORMAT}")

    def get(self, name: str, default: Any = None) -> Any:
        rows = self.db.execute("SELECT value FROM settings WHERE name = ?", [name])
        return next((json.loads(value) for (value,) in rows), default)

    def set(self, name: str, value: Any) -> None:
        if value != self.get(name):
            query = "REPLACE INTO settings VALUES (?, ?)"
            self.db.execute(query, [name, json.dumps(value)])

    def manifest(self, name: str) -> Manifest:
        """Of the "reports" or the "workbook" that were written beside the gradebook."""
        return Manifest(self.folder, self.get(name), partial(self.set, name))

    @property
    def assignment(self) -> Assignment:
        return _ASSIGNMENT.validate_python(self.get("assignment"))

    @assignment.setter
    def assignment(self, assignment: Assignment) -> None:
        self.set("assignment", _ASSIGNMENT.dump_python(assignment, mode="json"))
        if not self.get("id"):  # which ties each row of a workbook to this folder
            self.set("id", f"{assignment.name}.{digest(_now())[:6]}")

    @property
    def private_notes(self) -> dict[str, list[str]]:
        """On near copies and the like, by student. No student is to see these."""
        return dict(self.get("private_notes", {}))

    # Students and their files

    def students(self) -> list[Student]:
        rows = self.db.execute("SELECT student FROM students")
        return [_parsed(_STUDENT, student) for (student,) in rows]

    def save_student(self, student: Student) -> None:
        self.db.execute(
            "INSERT INTO students VALUES (?, ?, NULL) "
            "ON CONFLICT (key) DO UPDATE SET student = excluded.student",
            [student.key, _STUDENT.dump_json(student).decode()],
        )

    def add_submission(self, student: str, uploads: list[Upload] | None) -> int:
        """`uploads` is None where a result is known, but not its files."""
        query = "INSERT INTO submissions (student, digest, at) VALUES (?, ?, ?)"
        files = "" if uploads is None else digest(student)
        submission = self.db.execute(query, [student, files, _now()]).lastrowid or 0
        self.add_files(submission, uploads or [])
        return submission

    def add_files(self, submission: int, uploads: list[Upload]) -> None:
        """Of a file that cannot be read, the reason is kept."""
        query = "SELECT path, name, content FROM uploads WHERE submission = ?"
        kept = {path: rest for path, *rest in self.db.execute(query, [submission])}
        for upload in uploads:
            try:
                content, problem = upload.content(), None
            except Unusable as reason:
                content, problem = b"", str(reason)
            path, file = upload.path, [upload.name, upload.digest]
            while kept.setdefault(path, file) != file:
                path = f"later/{path}"
            self.db.execute(
                "INSERT OR IGNORE INTO contents VALUES (?, ?)", [upload.digest, content]
            )
            about = [path, upload.name, json.dumps(upload.age), upload.late]
            self.db.execute(
                "INSERT OR IGNORE INTO uploads VALUES (?, ?, ?, ?, ?, ?, ?)",
                [submission, *about, upload.digest, problem],
            )
        self.db.execute(
            "UPDATE submissions SET digest = ? WHERE id = ? AND digest != ''",
            [digest(json.dumps([submission, kept], sort_keys=True)), submission],
        )

    def mark_late(self, submission: int, uploads: list[Upload]) -> None:
        """The same files may come again, and only now be known as late."""
        query = (
            "UPDATE uploads SET late = 1 WHERE (submission, content, late) = (?, ?, 0)"
        )
        late = [(submission, upload.digest) for upload in uploads if upload.late]
        if self.db.executemany(query, late).rowcount > 0:
            self.set_conditions(submission, "")

    def add_arrival(
        self, student: str, arrival: Arrival, *, counts: bool = True
    ) -> None:
        self.db.execute(
            "INSERT INTO arrivals VALUES (?, ?, ?, ?, ?)", [student, *astuple(arrival)]
        )
        if counts:
            query = "UPDATE students SET latest = ? WHERE key = ?"
            self.db.execute(query, [arrival.submission, student])

    def arrivals(self, student: str) -> list[Arrival]:
        query = "SELECT * FROM arrivals WHERE student = ? ORDER BY rowid"
        return [Arrival(*row[1:]) for row in self.db.execute(query, [student])]

    def holding(self, student: str, uploads: list[Upload]) -> list[int]:
        """The student's submissions that have all of these files, oldest first."""
        kept = defaultdict(set)
        for submission, name, content in self.db.execute(
            "SELECT id, name, content FROM submissions JOIN uploads ON submission = id "
            "WHERE student = ? ORDER BY id",
            [student],
        ):
            kept[submission].add(identity(name, content))
        wanted = {identity(upload.name, upload.digest) for upload in uploads if kept}
        return [submission for submission, files in kept.items() if wanted <= files]

    def uploads(self, submission: int) -> list[Upload]:
        rows = self.db.execute(
            "SELECT path, name, coalesce(problem, contents.content), age, late "
            "FROM uploads JOIN contents ON uploads.content = contents.digest "
            "WHERE submission = ? ORDER BY path",
            [submission],
        )
        return [
            Upload.stored(path, name, content, tuple(json.loads(age)), bool(late))
            for path, name, content, age, late in rows
        ]

    # Results

    def conditions(self) -> dict[int, str]:
        """For each graded submission, digests of all that its result depends on."""
        return dict(self.db.execute("SELECT submission, conditions FROM results"))

    def set_conditions(self, submission: int, conditions: str) -> None:
        query = "UPDATE results SET conditions = ? WHERE submission = ?"
        self.db.execute(query, [conditions, submission])

    def store_result(
        self, submission: int, assessment: Assessment, summary: Summary, conditions: str
    ) -> None:
        stored = [_SUMMARY.dump_json(summary).decode(), assessment.to_json().decode()]
        query = "REPLACE INTO results VALUES (?, ?, ?, ?)"
        self.db.execute(query, [submission, conditions, *stored])

    def assessment(self, submission: int) -> Assessment:
        query = "SELECT assessment FROM results WHERE submission = ?"
        row = self.db.execute(query, [submission]).fetchone()
        return Assessment.from_json(row[0]) if row else Assessment()

    def result(self, record: StudentRecord) -> Result:
        """The notebook that counts, in full. It is empty if there is none."""
        file = record.notebook.file if record.notebook else ""
        results = self.assessment(record.submission.id).results
        return next((result for result in results if result.file == file), Result(""))

    # Marks

    def add_mark(self, student: str, question: str, mark: Mark) -> None:
        stored = _MARK.dump_json(replace(mark, at=mark.at or _now())).decode()
        query = "INSERT INTO marks VALUES (NULL, ?, ?, ?)"
        self.db.execute(query, [student, question, stored])

    def marks(self, student: str, question: str) -> list[Mark]:
        """Every mark that the answer was ever given, oldest first."""
        query = "SELECT mark FROM marks WHERE student = ? AND question = ? ORDER BY id"
        rows = self.db.execute(query, [student, question])
        return [_parsed(_MARK, mark) for (mark,) in rows]

    def decide(self, student: str, decision: Decision) -> None:
        stored = _DECISION.dump_json(replace(decision, at=_now())).decode()
        self.db.execute("INSERT INTO decisions VALUES (NULL, ?, ?)", [student, stored])

    def decisions(self, student: str) -> list[Decision]:
        """Oldest first, starting from the state in which nothing was decided."""
        query = "SELECT decision FROM decisions WHERE student = ? ORDER BY id"
        rows = self.db.execute(query, [student])
        return [Decision(), *(_parsed(_DECISION, decision) for (decision,) in rows)]

    def records(self, *, withdrawn: bool = False) -> list[StudentRecord]:
        """The class in order of name, with the withdrawn only if they are asked for."""
        submissions: dict[str, dict[int, Submission]] = defaultdict(dict)
        marks: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        with self.transaction("DEFERRED"):
            assignment = self.assignment
            for key, number, files, at, stored in self.db.execute(
                "SELECT student, id, digest, at, summary FROM submissions "
                "LEFT JOIN results ON submission = id ORDER BY id"
            ):
                summary = _parsed(_SUMMARY, stored) if stored else None
                submissions[key][number] = Submission(number, files, at, summary)
            for _, key, name, mark in self.db.execute(
                "SELECT * FROM marks ORDER BY -id"
            ):
                marks[key][name].append(mark)
            query = "SELECT student, decision FROM decisions ORDER BY id"
            decisions = dict(self.db.execute(query))
            rows = self.db.execute("SELECT * FROM students").fetchall()
        late_penalty = _parsed(_DECISION, decisions.get(ALL_LATE, "{}"))
        records = [
            StudentRecord(
                assignment,
                _parsed(_STUDENT, student),
                submissions[key],
                latest,
                {
                    q: in_force(_parsed(_MARK, m) for m in x)
                    for q, x in marks[key].items()
                },
                _parsed(_DECISION, decisions.get(key, "{}")),
                late_penalty,
            )
            for key, student, latest in rows
        ]
        records.sort(
            key=lambda r: (words(r.student.name), r.student.lms_id, r.student.key)
        )
        return [record for record in records if withdrawn or not record.withdrawn]


@lru_cache(maxsize=16_384)
def _parsed(kind: TypeAdapter[_Stored], stored: str) -> _Stored:
    """The marking page reads the class for each answer, and little of it has changed."""
    return kind.validate_json(stored)


def _now() -> str:
    return datetime.now(UTC).isoformat()
