"""What passes between the grader and a worker.

The grader sends one pickled `Order`. The worker answers with a line of JSON for each
event. A student's code can write such lines too, so the grader validates each one, and
none can earn more than an answer would.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from course_lib.homework.answers import Attempt

from ..notebooks.outputs import Output
from .limits import Limits
from .records import Job


class Step(NamedTuple):
    """A cell's position and a statement in it, or a marked function and its nth trial."""

    owner: int | str
    number: int


@dataclass(frozen=True)
class Order:
    """`left_out` says why each step was stopped before. No statement from `end` runs."""

    job: Job
    limits: Limits
    confined: bool
    left_out: dict[Step, str]
    end: Step | None


@dataclass(frozen=True)
class Began:
    step: Step
    event: Literal["began"] = "began"


@dataclass(frozen=True)
class Failed:
    step: Step
    message: str
    event: Literal["failed"] = "failed"


@dataclass(frozen=True)
class Showed:
    cell: int
    outputs: list[Output]
    event: Literal["showed"] = "showed"


@dataclass(frozen=True)
class Answered:
    name: str
    checked: bool
    attempt: Attempt
    event: Literal["answered"] = "answered"


@dataclass(frozen=True)
class Ended:
    """The worker has finished, or has passed the memory limit."""

    how: Literal["finished", "memory"]
    event: Literal["ended"] = "ended"


Event = Began | Failed | Showed | Answered | Ended
