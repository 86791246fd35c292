"""Decide which edition of a set a marks folder holds, and which copies it may mark."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import CourseError, NeedsAnswer
from ..homework.earlier import shipped_editions
from ..homework.editions import edition
from ..homework.source import Homework
from . import migrations
from .assessment.notebooks import Reader
from .from_source import assignment_of, other_editions
from .gradebook.store import Gradebook
from .submissions.uploads import Unusable


def take_key(book: Gradebook, homework: Homework, same_set: Sequence[str]) -> Reader:
    """A folder holds one set, in each edition that it was told is that set."""
    shipped = shipped_editions(homework)
    editions = [*book.get("editions", []), *same_set]
    if book.students():
        if book.assignment.name != homework.name:
            raise CourseError(
                f"{book.folder} holds the marks for {book.assignment.name}. Give "
                f"{homework.name} another --out."
            )
        homework = _edition_in_use(book, shipped) or homework
        stamp = edition(homework)
        if stamp not in editions and not migrations.knows(book, homework):
            raise NeedsAnswer(
                f"{book.folder} holds the marks for another edition of {homework.name}: "
                "this source has other wording, given code or data. If it is another "
                "set, give it another --out.",
                {
                    "If its key is right for the work in this folder": [
                        "--same-set",
                        stamp,
                    ]
                },
            )
    return _keep(book, Reader(homework, editions, shipped))


def _edition_in_use(book: Gradebook, shipped: dict[str, Homework]) -> Homework | None:
    """Marks rest on the wording and rubrics of their edition, so a folder keeps it."""
    for stamp, homework in shipped.items():
        if book.get("editions", [])[:1] == [stamp] or migrations.knows(book, homework):
            return homework
    return None


def follow_the_class(book: Gradebook, reader: Reader) -> Reader:
    """Give a new folder the edition that most of the class handed in."""
    if len(reader.shipped) < 2:
        return reader
    counts = Counter({reader.homework: 0})
    for record in book.records():
        for upload in book.uploads(record.due.id):
            with suppress(Unusable):
                counts[reader.read(upload).homework] += 1
    return _keep(book, replace(reader, homework=counts.most_common(1)[0][0]))


def _keep(book: Gradebook, reader: Reader) -> Reader:
    editions = list(dict.fromkeys([edition(reader.homework), *reader.editions]))
    book.assignment = assignment_of(reader.homework)
    book.other_editions = other_editions(reader.shipped, editions[0])
    book.set("editions", editions)
    return replace(reader, editions=editions)
