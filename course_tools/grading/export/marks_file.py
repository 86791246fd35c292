"""The table of marks that Canvas or Moodle imports, made from its own roster."""

import csv
import io
import re
from abc import ABC, abstractmethod
from datetime import date, timedelta

from ...errors import CourseError
from ..roster.lists import Roster
from ..roster.students import Student, name_key

_ASSIGNMENT = re.compile(r"(.+) \(\d+\)", re.S)
#: Canvas takes a heading with these words, in these capitals, for one of its own totals.
_CANVAS_TOTAL = re.compile(r"(Current|Final|Override) (Score|Points|Grade|Status)")


def number(text: str) -> float | None:
    is_number = re.fullmatch(r"\d+([.,]\d+)?(E[-+]\d+)?", text)
    return float(text.replace(",", ".")) if is_number else None


class MarksFile(ABC):
    """Marks go in the roster's `column`, which is `out_of` so many points, if it says."""

    column: int
    out_of: float | None

    def __init__(self, roster: Roster) -> None:
        self.table = roster.table

    def mark(self, row: Student) -> str:
        """The mark that the LMS has now."""
        return self.table.rows[int(row.key)][self.column]

    def filled_in(self, totals: dict[Student, float]) -> str:
        """Only these rows: Canvas would read a blank as an order to erase a mark."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(self._headings())
        for row in sorted(totals, key=lambda row: int(row.key)):
            cells = self._cells(row, f"{round(totals[row], 4):.10g}")
            # An apostrophe stops a spreadsheet running a name as a formula.
            writer.writerow(f"'{x}" if re.match(r"[=+@-]", x) else x for x in cells)
        return text.getvalue()

    @abstractmethod
    def _headings(self) -> list[str]: ...

    @abstractmethod
    def _cells(self, row: Student, mark: str) -> list[str]: ...


class CanvasFile(MarksFile):
    def __init__(self, roster: Roster, homework: str, wanted: str | None) -> None:
        super().__init__(roster)
        self.column, self.out_of = (
            _canvas_column(self.table.headings, homework, wanted),
            None,
        )
        for cells in self.table.rows.values():
            if "pointspossible" in map(name_key, cells):
                self.out_of = number(cells[self.column])
        sis = ["SIS User ID", "SIS Login ID"]
        self._facts = [
            *(sis if None not in map(self.table.find, sis) else []),
            "Section",
        ]

    def _headings(self) -> list[str]:
        heading = self.table.headings[self.column]  # Canvas goes by the id at its end
        heading = _CANVAS_TOTAL.sub(lambda words: words[0].lower(), heading)
        return ["Student", "ID", *self._facts, heading]

    def _cells(self, row: Student, mark: str) -> list[str]:
        facts = [self.table.cell(int(row.key), heading) for heading in self._facts]
        return [
            self.table.cell(int(row.key), "Student") or row.name,
            row.lms_id,
            *facts,
            mark,
        ]


class MoodleFile(MarksFile):
    """It has no column of comments, which would undo any that were typed in Moodle."""

    def __init__(self, roster: Roster, wanted: str | None) -> None:
        super().__init__(roster)
        table = self.table
        columns = list(zip(*table.rows.values(), strict=True))
        self.column = _moodle_column(
            table.headings, columns, table.find(wanted or "Grade")
        )
        if wanted and table.find(wanted) is None:
            raise CourseError(f"it has no column {wanted!r}")
        limit = columns[table.find("Maximum Grade") or self.column + 1][0]
        self.out_of = number(limit)
        if self.out_of is None:
            raise CourseError(
                f"its maximum is {limit!r}, not a number. The assignment must be graded "
                "in points, and not on a scale"
            )
        # In another language, the time of the last grade is the last column of times.
        timed = [
            at
            for at, cells in enumerate(columns)
            if all(
                re.search(r"^-$|\d[:.]\d\d\b.*\d{4}|\d{4}.*\d[:.]\d\d", x)
                for x in cells
            )
        ]
        self._needed = ["Identifier", "Grade", "Last modified (grade)"]
        if table.find("Identifier") is None or table.find("Grade") is None:
            self._needed = [table.headings[at] for at in (0, self.column, *timed[-1:])]
        if len(self._needed) < 3:
            raise CourseError("it lacks the time of the last grade, which Moodle needs")

    def _headings(self) -> list[str]:
        return [self._needed[0], "Full name", *self._needed[1:]]

    def _cells(self, row: Student, mark: str) -> list[str]:
        # Moodle skips a row if anything, even feedback, was saved after the row's time.
        soon = date.today() + timedelta(days=7)
        identifier = self.table.cell(int(row.key), self._needed[0])
        return [
            identifier,
            row.name,
            mark,
            f"{soon:%A}, {soon.day} {soon:%B %Y}, 12:00 PM",
        ]


def _canvas_column(headings: list[str], homework: str, wanted: str | None) -> int:
    """Canvas takes a heading that it does not know for a new assignment."""
    titles = {
        i: m[1] for i, h in enumerate(headings) if (m := _ASSIGNMENT.fullmatch(h))
    }
    if not titles:
        raise CourseError("it has no column for an assignment, headed like hw05 (1234)")
    name = (wanted or homework).casefold().split()
    found = [
        i
        for i in titles
        if name in (x.casefold().split() for x in (titles[i], headings[i]))
    ]
    if not found and not wanted:
        found = [i for i in titles if _abridged(homework) in _abridged(titles[i])]
    if len(found) != 1:
        choices = "; ".join(headings[i] for i in found or titles)
        raise CourseError(
            f"no one column is plainly for {wanted or homework}. Give --column with one "
            f"of: {choices}"
        )
    return found[0]


def _abridged(title: str) -> str:
    """Homework 5 and hw05 come out the same, and neither is a part of Homework 51."""
    words = re.findall(
        r"[^\W\d_]+|[1-9]\d*", title.casefold().replace("homework", "hw")
    )
    return f" {' '.join(words)} "


def _moodle_column(
    headings: list[str], columns: list[tuple[str, ...]], named: int | None
) -> int:
    """In any language, the marks come just before their maximum, which all rows share."""
    found = [
        at
        for at in range(1, len(columns) - 1)
        if len(set(columns[at + 1])) == 1 and number(columns[at + 1][0])
        if all(not mark or number(mark) is not None for mark in columns[at])
    ]
    if named is None and len(found) != 1:
        raise CourseError(
            "it has no column 'Grade'. Give --column with the heading for the marks, one "
            f"of: {'; '.join(headings)}"
        )
    return found[0] if named is None else named
