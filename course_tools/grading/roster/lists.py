"""Read a class list: one that an LMS wrote, or a plain table of names."""

import csv
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from .. import lms
from ..lms import Lms
from .directory import Directory
from .students import Student, name_key
from .table import MAX_ROSTER_MB, NAME_HEADINGS, Table, possible_tables


@dataclass(frozen=True)
class Roster:
    """Each student's key is their line in the `table`.

    `groups` has the members of each group that may hand in as one, by its `name_key`.
    """

    lms: Lms
    table: Table
    directory: Directory
    groups: dict[str, list[Student]]

    @property
    def rows(self) -> list[Student]:
        return list(self.directory.students.values())

    @property
    def is_plain(self) -> bool:
        """Whether a person made it. Its ids, if it has any, may then be of any kind."""
        return self.lms is lms.NO_LMS

    def rows_of(self, student: Student) -> list[Student]:
        """A student's row, or those of a group. There are none where there is doubt."""
        row = self.directory.find(student)
        return [row] if row else self.members(student)

    def members(self, group: Student) -> list[Student]:
        """Empty unless this is the name of one of the roster's groups."""
        if group.platform not in ("", self.lms.name) or self.directory.find(group):
            return []
        return self.groups.get(name_key(group.name), [])


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_ROSTER_MB * 1e6:
        raise CourseError(f"{path} is over the limit of {MAX_ROSTER_MB} MB.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise CourseError(
            f"{path} is not a CSV file in UTF-8. Give the file as it was downloaded, or "
            'save it as "CSV UTF-8".'
        ) from None


def parse(text: str, source: object) -> Roster:
    """`source` names the list in a message."""
    try:
        for table in possible_tables(text):
            if platform := _written_by(table):
                return _roster(platform, table)
    except (CourseError, csv.Error) as problem:
        raise CourseError(f"{source} cannot be used: {problem}.") from None
    raise CourseError(
        f"{source} is neither Canvas's gradebook export, nor Moodle's grading worksheet, "
        "nor a table with a column headed name."
    )


def _written_by(table: Table) -> Lms | None:
    """None if the table is not a class list."""
    for platform in lms.KNOWN.values():
        if platform.is_roster(table):
            return platform
    return lms.NO_LMS if table.has(*NAME_HEADINGS, "last name") else None


def _roster(platform: Lms, table: Table) -> Roster:
    if table.overlong:
        raise CourseError(f"line {table.overlong[0]} has more cells than headings")
    directory = Directory()
    groups = defaultdict(list)
    for line in table.rows:
        student = platform.student_in(table, line)
        if student is None:
            continue
        if twins := directory.with_id(student):
            raise CourseError(
                f"lines {twins[0].key} and {line} have the same id, {student.lms_id}"
            )
        directory.add(student)
        for group in platform.groups_in(table, line, student):
            groups[name_key(group)].append(student)
    if not directory.students:
        raise CourseError("it lists no students")
    return Roster(platform, table, directory, groups)
