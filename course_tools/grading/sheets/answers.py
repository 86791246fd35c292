"""The pages that go with a sheet: each question's answers, beside its model answer."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from ...publish.manifest import File
from ..gradebook.record import StudentRecord
from ..gradebook.store import Gradebook
from ..reports.rendering import templates
from ..submissions.uploads import DOCUMENTS, Unusable

#: A question's answers go on to another page once their results pass this size.
MAX_PAGE_MB = 10
#: What a marker may have to open, besides documents, if no notebook was graded.
_OTHER_WORK = {".ipynb", ".py", ".txt", ".png", ".jpg", ".jpeg"}


def files(
    book: Gradebook, answers: dict[str, list[StudentRecord]], folder: str, workbook: str
) -> Iterator[File]:
    """All that goes in `folder`. `answers` has the students under each question's name."""
    students = {r.student.key: r for records in answers.values() for r in records}
    documents: dict[str, dict[str, str]] = {key: {} for key in students}
    for key, record in students.items():
        for path, name, content in _documents(book, record):
            documents[key][path] = name
            yield File(f"{folder}/{path}", content)

    template = templates(book.folder).get_template("answers.html")
    for question, records in answers.items():
        parts = _in_parts(list(chain(*by_edition(records))))
        pages = [f"{question}.html"]
        pages += [f"{question}-{number}.html" for number in range(2, len(parts) + 1)]
        for page, part in zip(pages, parts, strict=True):
            html = template.render(
                assignment=book.assignment,
                question=book.assignment.tasks[question],
                by_edition=by_edition(part),
                result_of=book.result,
                documents=documents,
                workbook=workbook,
                pages=pages,
                this=page,
            )
            yield File(f"{folder}/{page}", html)


def _documents(
    book: Gradebook, record: StudentRecord
) -> Iterator[tuple[str, str, bytes]]:
    """Each file that no page can show: a safe path, its own name, and its bytes."""
    suffixes = DOCUMENTS if record.graded else DOCUMENTS | _OTHER_WORK
    for number, upload in enumerate(book.uploads(record.submission.id), start=1):
        if upload.suffix in suffixes:
            path = f"files/{record.student.key}-{number}{upload.suffix}"
            with suppress(Unusable):  # the student's notes give the reason
                yield path, upload.name, upload.content()


def _in_parts(records: list[StudentRecord]) -> list[list[StudentRecord]]:
    parts: list[list[StudentRecord]] = [[]]
    size = 0
    for record in records:
        if parts[-1] and size + record.summary.size > MAX_PAGE_MB * 1e6:
            parts.append([])
            size = 0
        parts[-1].append(record)
        size += record.summary.size
    return parts


def by_edition(records: list[StudentRecord]) -> list[list[StudentRecord]]:
    """The students in groups, each of which has one model answer."""
    groups = defaultdict(list)
    for record in records:
        groups[record.edition.digest].append(record)
    return list(groups.values())
