"""Say whose marks a run of the grader changed.

The marks as they stood are kept in the gradebook until the changes have been reported, so
a run that is interrupted and taken up again still lists them all.
"""

from .record import StudentRecord
from .store import Gradebook


def remember(book: Gradebook) -> None:
    """Note each student's automatic marks, unless an interrupted run has done so."""
    if book.get("before") is None:
        graded = [record for record in book.records() if record.submission.summary]
        book.set("before", {record.student.key: _points(record) for record in graded})


def report(book: Gradebook) -> list[str]:
    """List the changes since `remember`, and forget them."""
    before = book.get("before")
    records = book.records()
    changed = []
    newcomers = []
    for record in records:
        if record.student.key not in before:
            newcomers.append(record)
        elif line := _describe_change(record, before[record.student.key]):
            changed.append(line)
    book.set("before", None)

    messages = []
    if changed:
        messages = [f"Marks changed for {len(changed)} student(s):", *changed]
    elif before:
        messages = ["No earlier automatic mark changed."]
    return messages + _credit_missed(newcomers, records)


def _describe_change(record: StudentRecord, old: dict[str, float]) -> str:
    new = _points(record)
    moves = [
        f"{name} {old.get(name, 0):g} -> {new.get(name, 0):g}"
        for name in old | new
        if old.get(name, 0) != new.get(name, 0)
    ]
    if not moves:
        return ""
    gain = sum(new.values()) - sum(old.values())
    return (
        f"  {record.student.label}: {gain:+g}, for a total of {record.total:g} "
        f"({', '.join(moves)})"
    )


def _credit_missed(
    newcomers: list[StudentRecord], records: list[StudentRecord]
) -> list[str]:
    """A late student may have the very answer for which a group was given credit."""
    credited = set()
    for record in records:
        for standing in record.automatic:
            if (standing.hand_points or 0) > standing.earned:
                credited.add((standing.task.name, record.group(standing.task.name)))
    messages = []
    for record in newcomers:
        for standing in record.automatic:
            name = standing.task.name
            if standing.hand_points is None and (name, record.group(name)) in credited:
                messages.append(
                    f"{record.student.label}: others were given credit for the same "
                    f"answer to {name}. To give it too, see course mark."
                )
    return messages


def _points(record: StudentRecord) -> dict[str, float]:
    points = {standing.task.name: standing.points or 0 for standing in record.automatic}
    return points | {"adjusted by": record.adjusted_by}
