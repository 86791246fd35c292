"""Read a mark or a comment as a marker typed it, on the page or in a sheet."""

import re
import unicodedata

from ...errors import CourseError
from .assignment import Task
from .marks import Entry

MAX_COMMENT = 20_000  # a spreadsheet's cell holds 32,767 characters

_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e-\d+)?")


def number(text: str) -> float | None:
    """A number with either decimal mark, or None if the text is not one."""
    plain = unicodedata.normalize("NFKC", text).strip()
    plain = plain.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    if not _NUMBER.fullmatch(plain):
        return None
    return round(float(plain), 6) + 0.0  # adding 0.0 turns -0.0 into 0.0


def clean(text: str) -> str:
    """The text in a form that a spreadsheet's cell gives back unchanged."""
    storable = text.encode(errors="replace").decode()
    return _CONTROL_CHARACTERS.sub(" ", storable).replace("\r", "").strip()


def comment(text: str) -> str:
    if len(text) > MAX_COMMENT:
        raise CourseError(f"a comment can have up to {MAX_COMMENT:,} characters.")
    return clean(text)


def entry(points: str, comment_text: str, out_of: float) -> Entry:
    """Empty `points` mean no mark."""
    value = number(points)
    if points.strip() and (value is None or not 0 <= value <= out_of):
        raise CourseError(
            f"the mark must be a number from 0 to {out_of:g}, and not {points[:40]!r}."
        )
    return Entry(value, comment(comment_text))


def require_reason(given: Entry, task: Task, earned: float) -> None:
    """A mark that overrides the grader, who gave `earned`, needs a comment."""
    overrides = not task.written and given.points not in (None, earned)
    if overrides and not given.comment:
        raise CourseError("give a reason for overriding the grader.")
