"""Canvas. A file is named like leeann_LATE_101_9001_hw05.ipynb.

Those parts are the name, the late flag, the user's id, the attachment's id and the
student's own name for the file. All of this follows Canvas's source code.
"""

import math
import re
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...errors import CourseError
from ..roster.students import Student, name_key
from ..roster.table import Table, listed_student
from ..submissions.claims import Claim, Claims, Member, ask_layout, own_words
from .base import Lms
from .marks_file import MarksFile, number

_USER = r"(?P<late>_LATE|_late)?_(?P<user>\d+)"
_FILE = r"_(?:(?P<attachment>\d+)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_STUDENT_FILE = re.compile(r"(?P<name>.+?)" + _USER + _FILE)
_GROUP_FILE = re.compile(r"(?P<name>.+?_\d{1,3})" + _USER + _FILE)
_ANONYMOUS_FILE = re.compile(
    r"(?P<name>)(?P<late>LATE_)?(?P<user>anon_[A-Za-z0-9]{5})" + _FILE
)
#: A student's own name for a file, such as Ann_2026_10_hw05, which has the same form.
_DATED = re.compile(r"\D+_20\d\d_(0?[1-9]|1[0-2])_")
#: Canvas renames a file that is handed in again: my-1.data.csv, or my-<uuid>.csv.
_REPEAT = re.compile(r"(-\d{1,2}|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})+(?=\.)")
#: The gradebook's heading for an assignment: its title, and then its id.
_ASSIGNMENT = re.compile(r"(.+) \(\d+\)", re.S)
#: Canvas takes a heading with these words, in these capitals, for one of its own totals.
_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


@dataclass(frozen=True)
class _Reading:
    """One way to read a file's name. `below` is the rest of its path, inside a zip."""

    match: re.Match[str]
    below: str

    @property
    def attachment(self) -> int:
        """0 for text that was typed into Canvas."""
        return int(self.match["attachment"] or 0)


class Canvas(Lms):
    name = "canvas"
    has_permanent_ids = True
    joins_names = True
    flags_late_work = True
    hides_ids = True

    def claims(self, members: list[Member], known: Sequence[Student]) -> Claims:
        # The zip that was given is itself one student's only if nothing in it is.
        readings = _readings(members, start=1) or _readings(members, start=0)
        certain = [ways[0].attachment for ways in readings.values() if len(ways) == 1]
        certain = [attachment for attachment in certain if attachment]
        typical = statistics.median(certain) if certain else None
        ids = self._ids(known)
        claims = {}
        for member, ways in readings.items():
            best = min(ways, key=lambda way: _unlikeliness(way, ids, typical))
            match = best.match
            upload = member.renamed(match["file"] or match["typed"], best.below)
            if upload and match["late"]:
                upload = replace(upload, late=True)
            name = match["name"] or match["user"]
            student = Student("", name, match["user"], self.name, handed_in=(match[0],))
            claims[member] = Claim(student, upload, best.attachment)
        return claims

    def confirm(
        self,
        claims: Claims,
        members: list[Member],
        homework: str,
        known: Sequence[Student],
    ) -> Claims:
        """Students name files HW_5_20231234_Ann.ipynb too, which has Canvas's form."""
        claims = _with_personal_names(claims, homework)
        people = {(c.student.lms_id, c.student.name) for c in claims.values()}
        ids = {lms_id for lms_id, _ in people}
        if ids <= self._ids(known):
            return claims

        notebooks = [member for member in members if member.upload.is_notebook]
        claimed = sum(member in claims for member in notebooks)
        class_has_no_ids = bool(known) and not any(s.lms_id for s in known)
        only_one_name = len({name for _, name in people}) == 1
        name_may_be_a_title = only_one_name and (claimed > 1 or class_has_no_ids)
        an_id_has_two_names = len(people) > len(ids)
        most_are_named_otherwise = len(notebooks) - claimed >= len(ids)
        if name_may_be_a_title or an_id_has_two_names or most_are_named_otherwise:
            example = next(iter(claims.values())).student
            problem = (
                f"{example.handed_in[0]} may be named by Canvas, for its user "
                f"{example.lms_id}, or by a student."
            )
            raise ask_layout(problem, self.name, "files", "folders")
        return claims

    def file_ids(self, student: Student) -> list[int]:
        after_user = rf"(?:^|_){re.escape(student.lms_id)}_(\d+)_"
        matches = [re.search(after_user, name) for name in student.handed_in]
        return sorted(int(match[1]) for match in matches if match)

    def original_name(self, file_name: str) -> str:
        return _REPEAT.sub("", file_name, count=1)

    def is_roster(self, table: Table) -> bool:
        has_assignment = any(map(_ASSIGNMENT.fullmatch, table.headings))
        has_students = table.has("Student", "LastName") and table.has("ID")
        return has_students and (table.has("Section") or has_assignment)

    def student_in(self, table: Table, line: int) -> Student | None:
        student = listed_student(table, line, ("SIS User ID", "SIS Login ID"))
        if student is None or name_key(student.name) == "pointspossible":
            return None
        if not student.lms_id.isdecimal():
            raise table.bad_id(line, student.lms_id)
        return replace(student, lms_id=student.lms_id.lstrip("0"), platform=self.name)

    def marks_file(
        self, table: Table, rows: list[Student], homework: str, column: str | None
    ) -> MarksFile:
        return _GradebookImport(table, _column(table.headings, homework, column))

    def _ids(self, students: Sequence[Student]) -> set[str]:
        return {student.lms_id for student in students if student.platform == self.name}


