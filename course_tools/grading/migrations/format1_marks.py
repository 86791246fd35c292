"""Keep format 1's marks and workbooks valid, now that answers are known in another way.

Format 1 kept no files and no values, and knew a written answer by its words and code.
"""

import json
import re
from dataclasses import replace

from ...files import digest
from ...notebooks.outputs import Output
from ..gradebook.marks import Seen
from ..gradebook.store import Gradebook
from ..gradebook.summary import Summary, summarise
from ..results import Assessment, Result
from .workbooks import row_key

MARKER = "the workbook, before there was a gradebook"
_NO_ANSWER = digest("[]")


def student_key(name: str, lms_id: str) -> str:
    return "k" + digest(f"{name}\n{lms_id}")[:10]


def digests(result: Result) -> dict[str, str]:
    answers: dict[str, str] = {n: a.verdict.status for n, a in result.automatic.items()}
    kinds = {"markdown": "text", "code": "code"}
    for name, work in result.written.items():
        own = [[kinds[p.kind], p.content] for p in work if p.kind in kinds]
        answers[name] = digest(json.dumps(own))
    return answers


def summary(assessment: Assessment) -> Summary:
    made = summarise(assessment, files="", key="")
    pairs = zip(made.notebooks, assessment.results, strict=True)
    return replace(made, notebooks=[replace(n, answers=digests(r)) for n, r in pairs])


def translate_keys(book: Gradebook, names: dict[str, list[tuple[str, str]]]) -> None:
    """For a copy of the old workbook. `names` has each student's names and LMS ids."""
    for record in book.records(withdrawn=True):
        key = record.student.key
        homework = record.assignment.name
        old = [s.summary for s in record.submissions.values() if not s.files]
        if not old:
            continue
        notebooks = old[0].notebooks if old[0] else []
        for question in record.assignment.tasks:
            marks = [m for m in book.marks(key, question) if m.marker == MARKER]
            seen = marks[-1].seen if marks else Seen("unknown", "")
            for notebook in notebooks:
                seen = Seen("unknown", notebook.answers.get(question, ""))
            version = marks[-1].version if marks else ""
            new = row_key(book.get("id"), key, question, seen, version)
            for name in names[key]:
                book.set(f"key v1/{homework}/{student_key(*name)}/{question}", new)


def carry(book: Gradebook) -> None:
    """A mark holds for today's reading of an answer, if that has the same words."""
    query = "SELECT student, id FROM submissions WHERE digest = ''"
    if not (former := dict(book.db.execute(query))):
        return
    for record in book.records(withdrawn=True):
        key = record.student.key
        doubted = {n: s for n, s in record.standings.items() if s.why_outdated}
        if key not in former or not doubted:
            continue
        result = book.result(record)
        same = digests(result) if record.graded else dict.fromkeys(doubted, _NO_ANSWER)
        for old in book.assessment(former[key]).results:
            for name in result.written.keys() & old.written.keys():
                if _words(result.written[name]) == _words(old.written[name]):
                    same[name] = digests(old)[name]
        for name, standing in doubted.items():
            mark = record.marks[name]
            if mark.seen.answer == same.get(name) and not mark.seen.is_like(
                standing.seen
            ):
                book.add_mark(key, name, replace(mark, seen=standing.seen))


def _words(work: list[Output]) -> list[str]:
    text = " ".join(p.content for p in work if p.kind in ("markdown", "code"))
    return re.sub(r"!\[[^\]]*\]\([^)]*\)", " ", text).split()
