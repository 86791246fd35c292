"""What people decide, and which of all the marks ever given to an answer are in force."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ...files import digest


@dataclass(frozen=True)
class Seen:
    """Which answer a marker saw, as digests of the student's files and of the answer."""

    files: str
    answer: str

    def is_like(self, other: "Seen") -> bool:
        """The same files may draw a new random figure, and new files an old answer."""
        return self.files == other.files or self.answer == other.answer


@dataclass(frozen=True)
class Mark:
    """One marker's word on an answer: points, a comment, both or neither.

    ticks    the rubric items that were ticked
    earned   what the grader had given, for an automatic question
    settles  whether its author had every earlier mark before them, and replaces them
             all. If not, it replaces only that author's own.
    """

    points: float | None
    comment: str
    out_of: float
    seen: Seen
    marker: str
    ticks: tuple[str, ...] = ()
    earned: float = 0
    at: str = ""
    settles: bool = True

    @property
    def version(self) -> str:
        """Lets a page or a workbook say which mark it showed."""
        return digest(f"{self.at} {self.points} {self.comment}")[:8]


@dataclass(frozen=True)
class Decision:
    """What markers have settled about a student. A new one replaces the last.

    adjustment  points to add, or if `percent`, a share of the points that were earned
    choice      the submission and file that count in place of the grader's pick, with
                the submission that was the latest when they were chosen
    late        overrules what the download said
    """

    adjustment: float = 0
    percent: bool = False
    reason: str = ""
    withdrawn: bool = False
    choice: tuple[int, str, int] | None = None
    late: bool | None = None
    marker: str = ""
    at: str = ""

    @property
    def amount(self) -> str:
        return f"{self.adjustment:g}{'%' if self.percent else ''}"


def in_force(newest_first: Iterable[Mark]) -> list[Mark]:
    """Each marker's last word since the answer was last settled, oldest first."""
    last: dict[str, Mark] = {}
    for mark in newest_first:
        last.setdefault(mark.marker, mark)
        if mark.settles:
            break
    return list(reversed(last.values()))


def agreed(marks: Sequence[Mark]) -> float | None:
    """The points, unless there are none or the markers disagree."""
    points = {mark.points for mark in marks} - {None}
    return points.pop() if len(points) == 1 else None


def comments(marks: Sequence[Mark]) -> str:
    """A comment that another repeats, or adds to, is given once."""
    texts = list(dict.fromkeys(mark.comment for mark in marks if mark.comment))
    return "\n\n".join(x for x in texts if not any(x in y and x != y for y in texts))
