"""A table of marks that a platform imports, made from the platform's own roster."""

import csv
import io
import re
from abc import ABC, abstractmethod

from ..roster.students import Student
from ..roster.table import Table


def number(text: str) -> float | None:
    """A mark as a roster writes it, or None if the text is not one."""
    if not re.fullmatch(r"\d+([.,]\d+)?(E[-+]\d+)?", text):
        return None
    return float(text.replace(",", "."))


class MarksFile(ABC):
    """Marks go in the roster's `column`, which is `out_of` so many points, if it says."""

    table: Table
    column: int
    out_of: float | None

    def present_mark(self, row: Student) -> str:
        """The mark that the platform has now."""
        return self.table.rows[int(row.key)][self.column]

    def filled_in(self, totals: dict[Student, float]) -> str:
        """A CSV file of only these rows, because a blank mark can erase an earlier one."""
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(self.headings())
        for row in sorted(totals, key=lambda row: int(row.key)):
            cells = self.cells(row, f"{round(totals[row], 4):.10g}")
            # An apostrophe stops a spreadsheet running a name as a formula.
            writer.writerow(f"'{x}" if re.match(r"[=+@-]", x) else x for x in cells)
        return text.getvalue()

    def warning(self, total: float) -> str:
        """What the instructor should check after uploading this total."""
        return ""

    @abstractmethod
    def refusal(self, row: Student, total: float) -> str:
        """Why this total must not be uploaded for this row. Empty if it may be."""

    @abstractmethod
    def headings(self) -> list[str]: ...

    @abstractmethod
    def cells(self, row: Student, mark: str) -> list[str]: ...

    @abstractmethod
    def feedback_name(
        self, student: Student, rows: list[Student], any_groups: bool
    ) -> str:
        """The page's name in feedback.zip. Empty if it might not reach just these rows.

        `any_groups` is whether any work in the class was handed in by a group.
        """
