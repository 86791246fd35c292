"""As much of an assessment as totals and queues need, with none of its bulk."""

import json
import re
from dataclasses import dataclass, field

from course_lib.homework.judge import Verdict

from ...files import digest
from ...notebooks.outputs import Output
from ..results import Assessment, Automatic, Result

_OUTPUTS = ("text", "html", "latex", "svg", "error")
_VOLATILE = re.compile(
    r"\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d"  # a statsmodels summary's date and time
    r"|\b0x[0-9a-f]+|\bT_[0-9a-f]{5}"  # an object's address, a styled table's id
    r"|<dc:date>[^<]*|[\"#][a-zA-Z]\w*[0-9a-f]{10}\b"  # Matplotlib's date and ids in SVG
)


@dataclass(frozen=True)
class NotebookSummary:
    """For each question, `answers` has a digest of the answer.

    Students are marked as one where they have the same entry in `groups`.
    """

    file: str
    digest: str
    late: bool
    score: float
    verdicts: dict[str, Verdict]
    answers: dict[str, str]
    groups: dict[str, str]
    failed_cells: int
    edition: str


@dataclass(frozen=True)
class Summary:
    """`key` is the digest of the set that graded it, and `size` is its bytes in full."""

    notebooks: list[NotebookSummary] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    late: bool = False
    key: str = ""
    digest: str = ""
    size: int = 0


def summarise(assessment: Assessment, files: str, key: str) -> Summary:
    """`files` is the digest of the student's files."""
    notebooks = [
        NotebookSummary(
            result.file,
            digest(f"{files} {result.file}")[:8],
            result.late,
            result.score,
            verdicts={name: a.verdict for name, a in result.automatic.items()},
            answers=_answers(result),
            groups=_groups(result),
            failed_cells=len({error.cell for error in result.errors}),
            edition=result.edition,
        )
        for result in assessment.results
    ]
    about = assessment.problems, assessment.held, assessment.late
    whole = assessment.to_json()
    return Summary(notebooks, *about, key, digest(whole), len(whole))


def fingerprint(pieces: list[Output]) -> str:
    """Changes with an answer, but not with the time at which its notebook was run."""
    stable = [
        [p.kind, _VOLATILE.sub("", p.content) if p.kind in _OUTPUTS else p.content]
        for p in pieces
    ]
    return digest(json.dumps(stable))


def _answers(result: Result) -> dict[str, str]:
    answers = {name: _value(answer) for name, answer in result.automatic.items()}
    for name, work in result.written.items():
        if not any(piece.kind == "markdown" for piece in work):
            work = work + result.unplaced  # where the marker will have looked
        answers[name] = fingerprint(work)
    return {name: digest(answer)[:8] for name, answer in answers.items()}


def _groups(result: Result) -> dict[str, str]:
    """Equal values go together, and so do written answers that nobody has touched."""
    groups = {n: "" for n, w in result.written.items() if not w and not result.unplaced}
    for name, answer in result.automatic.items():
        if answer.verdict.status == "correct":
            groups[name] = ""
        elif answer.verdict.status == "blank":  # or its code failed
            errors = [
                error.message for error in result.errors if error.question == name
            ]
            groups[name] = digest(repr([answer.code, errors]))[:8]
        elif answer.attempt:
            groups[name] = digest(_value(answer))[:8]
    return groups


def _value(answer: Automatic) -> str:
    """The same for answers that agree to six figures."""
    return repr(
        [
            (a.kind, a.text, a.shape, [f"{x + 0.0:.6g}" for x in a.values])
            for a in answer.attempt
        ]
    )
