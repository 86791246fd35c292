"""Match a returned workbook's rows with its sheet, and name each row that is bad."""

from collections import Counter
from pathlib import Path

from ...errors import CourseError
from .. import migrations
from ..gradebook import sheets, typed
from ..gradebook.marks import Entry
from ..gradebook.record import StudentRecord
from ..gradebook.sheets import Sheet, SheetRow
from ..gradebook.store import Gradebook
from .workbook import Row, is_same_label

_MOST_ROWS_NAMED = 20


class BadRows(CourseError):
    """`lines` has a line for each row."""

    def __init__(self, path: Path, problems: dict[int, str]) -> None:
        self.lines = [
            f"{path}, row {number}: {why}" for number, why in problems.items()
        ]
        if len(self.lines) > _MOST_ROWS_NAMED:
            more = len(self.lines) - _MOST_ROWS_NAMED
            self.lines[_MOST_ROWS_NAMED:] = [f"{path} has {more} more bad row(s)."]
        super().__init__(" ".join(self.lines))


def sheet_id_of(book: Gradebook, path: Path, rows: list[Row]) -> str:
    """The sheet that most of the rows' keys belong to."""
    ids = Counter(sheets.sheet_id_in(row.key) for row in rows)
    del ids[""]
    if not ids:
        migrations.refuse_old_workbook(path, rows)
        raise CourseError(f"{path} has no row with a key, as course sheet writes them.")
    sheet_id = ids.most_common(1)[0][0]
    if not sheets.exists(book, sheet_id):
        raise CourseError(
            f"{path} was handed out from another folder, and not from {book.folder}. "
            "Collect it into that one."
        )
    return sheet_id


def entries_in(
    path: Path, rows: list[Row], sheet: Sheet, records: dict[str, StudentRecord]
) -> dict[str, Entry]:
    """What the marker typed, by each row's key. `records` are by students' keys."""
    entries: dict[str, Entry] = {}
    first_rows: dict[str, int] = {}
    problems = {}
    for row in rows:
        if not row.key and row.is_blank:
            continue  # the marker's own note or heading
        try:
            entry = _entry(row, sheet, records)
            if entries.setdefault(row.key, entry) != entry:
                raise CourseError(
                    f"it is the same answer as row {first_rows[row.key]}, with another "
                    "mark or comment. Delete one of them."
                )
            first_rows.setdefault(row.key, row.number)
        except CourseError as problem:
            problems[row.number] = str(problem)
    if problems:
        raise BadRows(path, problems)
    return entries


def _entry(row: Row, sheet: Sheet, records: dict[str, StudentRecord]) -> Entry:
    if not row.key:
        raise CourseError("it has no key. Put the key back, or delete the row.")
    handed_out = sheet.rows.get(row.key)
    if handed_out is None:
        raise CourseError(
            f"its key {row.key[:40]!r} is not one of this sheet's. Collect each marker's "
            "sheet as a file of its own."
        )
    _check_labels(row, handed_out)
    if row.problem:
        raise CourseError(row.problem)
    entry = typed.entry(row.mark, row.comment, handed_out.out_of)
    if entry != handed_out.sent:
        record = records[handed_out.student]
        if handed_out.question not in record.assignment.tasks:
            raise CourseError(f"the set no longer has {row.question}. Delete the row.")
        standing = record.standing(handed_out.question)
        if standing.is_as_shown(handed_out.seen, handed_out.out_of):
            typed.require_reason(entry, standing.task, standing.earned)
    return entry


def _check_labels(row: Row, handed_out: SheetRow) -> None:
    """Sorting only some of the columns would give one student's mark to another."""
    if (
        is_same_label(row.student, handed_out.name)
        and is_same_label(row.question, handed_out.question)
        and (not row.lms_id or is_same_label(row.lms_id, handed_out.lms_id))
    ):
        return
    shown = f"{row.student} {row.lms_id}".strip()
    owner = f"{handed_out.name} {handed_out.lms_id}".strip()
    raise CourseError(
        f"it names {shown!r} and {row.question!r}, but its key is for {owner!r} and "
        f"{handed_out.question!r}. If it was sorted without its key, undo that."
    )
