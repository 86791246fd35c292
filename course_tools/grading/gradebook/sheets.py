"""What the gradebook remembers of each sheet that it handed out."""

from dataclasses import dataclass

from pydantic import TypeAdapter

from .marks import Entry, Seen
from .store import Gradebook


@dataclass
class SheetRow:
    """One answer on a sheet.

    student       their key. `name` and `lms_id` are as the row shows them.
    seen, out_of  the answer that the marker was given to read, and its points
    known         the answer's entry, when the sheet and the gradebook last agreed
    sent          the row's cells, as they were handed out or last collected
    """

    student: str
    question: str
    name: str
    lms_id: str
    seen: Seen
    out_of: float
    known: Entry
    sent: Entry


@dataclass
class Sheet:
    """`rows` are by the text of their column `key`, which starts with the sheet's `id`."""

    id: str
    marker: str
    rows: dict[str, SheetRow]


_SHEET = TypeAdapter(Sheet)


def row_key(sheet_id: str, number: int) -> str:
    """No spreadsheet takes text of this form for a number or a date."""
    return f"sheet-{sheet_id}-{number}"


def sheet_id_in(key: str) -> str:
    """Empty unless this has the form of a row's key."""
    parts = key.split("-")
    return parts[1] if len(parts) == 3 and parts[0] == "sheet" else ""


def load(book: Gradebook, sheet_id: str) -> Sheet | None:
    row = book.db.execute(
        "SELECT sheet FROM sheets WHERE id = ?", [sheet_id]
    ).fetchone()
    return _SHEET.validate_json(row[0]) if row else None


def save(book: Gradebook, sheet: Sheet, file_digest: str) -> None:
    """Store the sheet as it stands in the file with this digest."""
    stored = _SHEET.dump_json(sheet).decode()
    with book.transaction():
        book.db.execute("REPLACE INTO sheets VALUES (?, ?)", [sheet.id, stored])
        book.db.execute(
            "REPLACE INTO sheet_files VALUES (?, ?)", [file_digest, sheet.id]
        )


def has_file(book: Gradebook, file_digest: str) -> bool:
    """Whether this very file was handed out, or has been collected."""
    query = "SELECT 1 FROM sheet_files WHERE digest = ?"
    return book.db.execute(query, [file_digest]).fetchone() is not None
