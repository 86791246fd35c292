"""Read format 3's marks, in which several markers' marks could be in force at once."""

import json
from collections import defaultdict
from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from ..gradebook.marks import Entry, Mark
from ..gradebook.store import Gradebook

#: A student's key, and a question's name.
Answer = tuple[str, str]

_MARK = TypeAdapter(Mark)


@dataclass(frozen=True)
class History:
    """An answer's marks, oldest first, each with whether it replaced all earlier ones."""

    marks: list[tuple[Mark, bool]]

    def in_force(self) -> list[Mark]:
        """Each marker's last mark since one that replaced them all, oldest first."""
        last: dict[str, Mark] = {}
        for mark, replaces_all in reversed(self.marks):
            last.setdefault(mark.marker, mark)
            if replaces_all:
                break
        return list(reversed(last.values()))

    def up_to(self, version: str) -> "History":
        """As it was when the mark with this version was the last."""
        ends = [n for n, (m, _) in enumerate(self.marks, 1) if m.version == version]
        return History(self.marks[: max(ends, default=0)])

    def shown(self) -> Entry:
        """What a workbook's row showed. It had no mark if the markers disagreed."""
        marks = self.in_force()
        points = {mark.points for mark in marks if mark.points is not None}
        comments = list(dict.fromkeys(mark.comment for mark in marks if mark.comment))
        comments = [x for x in comments if not any(x in y and x != y for y in comments)]
        return Entry(points.pop() if len(points) == 1 else None, "\n\n".join(comments))


def histories(book: Gradebook) -> dict[Answer, History]:
    found: dict[Answer, History] = defaultdict(lambda: History([]))
    query = "SELECT student, question, mark FROM marks ORDER BY id"
    for student, question, stored in book.db.execute(query):
        replaces_all = json.loads(stored).get("settles", True)
        found[student, question].marks.append(
            (_MARK.validate_json(stored), replaces_all)
        )
    return found


def leave_one_mark_each(book: Gradebook, old: dict[Answer, History]) -> None:
    """No total changes. If the markers' entries differ, a person must choose."""
    standings = {
        (record.student.key, name): standing
        for record in book.records(withdrawn=True)
        for name, standing in record.standings.items()
    }
    for answer, history in old.items():
        marks = [mark for mark in history.in_force() if mark.entry != Entry()]
        if not marks:
            continue
        given = [mark for mark in marks if mark.points is not None]
        counted = (given or marks)[0]
        is_disputed = len({mark.points for mark in given}) > 1
        if not is_disputed:
            # They agree on the points, which held if any of them saw today's answer.
            now = standings.get(answer)
            current = [m for m in given if now and now.is_as_shown(m.seen, m.out_of)]
            counted = replace(
                (current or [counted])[0], comment=history.shown().comment
            )
        if counted != history.marks[-1][0]:
            book.add_mark(*answer, counted)
        commented = [mark for mark in marks if mark.comment]
        is_joined = len({mark.comment for mark in commented}) > 1
        is_for_other_work = any(not m.seen.is_like(counted.seen) for m in commented)
        if is_disputed or is_joined or is_for_other_work:
            for mark in marks:
                points = counted.points if mark.points is None else mark.points
                if Entry(points, mark.comment) != counted.entry:
                    book.add_waiting(*answer, mark.marker, replace(mark, points=points))
