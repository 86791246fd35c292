"""Write a marker's workbook, and read the rows of one that has come back.

A workbook has no encoding, separator or decimal mark for a spreadsheet to change.
"""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.datavalidation import DataValidation

from ...errors import CourseError
from ...privacy.contents import SHEET_MARK
from ..gradebook import typed
from ..roster.students import name_key

MAX_MB = 20
MAX_UNPACKED_MB = 200
MAX_ROWS = 100_000
#: A marker may put a title above the headings, in up to this many rows.
_HEADING_ROWS = 20

#: Each column's heading, and its width in characters.
COLUMNS = {
    "question": 22,
    "student": 26,
    "lms_id": 11,
    "out_of": 9,
    "mark": 8,
    "comment": 60,
    "note": 40,
    "key": 24,
}
_NEEDED = ("question", "student", "mark", "comment", "key")

#: A row to write: a value under each heading.
Cells = dict[str, str | float | None]


@dataclass(frozen=True)
class Row:
    """A row as text. `problem` says why its mark or its comment cannot be read."""

    number: int
    question: str
    student: str
    lms_id: str
    out_of: str
    mark: str
    comment: str
    key: str
    problem: str

    @property
    def is_blank(self) -> bool:
        return not (self.mark or self.comment or self.problem)


class NotASheet(CourseError):
    """The file is not a workbook with a table of marks."""


def write(rows: list[Cells], instructions: list[str]) -> bytes:
    """The table of marks, with the instructions on a second tab."""
    book = openpyxl.Workbook()
    table = book.active
    table.title = "Marks"
    table.freeze_panes = "C2"
    for column, (heading, width) in enumerate(COLUMNS.items(), start=1):
        table.cell(1, column, heading).font = Font(bold=True)
        table.column_dimensions[get_column_letter(column)].width = width

    to_fill_in = PatternFill("solid", "FFF8DC")
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, cells in enumerate(rows, start=2):
        for column, heading in enumerate(COLUMNS, start=1):
            cell = table.cell(number, column)
            cell.alignment = wrapped
            if heading in ("mark", "out_of"):
                cell.value = cells[heading]
            else:
                _set_text(cell, str(cells[heading]))
            if heading in ("mark", "comment"):
                cell.fill = to_fill_in
    table.add_data_validation(_limits(table.max_row))
    # The filter's buttons sort whole rows, so each key stays with its mark.
    table.auto_filter.ref = table.dimensions

    about = book.create_sheet("How to mark")
    about.column_dimensions["A"].width = 110
    for number, line in enumerate([*instructions, SHEET_MARK], start=1):
        _set_text(about.cell(number, 1), line)
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def _set_text(cell: Any, text: str) -> None:
    """Text stays text, and so does whatever is typed over it: never a formula or a date."""
    cell.number_format = "@"
    if text:
        cell.value = typed.clean(text)
        cell.data_type = "s"


def _limits(last_row: int) -> DataValidation:
    """Makes a spreadsheet refuse a mark that is out of range, as it is typed."""
    mark = get_column_letter(list(COLUMNS).index("mark") + 1)
    out_of = get_column_letter(list(COLUMNS).index("out_of") + 1)
    return DataValidation(
        type="decimal",
        operator="between",
        formula1="0",
        formula2=f"{out_of}2",  # a relative reference, so each row has its own limit
        allow_blank=True,
        showErrorMessage=True,
        error="A mark is a number from 0 to the row's out_of.",
        sqref=f"{mark}2:{mark}{last_row}",
    )


def is_same_label(cell: str, written: str) -> bool:
    """Apart from case and spacing, and from what a spreadsheet may do to a number."""

    def bare(text: str) -> str:
        return name_key(re.sub(r"^0+|\.0$", "", typed.clean(text)))

    return bare(cell) == bare(written)


def content_of(path: Path) -> bytes:
    if path.is_dir():
        raise CourseError(f"{path} is a folder. Name the workbooks that are in it.")
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    if path.stat().st_size > MAX_MB * 1e6:
        raise NotASheet(f"{path} is over the limit of {MAX_MB} MB.")
    return path.read_bytes()


