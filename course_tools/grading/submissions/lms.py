"""Read whose file is whose from the names that each learning platform gives them."""

import contextlib
import math
import os
import re
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from ..roster.students import Student
from .uploads import Unusable, Upload

# The groups of each are the name, the late flag, the user, and those of the file.
_CANVAS_FILE = r"_(?:(\d+)_(.+)|((?:text|link)\.html))"
_CANVAS = re.compile(r"(.+?)(_LATE|_late)?_(\d+)" + _CANVAS_FILE)
_CANVAS_GROUP = re.compile(r"(.+?_\d{1,3})(_LATE|_late)?_(\d+)" + _CANVAS_FILE)
_CANVAS_ANONYMOUS = re.compile(r"()(LATE_)?(anon_[A-Za-z0-9]{5})" + _CANVAS_FILE)
_MOODLE = re.compile(r"((.+?)(?:_(\d+))?_assignsubmission_[a-z]+_?)(.*)")
_BLACKBOARD = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)")
_RECEIPT = re.compile(r"\w+ ?: (.+) \((.+)\)\s*$", re.M)
_BRIGHTSPACE = re.compile(
    r"(\d+)-\d+ - (.+?) ?- ((?:\d{4}-\d\d-\d\d|[^-]*\b\d{4}\b)[^-]*?)(?: ?- ?(.+))?"
)


@dataclass(frozen=True)
class Claim:
    """Whose a file is. `upload` is None for a folder or a receipt.

    `attempt` is the platform's own number or time for the file, if it gives one.
    """

    student: Student
    upload: Upload | None
    attempt: float = 0


class Member(NamedTuple):
    """`parts` is an upload's path, led by the name of the folder or zip that was given."""

    parts: tuple[str, ...]
    upload: Upload

    def renamed(self, *names: str | None) -> Upload | None:
        """The upload, under the name that its student gave it."""
        if self.upload.is_folder:
            return None
        return replace(self.upload, name="/".join(name for name in names if name))


Claims = dict[Member, Claim]


def _find(member: Member, pattern: re.Pattern[str]) -> tuple[re.Match[str], str] | None:
    """The outermost part of the path that fits, and the path below it."""
    for depth, part in enumerate(member.parts):
        if match := pattern.fullmatch(part):
            return match, "/".join(member.parts[depth + 1 :])
    return None


def canvas(members: list[Member], known: Sequence[Student]) -> Claims:
    # The zip that was given is itself one student's only if nothing in it is.
    for top in (1, 0):
        readings = {
            e: found for e in members if (found := _canvas_readings(e.parts[top:]))
        }
        if readings:
            break
    sure = [found[0][0][4] for found in readings.values() if len(found) == 1]
    attachments = [int(number) for number in sure if number]
    typical = statistics.median(attachments) if attachments else None
    ids = {student.lms_id for student in known if student.platform == "canvas"}

    def doubt(reading: tuple[re.Match[str], str]) -> tuple[bool, float]:
        """In team_7_101_9001_a, is 7 a user? One class's attachments have close ids."""
        user, attachment = reading[0][3], int(reading[0][4] or 0)
        if typical is None or not attachment:
            return user not in ids, len(user) < 3 or 0 < attachment < int(user)
        return user not in ids, abs(math.log1p(attachment) - math.log1p(typical))

    claims = {}
    for member, found in readings.items():
        match, below = min(found, key=doubt)
        name, late, user, attachment, file, typed = match.groups()
        if (upload := member.renamed(file or typed, below)) and late:
            upload = replace(upload, late=True)
        student = Student("", name or user, user, "canvas", handed_in=(match[0],))
        claims[member] = Claim(student, upload, int(attachment or 0))
    return claims


def _canvas_readings(parts: tuple[str, ...]) -> list[tuple[re.Match[str], str]]:
    # Canvas makes no folders, so only a file's name or a zip's can be its work.
    for depth, part in enumerate(parts):
        if depth < len(parts) - 1 and not part.lower().endswith(".zip"):
            continue
        below = "/".join(parts[depth + 1 :])
        if anonymous := _CANVAS_ANONYMOUS.fullmatch(part):
            return [(anonymous, below)]
        if plain := _CANVAS.fullmatch(part):
            group = _CANVAS_GROUP.fullmatch(part)
            if group and group.start(3) == plain.start(4) and not plain[2]:
                return [(plain, below), (group, below)]
            return [(plain, below)]
    return []


def moodle(members: list[Member], known: Sequence[Student]) -> Claims:
    found = {member: f for member in members if (f := _find(member, _MOODLE))}
    names, ids = ({match[n] for match, _ in found.values()} for n in (2, 3))
    claims = {}
    for member, (match, below) in found.items():
        prefix, name, number, file = match.groups()
        # While marking is blind, all have one word for a name, in the site's language.
        if name == "Participant" or len(names) == 1 < len(ids) and " " not in name:
            name = f"{name} {number}"
        student = Student("", name, number or "", "moodle", handed_in=(prefix,))
        claims[member] = Claim(student, member.renamed(file, below))
    return claims


def blackboard(members: list[Member], known: Sequence[Student]) -> Claims:
    """In Title_user, either may hold an underscore, so the receipts say where to cut."""
    found = {member: f for member in members if (f := _find(member, _BLACKBOARD))}
    starts = {match[1] for match, _ in found.values()}
    names = {s.lms_id: s.name for s in known if s.platform == "blackboard"}
    for member, (match, _) in found.items():
        if not match[3]:
            with contextlib.suppress(Unusable):
                text = member.upload.content().decode(errors="replace")
                if receipt := _RECEIPT.search(text):
                    names[receipt[2]] = receipt[1]
    titles = {
        start[: cut + 1]
        for start in starts
        for cut, letter in enumerate(start)
        if letter == "_" and start[cut + 1 :] in names
    }
    shared = os.path.commonprefix(list(starts))
    claims = {}
    for member, (match, below) in found.items():
        guess = (shared if "_" in shared else match[1]).rpartition("_")[0] + "_"
        title = min(filter(match[1].startswith, titles), key=len, default=guess)
        user = match[1].removeprefix(title)
        upload = member.renamed(match[3], below) if match[3] else None
        student = Student("", names.get(user, user), user, "blackboard")
        claims[member] = Claim(student, upload, int(match[2].replace("-", "")))
    return claims


def brightspace(members: list[Member], known: Sequence[Student]) -> Claims:
    claims = {}
    for member in members:
        if found := _find(member, _BRIGHTSPACE):
            (user, name, when, file), below = found[0].groups(), found[1]
            student = Student("", name, user, "brightspace")
            upload = member.renamed(file, below)
            claims[member] = Claim(student, upload, _brightspace_time(when))
    return claims


def _brightspace_time(text: str) -> float:
    """Read Sep 24, 2026 926 PM. In another language, the files' own times decide."""
    spaced = re.sub(r"\W?(\d\d)\s*([AP]M)$", r" \1 \2", text)
    try:
        return datetime.strptime(spaced, "%b %d, %Y %I %M %p").timestamp()
    except ValueError:
        return 0


def is_folder_name(name: str) -> bool:
    """Whether a platform gave this name to a student's folder."""
    return bool(_MOODLE.fullmatch(name) or _BRIGHTSPACE.fullmatch(name))


#: Canvas comes last, because a student's own file name can look like one of its.
READERS: dict[str, Callable[[list[Member], Sequence[Student]], Claims]] = {
    "moodle": moodle,
    "blackboard": blackboard,
    "brightspace": brightspace,
    "canvas": canvas,
}
