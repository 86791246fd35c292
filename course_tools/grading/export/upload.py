"""Write the marks and the feedback pages in the forms that Canvas and Moodle take."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from pathlib import Path

from ...errors import CourseError
from ...publish.manifest import File, Manifest
from ..gradebook.record import StudentRecord
from ..gradebook.store import Gradebook
from ..reports.files import feedback
from ..roster import lists
from ..roster.lists import Roster
from ..roster.students import Student
from .marks_file import CanvasFile, MarksFile, MoodleFile, number


def export(book: Gradebook, path: Path, column: str | None, out: Path) -> list[str]:
    """Write marks.csv and feedback.zip, and return what the instructor should be told."""
    roster, assignment = lists.parse(lists.read_text(path), path), book.assignment
    table = _marks_file(roster, path, assignment.name, column)
    title, heading = roster.platform.title(), roster.table.headings[table.column]
    if table.out_of is not None and abs(table.out_of - assignment.out_of) > 0.005:
        raise CourseError(
            f"{assignment.name} is out of {assignment.out_of:g}, but {heading!r} is out "
            f"of {table.out_of:g} in {title}. Set it to {assignment.out_of:g} there, and "
            "download the roster again."
        )
    records, everyone = book.records(), book.students()
    rows = {student.key: roster.rows_of(student) for student in everyone}
    claims = Counter(row for record in records for row in rows[record.student.key])
    for student in (r.student for r in records if not rows[r.student.key]):
        # Work that came by email may be the later work of a student who has a row.
        claims.update([] if student.platform else roster.directory.called(student.name))
    in_groups = roster.table.find("Group") is not None or any(
        map(roster.members, everyone)
    )

    said: dict[str, list[str]] = defaultdict(list)
    totals, pages, by_hand = dict[Student, float](), {}, {}
    for record in records:
        student, theirs = record.student, rows[record.student.key]
        if held := _held_back(record, theirs, claims, roster, table):
            said[f"Not exported, because {held[0]}"].append(student.label + held[1])
            continue
        totals |= dict.fromkeys(theirs, record.total)
        for row in theirs:
            for remark in _remarks(record, row, table):
                said[remark].append(row.label)
        is_group = bool(roster.members(student))
        named = is_group or theirs[0].is_anonymous
        page = feedback(book, record, student.name if named else theirs[0].name)
        if roster.platform == "canvas":
            name = _canvas_name(student, theirs[0])
        else:
            name = _moodle_name(student, theirs, roster, in_groups, assignment.name)
        if name:
            pages[name] = page
        else:
            by_hand[f"by_hand/{Path(record.page).name}"] = page
            what = f"{title} cannot be sure to deliver their feedback, so send it from"
            said[f"{what} {out / 'by_hand'}"].append(student.label)
    withdrawn = {row for theirs in rows.values() for row in theirs}
    for row in roster.directory.students.values():
        if row not in claims:
            why = "Withdrawn" if row in withdrawn else "Handed in nothing"
            said[f"{why}, and so left as they are"].append(row.label)
    told = [f"{what} ({len(who)}): {'; '.join(who)}." for what, who in said.items()]
    if not totals:
        reasons = " ".join(line for line in told if line.startswith("Not exported"))
        raise CourseError(f"No total can be exported with this roster. {reasons:.600}")

    written = [File(name, page) for name, page in by_hand.items()]
    written.append(File("feedback.zip", _zipped(pages)))
    written.append(File("marks.csv", table.filled_in(totals)))
    manifest = Manifest.read(out / ".course-export.json")
    told += manifest.update(written, keep=[], set_aside=True)
    return [
        *told,
        f"For {title}: {len(totals)} of {len(roster.directory.students)} marks under "
        f"{heading!r} in {out / 'marks.csv'}, and {len(pages)} pages in "
        f"{out / 'feedback.zip'}.",
    ]


def _marks_file(
    roster: Roster, path: Path, homework: str, column: str | None
) -> MarksFile:
    try:
        if roster.platform == "canvas":
            return CanvasFile(roster, homework, column)
        if roster.platform == "moodle":
            return MoodleFile(roster, column)
        raise CourseError("it is neither Canvas's gradebook nor Moodle's worksheet")
    except CourseError as problem:
        raise CourseError(f"{path} cannot be used: {problem}.") from None


def _held_back(
    record: StudentRecord,
    rows: list[Student],
    claims: Counter[Student],
    roster: Roster,
    table: MarksFile,
) -> tuple[str, str] | None:
    """The reason, and any detail to follow the student's name."""
    student = record.student
    if not rows and student.is_anonymous and student.platform == "canvas":
        return "they are anonymous. Grade a download that shows their names", ""
    if not rows and (likely := roster.directory.likely(student)):
        return (
            "their row is not certain. Check that the roster is this assignment's, and "
            'settle it by course grade with --roster and --student "NAME=ID"',
            f" may be {' or '.join(row.label for row in likely[:3])}",
        )
    if not rows:
        return "they match no row of the roster", ""
    if any(claims[row] > 1 for row in rows):
        return "two match the same row. Withdraw one in course mark", ""
    if record.unfinished:
        return "marking is not finished", f": {record.unfinished}"
    if any(table.mark(row).upper() == "EX" for row in rows):
        return "they are excused in Canvas", ""
    if roster.platform == "moodle" and record.total > (table.out_of or 0) + 1e-9:
        return "Moodle takes no mark above the maximum", ""
    return None


