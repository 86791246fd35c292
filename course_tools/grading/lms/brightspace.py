"""Brightspace. A file is named like 101-77 - Ann Lee- Oct 1, 2026 926 PM - hw05.ipynb.

A student's folder may have that name instead. This follows public grading scripts.
"""

import re
from collections.abc import Sequence
from datetime import datetime

from ..roster.students import Student
from ..submissions.claims import Claim, Claims, Member, matching
from .base import Lms

_FILE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- "
    r"(?P<time>(?:\d{4}-\d\d-\d\d|[^-]*\b\d{4}\b)[^-]*?)(?: ?- ?(?P<file>.+))?"
)


class Brightspace(Lms):
    name = "brightspace"
    has_permanent_ids = True

    def claims(self, members: list[Member], known: Sequence[Student]) -> Claims:
        claims = {}
        for member, (match, below) in matching(members, _FILE).items():
            student = Student("", match["name"], match["user"], self.name)
            upload = member.renamed(match["file"], below)
            claims[member] = Claim(student, upload, _time(match["time"]))
        return claims

    def is_folder_name(self, name: str) -> bool:
        return bool(_FILE.fullmatch(name))


def _time(text: str) -> float:
    """Read Sep 24, 2026 926 PM. In another language, the files' own times decide."""
    spaced = re.sub(r"\W?(\d\d)\s*([AP]M)$", r" \1 \2", text)
    try:
        return datetime.strptime(spaced, "%b %d, %Y %I %M %p").timestamp()
    except ValueError:
        return 0
