"""What a marker can change from the page. Each refusal is a CourseError."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from ...errors import CourseError
from ..gradebook import typed
from ..gradebook.assignment import Task
from ..gradebook.marks import Decision, Mark
from ..gradebook.record import StudentRecord
from ..gradebook.store import ALL_LATE, Gradebook

_ADJUSTMENT = re.compile(r"(?P<sign>[-+−]?)\s*(?P<size>[\d.,]+)\s*(?P<percent>%?)")


@dataclass(frozen=True)
class Marking:
    """`answers` has each student's key, with the `state` that the page showed."""

    answers: dict[str, str]
    points: str
    comment: str
    ticks: list[str]


def state(record: StudentRecord, task: Task) -> str:
    """Changes with the answer or its marks, so that no one marks what they did not see."""
    standing = record.standing(task.name)
    shown = [standing.seen.answer, str(task.out_of), str(standing.earned)]
    if last := record.marks.get(task.name):
        shown.append(last.version)
    shown += [row.version for row in standing.waiting]
    return " ".join(shown)


def give(book: Gradebook, task: Task, marking: Marking, marker: str) -> None:
    """Give one mark to each of these answers, or to none. It settles any waiting rows."""
    entry = typed.entry(marking.points, marking.comment, task.out_of)
    with book.transaction():
        records = {record.student.key: record for record in book.records()}
        for key, shown in marking.answers.items():
            if key not in records or state(records[key], task) != shown:
                raise CourseError(
                    "this answer or its mark was changed elsewhere. Reload the page, "
                    "which keeps what you typed."
                )
            standing = records[key].standing(task.name)
            typed.require_reason(entry, task, standing.earned)
            rubric = standing.task.rubric
            mark = Mark(
                points=entry.points,
                comment=entry.comment,
                out_of=task.out_of,
                seen=standing.seen,
                marker=marker,
                ticks=tuple(item for item, _ in rubric if item in marking.ticks),
                earned=standing.earned,
            )
            book.add_mark(key, task.name, mark)
            book.close_waiting(key, task.name)


def decide(book: Gradebook, key: str, form: Mapping[str, str], marker: str) -> None:
    """Decide something about a student, or about all late work.

    `form["seen"]` is the time of the decision that the page showed.
    """
    with book.transaction():
        last = book.decisions(key)[-1]
        if form["seen"] != last.at:
            raise CourseError(
                f"{last.marker} has changed this since you opened the page. It now shows "
                "their change. Check it, and then try again."
            )
        decision = replace(last, marker=marker)
        match form["action"].split():
            case ["adjust"]:
                decision = _adjusted(decision, form, book.assignment.out_of, key)
            case ["choose", *chosen]:
                decision = replace(decision, choice=_choice(book, key, chosen))
            case ["withdraw" | "restore" as action]:
                decision = replace(decision, withdrawn=action == "withdraw")
            case ["late" | "punctual" as action]:
                decision = replace(decision, late=action == "late")
            case _:
                raise CourseError(f"{form['action']!r} is not an action.")
        book.decide(key, decision)


def history(book: Gradebook, record: StudentRecord) -> list[tuple[str, str, str]]:
    """When, who and what, newest first."""
    key = record.student.key
    events = []
    for name in record.marks:
        for mark in book.marks(key, name):
            events.append((mark.at, mark.marker, f"{name}: {mark.entry}"))
    for name, row in book.rows_that_waited(key):
        events.append((row.at, row.marker, f"{name}, sent to the queue: {row.entry}"))
    for last, decision in pairwise(book.decisions(key)):
        events.append((decision.at, decision.marker, _describe_change(last, decision)))
    return sorted(set(events), reverse=True)


def _describe_change(last: Decision, decision: Decision) -> str:
    if decision.withdrawn != last.withdrawn:
        return "Withdrawn." if decision.withdrawn else "Restored."
    if decision.choice != last.choice:
        return "Another notebook was chosen."
    if decision.late != last.late:
        return "Counted as late." if decision.late else "Counted as on time."
    return f"Adjustment of {decision.amount}. {decision.reason}"


def _adjusted(
    decision: Decision, form: Mapping[str, str], out_of: float, key: str
) -> Decision:
    text = form["adjustment"].strip() or "0"
    parts = _ADJUSTMENT.fullmatch(text)
    amount = typed.number(parts["sign"] + parts["size"]) if parts else None
    percent = bool(parts and parts["percent"])
    if not parts or amount is None or abs(amount) > (100 if percent else out_of):
        raise CourseError(
            f"an adjustment must be one number from -{out_of:g} to {out_of:g}, or one "
            "share such as -10%, with no other words. For a penalty that grows by the "
            "day, adjust each student's total on their own page."
        )
    # People say "a penalty of 10%", which would be a bonus here.
    if amount and not parts["sign"] and (percent or key == ALL_LATE):
        raise CourseError(
            f"do you mean to take off {text}? Then write -{text}. To add it, write +{text}."
        )
    reason = typed.comment(form["reason"])
    if not amount:
        if reason not in ("", decision.reason):
            raise CourseError(
                "give the points to add with the reason, or clear the reason."
            )
        return replace(decision, adjustment=0, percent=False, reason="")
    if not reason:
        raise CourseError("give a reason for the adjustment.")
    return replace(decision, adjustment=amount, percent=percent, reason=reason)


def _choice(
    book: Gradebook, key: str, chosen: list[str]
) -> tuple[int, str, int] | None:
    """`chosen` is a submission's id and a notebook's place in it, or is empty."""
    if not chosen:
        return None
    for record in book.records(withdrawn=True):
        if record.student.key != key:
            continue
        for submission in record.submissions.values():
            notebooks = submission.summary.notebooks if submission.summary else []
            files = [notebook.file for notebook in notebooks] or [""]
            for place, file in enumerate(files):
                if chosen == [str(submission.id), str(place)]:
                    return submission.id, file, record.latest
    raise CourseError("that notebook is no longer there.")
