"""What people decide: a mark for an answer, and a decision about a student."""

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
class Entry:
    """What a marker types for an answer: points, a comment, both or neither."""

    points: float | None = None
    comment: str = ""

    def __str__(self) -> str:
        points = "no mark" if self.points is None else f"{self.points:g}"
        return f'{points}, "{self.comment}"' if self.comment else points


@dataclass(frozen=True)
class Mark:
    """An entry, with who gave it and for what. Each new mark replaces the last one whole.

    ticks   the rubric items that were ticked
    earned  what the grader had given, for an automatic question
    at      when it was stored
    """

    points: float | None
    comment: str
    out_of: float
    seen: Seen
    marker: str
    ticks: tuple[str, ...] = ()
    earned: float = 0
    at: str = ""

    @property
    def entry(self) -> Entry:
        return Entry(self.points, self.comment)

    @property
    def version(self) -> str:
        """Lets a page say which mark it showed."""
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
        """The adjustment as a marker would type it."""
        if not self.adjustment:
            return "0"
        return f"{self.adjustment:+g}{'%' if self.percent else ''}"

    def points_added_to(self, earned: float) -> float:
        if self.percent:
            return round(self.adjustment * earned / 100, 2)
        return self.adjustment


@dataclass(frozen=True)
class Lateness:
    """Whether an LMS last called a student's work late, and a sentence that says so.

    With no `words`, it said nothing that should raise a doubt.
    """

    late: bool
    words: str