def read(path: Path, content: bytes) -> list[Row]:
    """The table's rows. They may have been sorted, and columns may have been added."""
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > MAX_UNPACKED_MB * 1e6:
            raise NotASheet(f"{path} unpacks to over {MAX_UNPACKED_MB} MB.")
        with warnings.catch_warnings(action="ignore"):  # of features that it leaves out
            return list(_rows(path, content))
    except CourseError:
        raise
    except Exception:  # the parsers raise many kinds
        raise NotASheet(
            f"{path} cannot be read as an Excel workbook. Open it, and save it as .xlsx."
        ) from None


def _rows(path: Path, content: bytes) -> Iterator[Row]:
    book = openpyxl.load_workbook(BytesIO(content), read_only=True)
    title, heading_row, columns = _find_table(path, book)
    as_typed = _cells(path, book[title], heading_row, columns)
    saved = as_typed
    if any(cell.data_type == "f" for row in as_typed.values() for cell in row.values()):
        # openpyxl gives either the formulas or their saved values, and not both at once.
        book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
        saved = _cells(path, book[title], heading_row, columns)

    for number, typed_cells in as_typed.items():
        cells = saved[number]
        text = {name: "" for name in COLUMNS if name != "note"}
        text |= {name: _text(cell.value) for name, cell in cells.items()}
        problems = [
            _problem(name, cells[name], typed_cells[name])
            for name in ("mark", "comment")
            if name in cells
        ]
        problem = next(filter(None, problems), "")
        repeats_the_headings = text["key"].lower() == "key"
        if (problem or any(text.values())) and not repeats_the_headings:
            yield Row(number, **text, problem=problem)


def _cells(
    path: Path, table: Any, heading_row: int, columns: dict[str, int]
) -> dict[int, dict[str, Any]]:
    """The cells under each heading, by the number of each row that has any."""
    table.reset_dimensions()
    rows = {}
    first = heading_row + 1
    for number, cells in enumerate(table.iter_rows(min_row=first), start=first):
        if cells:
            rows[number] = {
                x: cells[at] for x, at in columns.items() if at < len(cells)
            }
        if len(rows) > MAX_ROWS:
            raise CourseError(f"{path} has over {MAX_ROWS:,} rows.")
    return rows


def _find_table(path: Path, book: Any) -> tuple[str, int, dict[str, int]]:
    """The tab with the marks, its row of headings, and each heading's index in a row."""
    found = []
    for tab in book.worksheets:
        tab.reset_dimensions()  # some programs record the wrong ones
        rows = tab.iter_rows(max_row=_HEADING_ROWS, values_only=True)
        for number, values in enumerate(rows, start=1):
            headings = [_text(value).lower() for value in values]
            if all(heading in headings for heading in _NEEDED):
                found.append((tab.title, number, _columns(path, number, headings)))
                break
    if not found:
        raise NotASheet(
            f"{path} has no table with the headings {', '.join(_NEEDED)}. If one of them "
            "was changed or deleted, put it back."
        )
    if len(found) > 1:
        tabs = " and ".join(repr(title) for title, _, _ in found)
        raise CourseError(f"{path} has tables of marks on the tabs {tabs}. Keep one.")
    return found[0]


def _columns(path: Path, number: int, headings: Sequence[str]) -> dict[str, int]:
    wanted = [
        heading for heading in COLUMNS if heading in headings and heading != "note"
    ]
    for heading in wanted:
        if headings.count(heading) > 1:
            raise CourseError(
                f"{path}, row {number}: two columns are headed {heading}."
            )
    return {heading: headings.index(heading) for heading in wanted}


def _text(value: object) -> str:
    # Excel writes a control character, such as a carriage return, as _x000D_.
    return "" if value is None else typed.clean(unescape(str(value)))


def _problem(heading: str, cell: Any, as_typed: Any) -> str:
    """What a spreadsheet has done to a cell, if its text is not what the marker meant."""
    # A formula that gives "" has no value either, but it is saved as text.
    if as_typed.data_type == "f" and cell.value is None and cell.data_type != "str":
        return f"the {heading} is a formula with no saved value. Open it and save it."
    if cell.data_type == "e":
        return f"the {heading} is the spreadsheet's error {cell.value}. Type it again."
    if isinstance(cell.value, datetime.date | datetime.time | datetime.timedelta):
        return (
            f"the spreadsheet has made the {heading} a date or a time. Type it again."
        )
    if heading == "mark" and cell.value is not None and "%" in cell.number_format:
        return "the mark is a percentage. Give it in points."
    return ""
