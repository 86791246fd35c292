"""A CSV file as a table, however a spreadsheet saved it, and the students on its lines."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from ...errors import CourseError
from .students import Student, name_key

MAX_ROSTER_MB = 20
NAME_HEADINGS = ("student", "name", "full name")


class Table:
    """The rows under a line of headings, by their line numbers in the file.

    Columns with no heading, empty rows and repeats of the headings are left out.
    `overlong` has the lines with more cells than there are headings.
    """

    def __init__(self, headings: list[str], rows: list[tuple[int, list[str]]]) -> None:
        used = [column for column, heading in enumerate(headings) if heading]
        self.headings = [headings[column] for column in used]
        self.overlong = [line for line, cells in rows if any(cells[len(headings) :])]
        self.rows: dict[int, list[str]] = {}
        for line, cells in rows:
            padded = cells + [""] * len(headings)
            kept = [padded[column] for column in used]
            if any(kept) and kept != self.headings:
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

    def has(self, *headings: str) -> bool:
        """Whether it has any of these headings."""
        return self.find(*headings) is not None

    def cell(self, line: int, *headings: str) -> str:
        column = self.find(*headings)
        return "" if column is None else self.rows[line][column]

    def bad_id(self, line: int, text: str) -> CourseError:
        return CourseError(
            f"the ID on line {line} is {text!r}, and not a whole number. A spreadsheet "
            "may have changed it, so download the list again"
        )


def possible_tables(text: str) -> Iterator[Table]:
    """Each way to read it: a spreadsheet may change the separator, or add a title."""
    csv.field_size_limit(MAX_ROSTER_MB * 10**6)  # a cell may hold what a student typed
    readings = []
    for separator in ",;\t":
        lines = csv.reader(
            io.StringIO(text), delimiter=separator, skipinitialspace=True
        )
        rows = [(lines.line_num, [cell.strip() for cell in row]) for row in lines]
        for position, (_, headings) in enumerate(rows[:10]):
            readings.append((headings, rows[position + 1 :]))
    # The headings fill more cells than a title, or than a line that is wrongly split.
    readings.sort(key=lambda reading: sum(map(bool, reading[0])), reverse=True)
    for headings, rest in readings:
        yield Table(headings, rest)


def listed_student(
    table: Table, line: int, alias_headings: Sequence[str] = ()
) -> Student | None:
    """The student in a list of names and ids. None if the line has neither."""
    name = table.cell(line, *NAME_HEADINGS)
    if not name:
        parts = [table.cell(line, "last name"), table.cell(line, "first name")]
        name = ", ".join(filter(None, parts))
    lms_id = table.cell(line, "id", "lms_id", "student id")
    if not name and not lms_id:
        return None
    if "E+" in lms_id:
        raise table.bad_id(line, lms_id)
    if whole_number := re.fullmatch(r"(\d+)[.,]0+", lms_id):
        lms_id = whole_number[1]
    aliases = [table.cell(line, "email", "email address")]
    aliases += [table.cell(line, heading) for heading in alias_headings]
    return student_on_line(line, name or lms_id, lms_id, "", aliases)


def student_on_line(
    line: int, name: str, lms_id: str, platform: str, aliases: list[str]
) -> Student:
    """Their key is their line. The login at the start of an address is an alias too."""
    name = " ".join(name.split())  # a pasted name may have a no-break space
    logins = [alias.partition("@")[0] for alias in aliases]
    names = {name, *aliases, *logins}
    if name.count(", ") == 1:  # Lee, Ann
        name = " ".join(reversed(name.split(", ")))
    others = tuple(sorted(names - {"", name}))
    return Student(str(line), name, lms_id, platform, aliases=others)
