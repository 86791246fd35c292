"""Merge the markers' workbooks into the gradebook, and bring the main one up to date.

A row's key says whose answer it is, which version of the answer, and which marks the row
showed when it was written. So what a marker changed can be told from what they left.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ... import files
from ...errors import CourseError
from ..gradebook.marks import Mark, Seen, agreed, comments, in_force
from ..gradebook.record import StudentRecord
from ..gradebook.store import Gradebook
from ..roster.students import name_key
from . import sheet
from .sheet import NAME, MarkSheet, Row

_KEY = re.compile(r"v2/(.+)/([^/]+)/(\w+)/(\w*)\.(\w*)\.(\w*)")
_OTHER_TABLES = (".csv", ".tsv", ".ods", ".xls", ".xlsm", ".xlsb", ".numbers")


class _BadRow(Exception):
    """Why a row cannot be merged."""


class _Target(NamedTuple):
    """What a key stands for. `version` is of the last mark that its row showed."""

    record: StudentRecord
    question: str
    seen: Seen
    version: str


def row_key(book_id: str, student: str, question: str, seen: Seen, version: str) -> str:
    return f"v2/{book_id}/{student}/{question}/{seen.files}.{seen.answer}.{version}"


def merge(book: Gradebook, *, quiet: bool = False) -> tuple[MarkSheet, list[str]]:
    """Take in every new mark, or if any row is in doubt, none.

    Return the main workbook, and what to say. If `quiet`, that is only the changes.
    """
    main, unread, problems = MarkSheet(book.folder / NAME), list[str](), []
    with book.transaction():
        merger = _Merger(book)
        ours = {v.digest for v in book.manifest("workbook").versions.get(NAME, [])}
        for table in [main, *_copies(book, unread)]:
            name, content = table.path.name, files.digest(table.content)
            # A file that was only renamed, or put back over the main one, is no news.
            merged_as = book.get(f"merged {content}")
            if content in ours or (merged_as and (name == NAME or merged_as != name)):
                continue
            book.set(f"merged {content}", name)
            count, first_rows = 0, dict[str, Row]()
            for row in table.rows():
                try:
                    _refuse_a_repeat(row, first_rows)
                    count += merger.merge(row, table)
                except _BadRow as problem:
                    problems.append((row, problem))
            if count:
                merger.told.append(f"Took {count} mark(s) from {name}.")
        if problems:
            row, why = problems[0]
            rows = [f"{r.path.name}, row {r.number}" for r, _ in problems[1:]]
            others = f" See also {'; '.join(rows[:20])}." if rows else ""
            raise CourseError(f"{row.where}: {why}{others} No mark was merged.")
    return main, merger.told + ([] if quiet else unread)


def write(book: Gradebook, main: MarkSheet) -> list[str]:
    """Write the gradebook's marks into the main workbook, which has just been merged."""
    merger = _Merger(book)
    wanted = {
        (record.student.key, task.name): _cells(merger.id, record, task.name)
        for task in book.assignment.written
        for record in merger.records.values()
    }
    targets = {row.number: merger.target(row) for row in main.rows()}
    present = {n: (t.record.student.key, t.question) for n, t in targets.items() if t}
    changes = {number: wanted.get(answer, {}) for number, answer in present.items()}
    missing = wanted.keys() - set(present.values())
    additions = [
        cells
        for answer, cells in wanted.items()
        if answer in missing and not merger.records[answer[0]].withdrawn
    ]
    if (content := main.updated(changes, additions)) is None:
        return []
    manifest = book.manifest("workbook")
    if main.content and main.path.read_bytes() != main.content:
        return []  # it was saved just now, and the next run will merge it
    if manifest.is_edited(NAME):
        backup = f"{files.digest(main.content)}-{NAME}"
        files.write(book.folder / "backups" / backup, main.content)
    manifest.expect(NAME, content)
    manifest.save()
    try:
        files.write(main.path, content)
    except PermissionError:
        return [f"{NAME} is open or read-only, so it was not brought up to date."]
    return []


def _copies(book: Gradebook, unread: list[str]) -> Iterator[MarkSheet]:
    """Each marker's workbook, whatever they have called it. Other tables are named."""
    for path in sorted(book.folder.iterdir()):
        if re.match(rf"\.|~\$|{NAME}$|(grades|.*roster).*\.csv$", path.name, re.I):
            continue
        try:
            if path.suffix.lower() in _OTHER_TABLES:
                raise sheet.NoTable(f"{path} is not an .xlsx file. Save it as one.")
            if path.suffix.lower() == ".xlsx":
                yield MarkSheet(path)
        except sheet.NoTable as reason:
            if re.search(r"written.marks", path.name, re.I):
                raise
            unread.append(f"No marks were read from {path.name}: {reason}")


def _cells(book_id: str, record: StudentRecord, question: str) -> sheet.Cells:
    standing, student = record.standings[question], record.student
    note = standing.doubt + (
        f": {standing.who_gave_what}" if standing.is_disputed else ""
    )
    version = record.version(question)
    return {
        "question": question,
        "student": student.name,
        "lms_id": student.lms_id,
        "out_of": standing.task.out_of,
        "mark": agreed(standing.marks),
        "comment": standing.comment,
        "key": row_key(book_id, student.key, question, standing.seen, version),
        "course_note": "withdrawn" if record.withdrawn else note,
    }


