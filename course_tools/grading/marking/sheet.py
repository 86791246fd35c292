"""Read and write the workbook in which written answers can be marked.

A workbook has no encoding, separator or decimal mark for a spreadsheet to change.
"""

import math
import unicodedata
import warnings
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font, PatternFill

from ...errors import CourseError

NAME = "written_marks.xlsx"
MAX_MB, MAX_ROWS = 20, 100_000
WIDTHS = {"question": 24, "student": 28, "lms_id": 12, "out_of": 8}
WIDTHS |= {"mark": 8, "comment": 60, "key": 20, "course_note": 44}
_NEEDED = {"question", "student", "key", "mark", "comment"}

Cells = dict[str, str | float | None]


@dataclass(frozen=True)
class Row:
    """A row as text."""

    path: Path
    number: int
    key: str
    question: str
    student: str
    lms_id: str
    out_of: str
    mark: str
    comment: str

    @property
    def where(self) -> str:
        return f"{self.path}, row {self.number}"


class NoTable(CourseError):
    """The file is not a workbook of marks."""


class MarkSheet:
    """The table of marks. Its rows may have been sorted, and columns added."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.content = b""
        if path.exists():
            if path.stat().st_size > MAX_MB * 1e6:
                raise NoTable(f"{path} is over the limit of {MAX_MB} MB.")
            self.content = path.read_bytes()
        self._table, self._header, self._columns = self._open(values=False)
        self._values = self._table
        if any(cell.data_type == "f" for row in self._cells() for cell in row.values()):
            self._values = self._open(values=True)[0]

    @property
    def marker(self) -> str:
        """The file's name, with whoever saved it if their spreadsheet recorded that."""
        author = self._table.parent.properties.lastModifiedBy
        return f"{author} in {self.path.name}" if author else self.path.name

    def rows(self) -> list[Row]:
        rows = []
        for cells in self._cells():
            number = cells["key"].row
            where, text = f"{self.path}, row {number}", {}
            for name, cell in cells.items():
                value = self._values.cell(number, cell.column).value
                # A formula that gives "" has no value either, but is saved as text.
                as_text = self._values.cell(number, cell.column).data_type == "str"
                if name == "mark" and value is None and cell.value and not as_text:
                    raise CourseError(
                        f"{where}: the formula has no saved value. Open and save it."
                    )
                text[name] = "" if value is None else str(value).strip()
            if any(text.values()) and text["key"].lower() != "key":
                who = text["question"], text["student"], text.get("lms_id", "")
                given = text.get("out_of", ""), text["mark"], text["comment"]
                rows.append(Row(self.path, number, text["key"], *who, *given))
        return rows

    def updated(
        self, changes: dict[int, Cells], additions: list[Cells]
    ) -> bytes | None:
        """The workbook with these rows changed and added, or None if it has them."""
        table, changed = self._table, False
        first_free = max(table.max_row, self._header) + 1
        for number, cells in (changes | dict(enumerate(additions, first_free))).items():
            for name, value in cells.items():
                if isinstance(value, str):
                    value = clean(value) or None
                if value is None and name not in self._columns:
                    continue
                cell = table.cell(number, self._column(name))
                if name == "mark" and number >= first_free:
                    cell.fill = PatternFill("solid", "FFF8DC")
                if cell.value != value:
                    cell.value, changed = value, True
                    if isinstance(value, str):
                        cell.data_type, cell.number_format = "s", "@"  # never a formula
        if not changed:
            return None
        saved = BytesIO()
        table.parent.properties.lastModifiedBy = None
        table.parent.save(saved)
        return saved.getvalue()

    def _column(self, name: str) -> int:
        if name not in self._columns:
            self._columns[name] = self._table.max_column + 1
            _head(self._table.cell(self._header, self._columns[name]), name)
        return self._columns[name]

    def _cells(self) -> list[dict[str, Any]]:
        return [
            {name: self._table.cell(row, n) for name, n in self._columns.items()}
            for row in range(self._header + 1, self._table.max_row + 1)
        ]

    def _open(self, *, values: bool) -> tuple[Any, int, dict[str, int]]:
        """Return the sheet of marks, its header row, and the column of each heading."""
        try:
            with warnings.catch_warnings(action="ignore"):  # of features it cannot keep
                book = _new_book()
                if self.content:
                    book = openpyxl.load_workbook(
                        BytesIO(self.content), data_only=values
                    )
        except Exception as error:  # the parsers raise many kinds
            raise NoTable(
                f"{self.path} cannot be read as an Excel workbook: {error}"
            ) from None
        if not any(cell for sheet in book for row in sheet.values for cell in row):
            book = _new_book()
        found = []
        for sheet in book.worksheets:
            for row in sheet.iter_rows(max_row=min(sheet.max_row, 20)):
                headings = [(str(c.value).strip().lower(), c.column) for c in row]
                headings = [(name, n) for name, n in headings if name in WIDTHS]
                if dict(headings).keys() >= _NEEDED:
                    found.append((sheet, row[0].row, headings))
                    break
        if len(found) != 1:
            raise (CourseError if found else NoTable)(
                f"{self.path} must have one sheet with the headings question, student, "
                f"mark, comment and key, but it has {len(found)}."
            )
        sheet, header, headings = found[0]
        if len(dict(headings)) < len(headings):
            raise CourseError(f"{self.path}, row {header}: a heading is repeated.")
        if sheet.max_row > MAX_ROWS:
            raise CourseError(f"{self.path} has over {MAX_ROWS:,} rows.")
        return sheet, header, dict(headings)


def clean(text: str) -> str:
    """The text as a cell gives it back."""
    return str(ILLEGAL_CHARACTERS_RE.sub(" ", text)).replace("\r", "").strip()


def number(text: str) -> float | None:
    """A number with either decimal mark, or None if it is no such thing."""
    try:
        value = float(
            unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-")
        )
    except ValueError:
        return None
    return round(value, 6) + 0.0 if math.isfinite(value) else None


def _new_book() -> Any:
    book = openpyxl.Workbook()
    book.active.title, book.active.freeze_panes = "Written marks", "C2"
    for column, name in enumerate(WIDTHS, start=1):
        _head(book.active.cell(1, column), name)
    return book


def _head(cell: Any, name: str) -> None:
    cell.value, cell.font = name, Font(bold=True)
    cell.parent.column_dimensions[cell.column_letter].width = WIDTHS[name]
