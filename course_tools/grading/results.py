"""What was found in a student's notebooks."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from pydantic import ConfigDict, TypeAdapter, with_config

from course_lib.homework.answers import Answer, Attempt
from course_lib.homework.judge import Verdict

from ..notebooks.outputs import Output


@dataclass(frozen=True)
class Automatic:
    """An answer to an automatic question: the attempt that counts, and its code."""

    verdict: Verdict
    attempt: Attempt
    code: str


@dataclass(frozen=True)
class CellError:
    """`cell` counts from 1. `question` is the one that it stands under, if any."""

    cell: int
    first_line: str
    message: str
    question: str = ""


@dataclass(frozen=True)
class Result:
    """One notebook. `file` is its path in the download.

    score        the points of the automatic answers that are correct
    written      for each written question, the work under it. Empty if there is none.
    unplaced     the student's own writing and pictures under no written question
    code         every code cell, in order
    edition      the stamp that the notebook bears, if any
    key_edition  the edition whose key marked it, if that is one of the course's own
    documents    the digests of the files beside it that a marker must open, such as PDFs
    """

    file: str
    late: bool = False
    score: float = 0
    automatic: dict[str, Automatic] = field(default_factory=dict)
    written: dict[str, list[Output]] = field(default_factory=dict)
    unplaced: list[Output] = field(default_factory=list)
    errors: list[CellError] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    edition: str = ""
    key_edition: str = ""
    documents: str = ""


@with_config(ConfigDict(ser_json_inf_nan="constants"))  # an answer may be NaN
@dataclass(frozen=True)
class Assessment:
    """All of one student's files.

    results   one for each notebook, with the one that can earn most first
    problems  why each other file was not used
    late      whether any file was late
    held      the other editions among them, which this key must not mark
    """

    results: list[Result] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    late: bool = False
    held: list[str] = field(default_factory=list)

    def to_json(self) -> bytes:
        return _ASSESSMENT.dump_json(self)

    @staticmethod
    def from_json(stored: str | bytes) -> "Assessment":
        return _ASSESSMENT.validate_json(stored)


_ASSESSMENT = TypeAdapter(Assessment)


def value_text(attempt: Attempt) -> str:
    """An answer's value. A function has one for each call."""
    return "\n".join(map(_answer_text, attempt))


@lru_cache(maxsize=1024)  # most of a class has the same answers
def _answer_text(answer: Answer) -> str:
    if answer.kind == "blank":
        return "no answer"
    if answer.kind in ("text", "error"):
        return answer.text
    if not answer.values:
        return answer.describe()
    values = np.reshape(answer.values, answer.shape) + 0.0  # turns -0.0 into 0.0
    return np.array2string(
        values, max_line_width=1000, separator=", ", formatter={"all": "{:.6g}".format}
    )
