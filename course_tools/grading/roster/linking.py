"""Give the rows of a plain roster the ids that an LMS gave the same students.

Such a roster may have no ids, or the university's own numbers. A row is linked only if it
fits one student and that student fits no other row. The instructor is asked about the rest.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial

from .directory import Directory, has_joined_name
from .lists import Roster
from .students import Student, name_key, words

#: Finds the rows that may be a student's, among those that have no id yet.
Matcher = Callable[[Student], list[Student]]


def with_lms_ids(
    roster: Roster,
    known: list[Student],
    arriving: list[Student],
    stated_ids: Mapping[str, str],
) -> Roster:
    """`known` are in the gradebook, and `arriving` in the download.

    `stated_ids` has the id that the instructor gave for a name.
    """
    known = _named_by_an_lms(known)
    arriving = _named_by_an_lms(arriving)
    if not roster.is_plain or not (known or arriving):
        return roster
    rows = Directory(roster.rows)
    if not any(rows.with_id(s) and rows.find(s) for s in known + arriving):
        rows = Directory(map(without_typed_id, roster.rows))  # they are other numbers

    everyone = list({s.lms_id: s for s in arriving + known}.values())
    _link(rows, everyone, partial(_stated_rows, rows, stated_ids))
    _link(rows, known, partial(_remembered_rows, rows))
    spellings = _joined_spellings(rows)
    _link(rows, everyone, partial(_rows_by_name, rows, spellings))
    return replace(roster, directory=rows)


def without_typed_id(student: Student) -> Student:
    """The id becomes an alias, so that the student can still be named by it."""
    aliases = {*student.aliases, student.lms_id} - {"", student.name}
    return replace(student, lms_id="", aliases=tuple(sorted(aliases)))


def _named_by_an_lms(students: Iterable[Student]) -> list[Student]:
    return [s for s in students if s.platform and s.lms_id and not s.is_anonymous]


def _link(rows: Directory, students: list[Student], matcher: Matcher) -> None:
    candidates = {
        student: [row for row in matcher(student) if not row.lms_id]
        for student in students
        if not rows.with_id(student)
    }
    claims = Counter(row for found in candidates.values() for row in found)
    for student, found in candidates.items():
        if len(found) == 1 and claims[found[0]] == 1:
            row = found[0]
            aliases = tuple(sorted({*row.aliases, student.name} - {row.name}))
            linked = replace(row, lms_id=student.lms_id, platform=student.platform)
            rows.add(replace(linked, aliases=aliases))


def _stated_rows(
    rows: Directory, stated_ids: Mapping[str, str], student: Student
) -> list[Student]:
    names = [name for name, lms_id in stated_ids.items() if lms_id == student.lms_id]
    return list({row for name in names for row in rows.called(name)})


def _remembered_rows(rows: Directory, student: Student) -> list[Student]:
    """A student who was linked before has kept every name and number of their row."""
    named = {row for name in student.names for row in rows.named(name)}
    return [row for row in named if all(map(student.is_called, row.names))]


def _rows_by_name(
    rows: Directory, spellings: dict[str, set[str]], student: Student
) -> list[Student]:
    keys = {row.key for name in student.names for row in rows.named(name)}
    if has_joined_name(student):
        keys |= spellings.get(name_key(student.name), set())
    return [rows.students[key] for key in keys]


def _joined_spellings(rows: Directory) -> dict[str, set[str]]:
    """The rows' keys, under each way to write their names with the surname first.

    A surname may have several words, so Ann van Dam is vandamann or damannvan.
    """
    spellings: dict[str, set[str]] = {}
    for row in rows.students.values():
        parts = words(row.name)
        for cut in range(1, len(parts)):
            joined = "".join(parts[cut:] + parts[:cut])
            spellings.setdefault(joined, set()).add(row.key)
    return spellings