def _readings(members: list[Member], start: int) -> dict[Member, list[_Reading]]:
    """The files that have Canvas's form, leaving out the first `start` parts of a path."""
    readings = {member: _ways_to_read(member.parts[start:]) for member in members}
    return {member: ways for member, ways in readings.items() if ways}


def _ways_to_read(parts: tuple[str, ...]) -> list[_Reading]:
    for depth, part in enumerate(parts):
        # Canvas makes no folders, so only a file's name or a zip's can be its work.
        if depth < len(parts) - 1 and not part.lower().endswith(".zip"):
            continue
        below = "/".join(parts[depth + 1 :])
        if anonymous := _ANONYMOUS_FILE.fullmatch(part):
            return [_Reading(anonymous, below)]
        if single := _STUDENT_FILE.fullmatch(part):
            ways = [_Reading(single, below)]
            # In team_7_101_9001_a, the 7 is either a user or part of a group's name.
            group = _GROUP_FILE.fullmatch(part)
            is_shifted = group and group.start("user") == single.start("attachment")
            if group and is_shifted and not single["late"]:
                ways.append(_Reading(group, below))
            return ways
    return []


def _unlikeliness(
    reading: _Reading, known_ids: set[str], typical_attachment: float | None
) -> tuple[bool, float]:
    """Least for a known user. After that, one class's attachments have close ids."""
    user = reading.match["user"]
    attachment = reading.attachment
    if typical_attachment is not None and attachment:
        distance = abs(math.log1p(attachment) - math.log1p(typical_attachment))
        return user not in known_ids, distance
    # Users' ids are seldom short, and a site has more attachments than users.
    is_odd = len(user) < 3 or 0 < attachment < int(user)
    return user not in known_ids, is_odd


def _with_personal_names(claims: Claims, homework: str) -> Claims:
    """Drop the claims whose name is only the homework's, or comes before a date.

    Beside real names, any in small letters is kept, because Canvas writes them so.
    """
    personal = {
        member
        for member, claim in claims.items()
        if own_words(claim.student.name, homework)
        and not _DATED.match(claim.student.handed_in[0])
    }
    if not personal:
        return {}
    return {
        member: claim
        for member, claim in claims.items()
        if member in personal or claim.student.name == claim.student.name.lower()
    }


class _GradebookImport(MarksFile):
    def __init__(self, table: Table, column: int) -> None:
        self.table = table
        self.column = column
        self.out_of = None
        for cells in table.rows.values():
            if "pointspossible" in map(name_key, cells):
                self.out_of = number(cells[column])
        self._copied = ["Section"]
        if table.has("SIS User ID") and table.has("SIS Login ID"):
            self._copied = ["SIS User ID", "SIS Login ID", "Section"]

    def refusal(self, row: Student, total: float) -> str:
        is_excused = self.present_mark(row).upper() == "EX"
        return "they are excused in Canvas" if is_excused else ""

    def headings(self) -> list[str]:
        # Canvas goes by the id at the heading's end, so its capitals may change.
        heading = self.table.headings[self.column]
        heading = _TOTAL.sub(lambda words: words[0].lower(), heading)
        return ["Student", "ID", *self._copied, heading]

    def cells(self, row: Student, mark: str) -> list[str]:
        line = int(row.key)
        name = self.table.cell(line, "Student") or row.name
        copied = [self.table.cell(line, heading) for heading in self._copied]
        return [name, row.lms_id, *copied, mark]

    def feedback_name(
        self, student: Student, rows: list[Student], any_groups: bool
    ) -> str:
        """The first two parts that are all digits must be the user and the attachment."""
        attachments = Canvas().file_ids(student)
        if not attachments:
            return ""
        name = re.sub(r"[\W\d_]", "", student.name) or "student"
        return f"{name}_{rows[0].lms_id}_{attachments[-1]}_feedback.html"


def _column(headings: list[str], homework: str, wanted: str | None) -> int:
    """Never a guess, because Canvas takes an unknown heading for a new assignment."""
    titles = {}
    for column, heading in enumerate(headings):
        if assignment := _ASSIGNMENT.fullmatch(heading):
            titles[column] = assignment[1]
    if not titles:
        raise CourseError("it has no column for an assignment, headed like hw05 (1234)")
    name = (wanted or homework).casefold().split()
    found = [
        column
        for column, title in titles.items()
        if name in (title.casefold().split(), headings[column].casefold().split())
    ]
    if not found and not wanted:
        found = [c for c in titles if _abridged(homework) in _abridged(titles[c])]
    if len(found) != 1:
        choices = "; ".join(headings[column] for column in found or titles)
        raise CourseError(
            f"no one column is plainly for {wanted or homework}. Give --column with one "
            f"of: {choices}"
        )
    return found[0]


def _abridged(title: str) -> str:
    """Homework 5 and hw05 come out the same, and neither is a part of Homework 51."""
    short = title.casefold().replace("homework", "hw")
    words = re.findall(r"[^\W\d_]+|[1-9]\d*", short)
    return f" {' '.join(words)} "
