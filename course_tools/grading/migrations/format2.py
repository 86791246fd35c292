"""Bring a format 2 gradebook to format 3. It knew work by path, and had no editions."""

import json
from collections import defaultdict
from contextlib import suppress

from ...errors import CourseError
from ...files import digest
from ...homework import blocks
from ...homework.source import Homework
from ...publish.manifest import Version, from_digests, saved_form
from .. import lms
from ..gradebook import typed
from ..gradebook.store import Arrival, Gradebook
from ..gradebook.summary import summarise
from ..roster.students import Student
from ..runs import terms
from . import format1_marks, workbooks


def migrate(book: Gradebook) -> list[str]:
    db = book.db
    db.execute("DROP INDEX one_submission")
    db.execute("ALTER TABLE results RENAME COLUMN outline TO summary")
    book.create()
    old = dict(db.execute("SELECT name, value FROM settings"))
    db.execute("DELETE FROM settings")
    paper = json.loads(old["paper"])
    book.set("assignment", paper)
    book.set("wording", paper["wording"])
    book.set("id", old["id"])
    book.set("hide_names", bool(old.get("hide_names")))
    book.set("workbook", from_digests({workbooks.MAIN: old.get("workbook") or ""}))
    views = defaultdict(list)
    for name, content in db.execute("SELECT name, digest FROM views"):
        views[name].append(Version(content))
    book.set("reports", saved_form(views))
    for name in ("private_notes", "before"):
        if old.get(name):
            book.set(name, json.loads(old[name]))

    names = defaultdict(list)
    for key, name, lms_id in db.execute("SELECT * FROM names"):
        names[key].append((name, lms_id))
    for key, stored, latest in db.execute("SELECT * FROM students").fetchall():
        student = _student(json.loads(stored), names[key])
        book.save_student(student)
        _submissions(book, student, latest)
    format1_marks.translate_keys(book, names)
    _merged_rows(book)
    for table in ("names", "merged_rows", "views"):
        db.execute(f"DROP TABLE {table}")
    return [
        "If you had graded with limits of your own, give them once more, and the folder "
        "will remember them."
    ]


def wording(homework: Homework) -> str:
    """What format 2 kept in place of an edition."""
    given = [
        block.text.split()
        for cell in homework.nb.cells
        for block in blocks.split(cell.source)
        if block.kind == "given" and block.text.strip()
    ]
    data = {name: digest(content) for name, content in homework.files.items()}
    return digest(json.dumps([given, data]))


def _student(old: dict, names: list[tuple[str, str]]) -> Student:
    name = old["name"]
    lms_id = old["lms_id"]
    section = old["section"]
    aliases = {name.removesuffix(f" ({section})"), *(x for pair in names for x in pair)}
    return Student(
        old["key"],
        name,
        lms_id,
        old["layout"] if old["layout"] in lms.KNOWN else "",
        section,
        tuple(old["handed_in"]),
        tuple(sorted(aliases - {"", name, lms_id})),
    )


def _submissions(book: Gradebook, student: Student, latest: int) -> None:
    rows = book.db.execute(
        "SELECT id, digest, download, summary FROM submissions LEFT JOIN results "
        "ON submission = id WHERE student = ? ORDER BY id = ?, id",
        [student.key, latest],
    )
    for number, files, download, stored in rows.fetchall():
        if stored:
            old = json.loads(stored)
            assessment = book.assessment(number)
            summary = summarise(assessment, files, old["paper"])
            if not files:  # it is a format 1 result
                summary = format1_marks.summary(assessment)
            conditions = terms(old["paper"], {}, files)
            book.store_result(number, assessment, summary, conditions)
        if uploads := book.uploads(number):
            newest = max(uploads, key=lambda upload: upload.age)
            by_hand = "file" if download.endswith(newest.path) else "folder"
            from_lms = student.platform and newest.path != newest.name
            from_lms = from_lms and student.lms_id in newest.path
            arrival = Arrival(by_hand, 0, newest.age[0], number)
            if from_lms:
                age = (0, *newest.age) if student.platform == "moodle" else newest.age
                arrival = Arrival(student.platform, age[0], age[1], number)
            book.add_arrival(student.key, arrival, counts=False)


def _merged_rows(book: Gradebook) -> None:
    """Format 2 knew which rows it had merged, but not from which workbook."""
    merged = {row for (row,) in book.db.execute("SELECT * FROM merged_rows")}
    for path in book.folder.glob("*.[xX][lL][sS][xX]"):
        with suppress(CourseError):  # it is named when its marks are taken in
            for row in workbooks.rows_in(path):
                cells = [typed.number(row.mark), row.comment]
                if digest(json.dumps([row.key, *cells])) in merged:
                    book.set(f"row {path.name} {row.key}", cells)
