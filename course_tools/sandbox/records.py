"""What the grader asks of a notebook, and what it learns by running it."""

from dataclasses import dataclass, field

from course_lib.homework.answers import Attempt, Calls

from ..notebooks.outputs import Output


class RunAborted(Exception):
    """The machine failed, not the student's code. There is no result to store."""


class Cancelled(Exception):
    """The instructor interrupted grading."""


@dataclass(frozen=True)
class Job:
    """A notebook to run. It holds nothing of the right answers.

    code    each code cell, by its position in the notebook
    calls   for each automatic question, the arguments if its answer is a function
    files   what to lay out, by relative POSIX path
    folder  the notebook's own folder among those files
    """

    code: dict[int, str]
    calls: dict[str, Calls]
    files: dict[str, bytes] = field(default_factory=dict)
    folder: str = ""


@dataclass(frozen=True)
class Run:
    """`outputs` and `errors` are by position in the notebook.

    A question's attempts are its answer as last checked, and as it stood at the end.
    """

    attempts: dict[str, list[Attempt]] = field(default_factory=dict)
    outputs: dict[int, list[Output]] = field(default_factory=dict)
    errors: dict[int, list[str]] = field(default_factory=dict)
