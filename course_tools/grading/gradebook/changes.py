"""Say whose marks a run of the grader changed.

The marks as they stood are kept in the gradebook until the changes have been told, so
a run that is interrupted and taken up again still lists them all.
"""

from .record import StudentRecord
from .store import Gradebook


def remember(book: Gradebook) -> None:
    if book.get("before") is None:
        graded = [record for record in book.records() if record.submission.summary]
        book.set("before", {record.student.key: _points(record) for record in graded})


def report(book: Gradebook) -> list[str]:
    before, told, records = book.get("before"), [], book.records()
    for record in records:
        new = _points(record)
        old = before.get(record.student.key, new)
        moves = [
            f"{name} {old.get(name, 0):g} -> {new.get(name, 0):g}"
            for name in old | new
            if old.get(name, 0) != new.get(name, 0)
        ]
        if moves:
            gain = sum(new.values()) - sum(old.values())
            told.append(
                f"  {record.student.label}: {gain:+g}, for a total of {record.total:g} "
                f"({', '.join(moves)})"
            )
    if told:
        told.insert(0, f"Marks changed for {len(told)} student(s):")
    elif before:
        told.append("No earlier automatic mark changed.")
    newcomers = [record for record in records if record.student.key not in before]
    book.set("before", None)
    return told + _credit_missed(newcomers, records)


def _credit_missed(
    newcomers: list[StudentRecord], records: list[StudentRecord]
) -> list[str]:
    """A late student may have the very answer for which a group was given credit."""
    credited = {
        (name, record.group(name))
        for record in records
        for name, standing in record.standings.items()
        if not standing.task.written and (standing.points or 0) > standing.earned
    }
    return [
        f"{record.student.label}: others were given credit for the same answer to {name}. "
        "To give it too, see course mark."
        for record in newcomers
        for name, standing in record.standings.items()
        if not standing.mark and (name, record.group(name)) in credited
    ]


def _points(record: StudentRecord) -> dict[str, float]:
    automatic = [record.standings[task.name] for task in record.assignment.automatic]
    points = {standing.task.name: standing.points or 0 for standing in automatic}
    return points | {"adjusted by": record.adjusted_by}
