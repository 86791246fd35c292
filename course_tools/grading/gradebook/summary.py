"""As much of an assessment as totals and queues need, with none of its bulk."""

import json
import re
from dataclasses import dataclass, field

from course_lib.homework.judge import Verdict

from ...files import digest
from ...notebooks.outputs import Output
from ..results import Assessment, Automatic, Result

#: The group of a written answer that nobody has touched, or of a right automatic one.
BLANK_OR_RIGHT = ""

_OUTPUTS = ("text", "html", "latex", "svg", "error")
_VOLATILE = re.compile(
    r"\w{3}, \d\d \w{3} \d{4}|\d\d:\d\d:\d\d"  # a statsmodels summary's date and time
    r"|\b0x[0-9a-f]+|\bT_[0-9a-f]{5}"  # an object's address, a styled table's id
    r"|<dc:date>[^<]*|[\"#][a-zA-Z]\w*[0-9a-f]{10}\b"  # Matplotlib's date and ids in SVG
)


@dataclass(frozen=True)
class NotebookSummary:
    """Most of its fields are as in a `Result`.

    digest   of the student's files, and of which among them this is
    answers  for each question, a digest of all that its marker is shown
    groups   students with the same entry here are marked as one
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
    key_edition: str = ""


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
            key_edition=result.key_edition,
        )
        for result in assessment.results
    ]
    whole = assessment.to_json()
    return Summary(
        notebooks=notebooks,
        problems=assessment.problems,
        held=assessment.held,
        late=assessment.late,
        key=key,
        digest=digest(whole),
        size=len(whole),
    )


def fingerprint(pieces: list[Output]) -> str:
    """Changes with an answer, but not with the time at which its notebook was run."""
    stable = [
        [p.kind, _VOLATILE.sub("", p.content) if p.kind in _OUTPUTS else p.content]
        for p in pieces
    ]
    return digest(json.dumps(stable))


def _answers(result: Result) -> dict[str, str]:
    answers = {}
    for name, answer in result.automatic.items():
        errors = _VOLATILE.sub("", repr(_errors_under(name, result)))
        answers[name] = repr([_value(answer), answer.code, errors])
    for name, work in result.written.items():
        if any(piece.kind == "markdown" for piece in work):
            answers[name] = fingerprint(work)
        else:  # so the marker will have looked for the answer elsewhere
            answers[name] = fingerprint(work + result.unplaced) + result.documents
    return {name: digest(answer)[:8] for name, answer in answers.items()}


def _groups(result: Result) -> dict[str, str]:
    """Equal values go together, and so do written answers that nobody has touched."""
    groups = {}
    for name, work in result.written.items():
        if not work and not result.unplaced:
            groups[name] = BLANK_OR_RIGHT
    for name, answer in result.automatic.items():
        if answer.verdict.status == "correct":
            groups[name] = BLANK_OR_RIGHT
        elif answer.verdict.status == "blank":  # or its code failed
            groups[name] = digest(repr([answer.code, _errors_under(name, result)]))[:8]
        elif answer.attempt:
            groups[name] = digest(_value(answer))[:8]
    return groups


def _errors_under(question: str, result: Result) -> list[str]:
    return [error.message for error in result.errors if error.question == question]


def _value(answer: Automatic) -> str:
    """The same for answers that agree to six figures."""
    return repr(
        [
            (a.kind, a.text, a.shape, [f"{x + 0.0:.6g}" for x in a.values])
            for a in answer.attempt
        ]
    )
