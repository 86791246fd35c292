"""Read a class list: Canvas's gradebook, Moodle's worksheet, or names and ids."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ...errors import CourseError
from .students import Directory, Student, name_key

MAX_ROSTER_MB = 20

_PARTICIPANT = re.compile(r"(\D+?)\s*(\d+)")


class Table:
    """The rows under a line of headings, by their line numbers in the file."""

    def __init__(self, headings: list[str], rows: list[tuple[int, list[str]]]) -> None:
        used = [i for i, heading in enumerate(headings) if heading]
        self.headings = [headings[i] for i in used]
        self.overlong = [line for line, cells in rows if any(cells[len(headings) :])]
        self.rows: dict[int, list[str]] = {}
        for line, cells in rows:
            cells = cells + [""] * len(headings)
            if any(kept := [cells[i] for i in used]) and kept != self.headings:
                self.rows[line] = kept
        self._keys = [name_key(heading) for heading in self.headings]

    def find(self, *headings: str) -> int | None:
        """The column of the first of these headings that it has."""
        for heading in headings:
            if self._keys.count(name_key(heading)) > 1:
                raise CourseError(f"it has two columns called {heading!r}")
            if name_key(heading) in self._keys:
                return self._keys.index(name_key(heading))
        return None

    def cell(self, line: int, *headings: str) -> str:
        column = self.find(*headings)
        return "" if column is None else self.rows[line][column]


@dataclass(frozen=True)
class Roster:
    """Each student's key is their line in the `table`.

    `groups` has the students who share each value in a Moodle worksheet, since the
    heading of its column of groups depends on the language.
    """

    platform: str
    table: Table
    directory: Directory
    groups: dict[str, list[Student]]

    def rows_of(self, student: Student) -> list[Student]:
        """A student's row, or those of a group. There are none where there is doubt."""
        row = self.directory.find(student)
        return [row] if row else self.members(student)

    def members(self, group: Student) -> list[Student]:
        """Empty unless this is the name of one of Moodle's groups."""
        could_be = group.platform in ("", "moodle") and not self.directory.find(group)
        return self.groups.get(name_key(group.name), []) if could_be else []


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
        for table in _tables(text):
            if platform := _platform(table):
                return _roster(platform, table)
    except (CourseError, csv.Error) as problem:
        raise CourseError(f"{source} cannot be used: {problem}.") from None
    raise CourseError(
        f"{source} is neither Canvas's gradebook export, nor Moodle's grading worksheet, "
        "nor a table with a column headed name."
    )


def _tables(text: str) -> Iterator[Table]:
    """Each way to read it: a spreadsheet may change the separator, or add a title."""
    csv.field_size_limit(MAX_ROSTER_MB * 10**6)  # Moodle's holds what students typed
    readings = []
    for separator in ",;\t":
        lines = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True
        )
        rows = [(lines.line_num, [cell.strip() for cell in row]) for row in lines]
        readings += [(row, rows[at + 1 :]) for at, (_, row) in enumerate(rows[:10])]
    # The headings fill more cells than a title, or than a line that is wrongly split.
    for headings, rest in sorted(readings, key=lambda r: -sum(map(bool, r[0]))):
        yield Table(headings, rest)


def _platform(table: Table) -> str:
    def has(*headings: str) -> bool:
        return table.find(*headings) is not None

    has_assignment = any(re.search(r" \(\d+\)$", x) for x in table.headings)
    if has("Student", "LastName") and has("ID") and (has("Section") or has_assignment):
        return "canvas"
    firsts = [cells[0] for cells in table.rows.values()]
    numbered = {m[1] if (m := _PARTICIPANT.fullmatch(x)) else "" for x in firsts}
    is_worksheet = len(table.headings) > 4 and len(numbered) == 1 and all(numbered)
    if has("Identifier") or is_worksheet and not re.search(r"\d", table.headings[0]):
        return "moodle"
    return "plain" if has("name", "student", "full name", "last name") else ""


def _roster(platform: str, table: Table) -> Roster:
    if table.overlong:
        raise CourseError(f"line {table.overlong[0]} has more cells than headings")
    directory, groups = Directory(), defaultdict(list)
    for line, cells in table.rows.items():
        if platform == "moodle":
            student = _participant(table, line)
            own = Counter(student.names)  # but a group of one may bear that name too
            for cell in filter(None, Counter(cells) - own):
                groups[name_key(cell)].append(student)
        elif named := _named(table, line, platform):
            student = named
        else:
            continue
        if twins := directory.with_id(student):
            raise CourseError(
                f"lines {twins[0].key} and {line} have the same id, {student.lms_id}"
            )
        directory.add(student)
    if not directory.students:
        raise CourseError("it lists no students")
    return Roster(platform, table, directory, groups)


def _named(table: Table, line: int, platform: str) -> Student | None:
    parts = [table.cell(line, "last name"), table.cell(line, "first name")]
    name = table.cell(line, "student", "name", "full name")
    name = name or ", ".join(filter(None, parts))
    lms_id = table.cell(line, "id", "lms_id", "student id")
    if name_key(name) == "pointspossible" or not (name or lms_id):
        return None  # Canvas has such rows about its assignments
    if whole := re.fullmatch(r"(\d+)([.,]0+)?", lms_id):
        lms_id = whole[1].lstrip("0") if platform == "canvas" else whole[1]
    elif platform == "canvas" or "E+" in lms_id:
        raise CourseError(
            f"the ID on line {line} is {lms_id!r}, and not a whole number. A spreadsheet "
            "may have changed it, so download the list again"
        )
    logins = [
        table.cell(line, "SIS User ID"),
        table.cell(line, "SIS Login ID", "email"),
    ]
    return _student(line, name or lms_id, lms_id, platform.replace("plain", ""), logins)


def _participant(table: Table, line: int) -> Student:
    cells, at = table.rows[line], table.find("Identifier") or 0
    if not (participant := _PARTICIPANT.fullmatch(cells[at])):
        raise CourseError(
            f"line {line} has {cells[at]!r} where Moodle writes a word and a number, such "
            "as Participant 51"
        )
    blind_name = " ".join(participant.groups())
    addresses = [cell for cell in cells if re.fullmatch(r"\S+@\S+", cell)][:1]
    # While marking is blind there are no names, and no addresses either.
    name = table.cell(line, "Full name") or (cells[at + 1] if addresses else blind_name)
    return _student(line, name, participant[2], "moodle", [blind_name, *addresses])


def _student(
    line: int, name: str, lms_id: str, platform: str, others: list[str]
) -> Student:
    aliases = {name, *others, *(address.partition("@")[0] for address in others)}
    if name.count(", ") == 1:  # Lee, Ann
        name = " ".join(reversed(name.split(", ")))
    known_as = tuple(sorted(aliases - {"", name}))
    return Student(str(line), name, lms_id, platform, aliases=known_as)