def _remarks(record: StudentRecord, row: Student, table: MarksFile) -> list[str]:
    mark, remarks = table.mark(row), []
    if not record.student.lms_id:
        remarks.append("Matched by name, having no id")
    if not record.graded:
        remarks.append("Exported, though no notebook could be graded")
    if held := record.summary.held:
        remarks.append(
            f"Exported without their copy of edition {held[0]}, which is held"
        )
    if mark and number(mark) != round(record.total, 2):
        remarks.append("The roster has another mark, which this replaces")
    if isinstance(table, MoodleFile) and not record.total:
        remarks.append("Some versions of Moodle do not import a 0, so check afterwards")
    return remarks


def _canvas_name(student: Student, row: Student) -> str:
    """The first two parts that are all digits must be the user and their attachment."""
    name = re.sub(r"[\W\d_]", "", student.name) or "student"
    return "".join(
        f"{name}_{row.lms_id}_{n}_feedback.html" for n in student.attachments[-1:]
    )


def _moodle_name(
    student: Student,
    rows: list[Student],
    roster: Roster,
    in_groups: bool,
    homework: str,
) -> str:
    """Empty if the page could reach anyone else.

    In group work, a new Moodle reads the folder's number as a group's, and an old one as
    a participant's. So only a number that this Moodle gave out is used, and only if it is
    no outsider's on the other reading.
    """
    lms_id = student.lms_id if in_groups else rows[0].lms_id
    pattern = rf"[^_]*_{re.escape(lms_id)}_assignsubmission_(file_?)?.*"
    given = [m for name in student.handed_in if (m := re.fullmatch(pattern, name))]
    outsiders = set(roster.directory.with_id(Student("", "", lms_id))) - set(rows)
    if in_groups and (not given or outsiders):
        return ""
    name = re.sub(r'[\\/:*?"<>|_]', " ", student.name if in_groups else rows[0].name)
    # An older Moodle ends the folder's name in an underscore, and needs it so.
    folders = [f"{name}_{lms_id}_assignsubmission_file", *(m[0] for m in given if m[1])]
    return f"{folders[-1]}/{homework}_feedback.html"


def _zipped(pages: dict[str, str]) -> bytes:
    """With no dates in it, so that the same feedback makes the same file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, page in pages.items():
            text = page.encode(errors="replace")
            archive.writestr(zipfile.ZipInfo(name), text, zipfile.ZIP_DEFLATED)
    return content.getvalue()
