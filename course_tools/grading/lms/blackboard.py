"""Blackboard. A file is named like Title_user_attempt_2026-10-01-12-00-00_hw05.ipynb.

Each attempt also has a receipt, a .txt file with the student's name. This follows public
grading scripts.
"""

import os
import re
from collections.abc import Sequence

from ..roster.students import Student
from ..submissions.claims import Claim, Claims, Member, matching
from ..submissions.uploads import Unusable, Upload
from .base import Lms

_FILE = re.compile(
    r"(?P<start>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT = re.compile(r"\w+ ?: (?P<name>.+) \((?P<user>.+)\)\s*$", re.M)


class Blackboard(Lms):
    name = "blackboard"
    has_permanent_ids = True

    def claims(self, members: list[Member], known: Sequence[Student]) -> Claims:
        found = matching(members, _FILE)
        names = {s.lms_id: s.name for s in known if s.platform == self.name}
        for member, (match, _) in found.items():
            if not match["file"]:
                names |= _name_in_receipt(member.upload)
        users = _users({match["start"] for match, _ in found.values()}, set(names))
        claims = {}
        for member, (match, below) in found.items():
            user = users[match["start"]]
            student = Student("", names.get(user, user), user, self.name)
            upload = member.renamed(match["file"], below) if match["file"] else None
            claims[member] = Claim(student, upload, int(match["time"].replace("-", "")))
        return claims


def _name_in_receipt(receipt: Upload) -> dict[str, str]:
    """The student's name, under their user name. Empty if it cannot be read."""
    try:
        found = _RECEIPT.search(receipt.content().decode(errors="replace"))
    except Unusable:
        return {}
    return {found["user"]: found["name"]} if found else {}


def _users(starts: set[str], known_users: set[str]) -> dict[str, str]:
    """The user in each Title_user, although either part may hold an underscore.

    A known user shows where a title ends. Failing that, it is what all the starts share.
    """
    titles = set()
    for start in starts:
        for underscore in re.finditer("_", start):
            if start[underscore.end() :] in known_users:
                titles.add(start[: underscore.end()])
    shared = os.path.commonprefix(list(starts))
    users = {}
    for start in starts:
        guess = (shared if "_" in shared else start).rpartition("_")[0] + "_"
        title = min(filter(start.startswith, titles), key=len, default=guess)
        users[start] = start.removeprefix(title)
    return users
