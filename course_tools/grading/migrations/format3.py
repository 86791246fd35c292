"""Bring a format 3 gradebook up to date.

It joined markers' comments, and kept its marks in step with workbooks. It knew an automatic
answer by its value alone, and stored the model answers of only one edition.
"""

import json
from contextlib import suppress
from dataclasses import replace

from ...homework import source
from ...homework.earlier import shipped_editions
from ...notebooks import catalogue
from ..assessment.notebooks import Reader
from ..from_source import other_editions
from ..gradebook.record import Submission
from ..gradebook.store import ALL_LATE, Gradebook
from ..gradebook.summary import NotebookSummary, summarise
from ..results import Result
from ..submissions.uploads import Unusable
from . import format3_marks, workbooks


def migrate(book: Gradebook) -> list[str]:
    book.create()
    histories = format3_marks.histories(book)
    format3_marks.leave_one_mark_each(book, histories)
    messages = workbooks.take_in(book, histories)
    _summarise_again(book, _reader_of_other_editions(book))
    book.db.execute(
        "DELETE FROM settings WHERE name IN ('id', 'workbook') OR name LIKE 'row %' "
        "OR name LIKE 'key %' OR name LIKE 'merged %'"
    )
    if waiting := sum(len(record.waiting) for record in book.records()):
        messages.append(
            f"{waiting} answer(s) have more than one mark or comment. Choose between "
            "them in course mark."
        )
    penalty = book.decisions(ALL_LATE)[-1]
    if penalty.adjustment > 0:
        messages.append(
            f"Late work gets {penalty.amount}, which is a bonus. If it was meant as a "
            "penalty, change it in course mark."
        )
    return messages


def _reader_of_other_editions(book: Gradebook) -> Reader | None:
    """If one of the course's sets was handed in in several editions, store them all."""
    editions = book.get("editions", [])
    stamps = {r.notebook.edition for r in book.records(withdrawn=True) if r.notebook}
    paths = [path for path in catalogue.homework() if path.stem == book.assignment.name]
    if not editions or not paths or stamps <= {editions[0]}:
        return None
    shipped = shipped_editions(source.load(paths[0]))
    if editions[0] not in shipped:
        return None  # it is an instructor's own set, under the name of one of ours
    book.other_editions = other_editions(shipped, editions[0])
    return Reader(shipped[editions[0]], editions, shipped)


def _summarise_again(book: Gradebook, reader: Reader | None) -> None:
    """The digest of an automatic answer now covers its code, so each one changes."""
    conditions = book.conditions()
    for record in book.records(withdrawn=True):
        notebooks: list[tuple[NotebookSummary, NotebookSummary]] = []
        for submission in record.submissions.values():
            old = submission.summary
            if old is None or not submission.files:
                continue
            assessment = book.assessment(submission.id)
            if reader:
                results = [
                    _with_key(book, submission, result, reader)
                    for result in assessment.results
                ]
                assessment = replace(assessment, results=results)
            new = summarise(assessment, submission.files, old.key)
            book.store_result(submission.id, assessment, new, conditions[submission.id])
            notebooks += zip(old.notebooks, new.notebooks, strict=True)
        for task in book.assignment.automatic:
            _repoint_marks(book, record.student.key, task.name, notebooks)


def _repoint_marks(
    book: Gradebook,
    student: str,
    question: str,
    notebooks: list[tuple[NotebookSummary, NotebookSummary]],
) -> None:
    """Keep each mark on the work that its marker saw. `notebooks` are before and after."""
    by_files = {old.digest: new.answers.get(question) for old, new in notebooks}
    # A submission's digest changes if a file is added, and then only the value shows it.
    by_value = {
        old.answers.get(question): new.answers.get(question) for old, new in notebooks
    }
    for table in ("marks", "waiting"):
        query = f"SELECT id, mark FROM {table} WHERE student = ? AND question = ?"
        for number, stored in book.db.execute(query, [student, question]).fetchall():
            mark = json.loads(stored)
            seen = mark["seen"]
            if answer := by_files.get(seen["files"]) or by_value.get(seen["answer"]):
                seen["answer"] = answer
                query = f"UPDATE {table} SET mark = ? WHERE id = ?"
                book.db.execute(query, [json.dumps(mark), number])


def _with_key(
    book: Gradebook, submission: Submission, result: Result, reader: Reader
) -> Result:
    """The result, with the edition whose key marked it."""
    for upload in book.uploads(submission.id):
        if upload.path == result.file:
            with suppress(Unusable):
                return replace(result, key_edition=reader.read(upload).key_edition)
    return result