def _refuse_a_repeat(row: Row, first_rows: dict[str, Row]) -> None:
    if row.key and row.mark:
        first = first_rows.setdefault(row.key, row)
        if sheet.number(first.mark) != sheet.number(row.mark):
            raise _BadRow(f"it has the key of row {first.number}, but another mark.")


class _Merger:
    def __init__(self, book: Gradebook) -> None:
        self.book, self.id, self.told = book, book.get("id"), list[str]()
        self.records = {r.student.key: r for r in book.records(withdrawn=True)}

    def target(self, row: Row) -> _Target | None:
        if found := _KEY.fullmatch(self.book.get(f"key {row.key}", row.key)):
            book_id, key, question, files_seen, answer, version = found.groups()
            if book_id == self.id and key in self.records:
                seen = Seen(files_seen, answer)
                return _Target(self.records[key], question, seen, version)
        return None

    def merge(self, row: Row, table: MarkSheet) -> bool:
        """True if the row says something that this workbook has not said before."""
        memory = f"row {table.path.name} {row.key}"
        last, is_main = self.book.get(memory), table.path.name == NAME
        is_blank = not row.mark and not (row.comment and (row.key or row.student))
        # Anyone's copy may be saved over the main workbook, and must erase nothing.
        if is_blank and (is_main or not self.target(row)):
            return False
        target, points = self._checked(row), sheet.number(row.mark)
        key, question = target.record.student.key, target.question
        history = self.book.marks(key, question)
        ends = [
            n for n, mark in enumerate(history, 1) if mark.version == target.version
        ]
        shown = in_force(reversed(history[: max(ends, default=0)]))
        typed = [points, sheet.clean(row.comment)]
        untouched = [agreed(shown), sheet.clean(comments(shown))]
        if typed == (last or untouched) or (is_main and typed == untouched):
            return False
        self.book.set(memory, typed)

        now = in_force(reversed(history))
        marker = table.marker
        if marker == NAME and shown != now:  # an old copy, and nothing says whose
            marker = f"copy {files.digest(table.content)[:4]} of {NAME}"
        mark = _new_mark(row, target, marker, shown, now, is_main)
        self.book.add_mark(key, question, mark)
        after = in_force([mark, *reversed(now)])
        if agreed(now) is not None and agreed(after) != agreed(now):
            new = "the queue" if agreed(after) is None else f"{agreed(after):g}"
            label = target.record.student.label
            self.told.append(
                f"{label}: {question} {agreed(now):g} -> {new}, by {row.where}"
            )
        return True

    def _checked(self, row: Row) -> _Target:
        if not (target := self.target(row)):
            what = f"{row.key!r} is not the key of an answer in this gradebook"
            raise _BadRow(
                f"{what if row.key else 'it has no key'}. Put back the row's key, or "
                "clear its mark and comment."
            )
        student = target.record.student
        ids = {_bare_id(known) for known in ("", student.lms_id, *student.aliases)}
        is_theirs = student.is_called(row.student) or _bare_id(row.student) in ids - {
            ""
        }
        same_question = name_key(row.question) == name_key(target.question)
        if not (is_theirs and same_question and _bare_id(row.lms_id) in ids):
            says = f"{row.student} {row.lms_id}".strip()
            owner = f"{student.name} {student.lms_id}".strip()
            raise _BadRow(
                f"it names {says!r} and {row.question!r}, but its key is for {owner!r} "
                f"and {target.question!r}. If it was sorted without its key, undo that."
            )
        if row.mark and sheet.number(row.mark) is None:
            raise _BadRow(f"the mark {row.mark!r} is not a number.")
        return target


def _new_mark(
    row: Row,
    target: _Target,
    marker: str,
    shown: list[Mark],
    now: list[Mark],
    main: bool,
) -> Mark:
    """`shown` are the marks that the row was written with, and `now` those in force."""
    if not (standing := target.record.standings.get(target.question)):
        raise _BadRow(f"the set has no question {target.question!r}. Clear the row.")
    task, points, comment = (
        standing.task,
        sheet.number(row.mark),
        sheet.clean(row.comment),
    )
    seen, out_of = target.seen, sheet.number(row.out_of) or task.out_of
    if not task.written:  # its key was copied from another row
        seen, out_of = standing.seen, task.out_of
        if points not in (None, standing.earned) and not comment:
            raise _BadRow(f"{task.name} is marked automatically, so give your reason.")
    if points is not None and not 0 <= points <= out_of:
        raise _BadRow(f"the mark {row.mark} is not between 0 and {out_of:g}.")
    if main and points is None:
        points = agreed(
            shown if shown == now else [m for m in now if m.marker == marker]
        )
    ticks = next((mark.ticks for mark in shown if mark.points == points), ())
    mark = Mark(points, comment, out_of, seen, marker, ticks, standing.earned)
    if shown == now and points is not None and (main or standing.doubt):
        return mark
    # The marker speaks only for themselves, and what they left alone may be another's.
    own = [earlier for earlier in shown if earlier.marker == marker]
    if points == agreed(shown):
        mark = replace(mark, points=agreed(own))
    if comment == sheet.clean(comments(shown)):
        mark = replace(mark, comment=comments(own))
    return replace(mark, settles=False)


def _bare_id(text: str) -> str:
    """Less what a spreadsheet may do to a number."""
    return re.sub(r"^0+|\.0$", "", text.casefold())
