"""What a marker can change from the page. Each refusal is a CourseError."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from ...errors import CourseError
from ..gradebook.assignment import Task
from ..gradebook.marks import Decision, Mark
from ..gradebook.record import StudentRecord
from ..gradebook.store import Gradebook
from . import sheet

MAX_COMMENT = 20_000  # a spreadsheet's cell holds 32,767 characters


@dataclass(frozen=True)
class Marking:
    """`answers` has each student's key, with the `state` that the page showed."""

    answers: dict[str, str]
    points: str
    comment: str
    ticks: list[str]


def state(record: StudentRecord, task: Task) -> str:
    """Changes with the answer or its mark, so that no one marks what they did not see."""
    standing = record.standings[task.name]
    shown = [
        standing.seen.answer,
        task.out_of,
        standing.earned,
        record.version(task.name),
    ]
    return " ".join(map(str, shown))


def give(book: Gradebook, task: Task, marking: Marking, marker: str) -> None:
    """Give one mark to each of these answers, or to none."""
    points = sheet.number(marking.points)
    if marking.points.strip() and (points is None or not 0 <= points <= task.out_of):
        raise CourseError(f"the mark must be a number from 0 to {task.out_of:g}.")
    comment = _text(marking.comment)
    ticks = tuple(item for item, _ in task.rubric if item in marking.ticks)
    with book.transaction():
        records = {record.student.key: record for record in book.records()}
        for key, shown in marking.answers.items():
            if key not in records or state(records[key], task) != shown:
                raise CourseError(
                    "this answer or its mark was changed elsewhere. Reload the page."
                )
            now = records[key].standings[task.name]
            overrides = points not in (None, now.earned) and not task.written
            if overrides and not comment:
                raise CourseError("give a reason for overriding the grader.")
            mark = Mark(
                points, comment, task.out_of, now.seen, marker, ticks, now.earned
            )
            book.add_mark(key, task.name, mark)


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
                decision = _adjusted(decision, form, book.assignment.out_of)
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
    key, events = record.student.key, []
    for name in record.marks:
        for mark in book.marks(key, name):
            points = "no mark" if mark.points is None else f"{mark.points:g}"
            events.append((mark.at, mark.marker, f"{name}: {points}. {mark.comment}"))
    for last, decision in pairwise(book.decisions(key)):
        what = f"Adjustment of {decision.amount}. {decision.reason}"
        if decision.withdrawn != last.withdrawn:
            what = "Withdrawn." if decision.withdrawn else "Restored."
        elif decision.choice != last.choice:
            what = "Another notebook was chosen."
        elif decision.late != last.late:
            what = "Counted as late." if decision.late else "Counted as on time."
        events.append((decision.at, decision.marker, what))
    return sorted(set(events), reverse=True)


def _adjusted(decision: Decision, form: Mapping[str, str], out_of: float) -> Decision:
    typed, percent, _ = form["adjustment"].partition("%")
    amount, reason = sheet.number(typed.strip() or "0"), _text(form["reason"])
    if amount is None or abs(amount) > (100 if percent else out_of):
        raise CourseError(
            f"an adjustment must be a number from -{out_of:g} to {out_of:g}, or a share "
            "such as -10%."
        )
    if amount and not reason:
        raise CourseError("give a reason for the adjustment.")
    if not amount and reason not in ("", decision.reason):
        raise CourseError(
            "give the points to add with the reason, or clear the reason."
        )
    reason = reason if amount else ""
    return replace(decision, adjustment=amount, percent=bool(percent), reason=reason)


def _choice(
    book: Gradebook, key: str, chosen: list[str]
) -> tuple[int, str, int] | None:
    """`chosen` is a submission's id and a notebook's place in it, or is empty."""
    for record in book.records(withdrawn=True) if chosen else []:
        for submission in record.submissions.values():
            notebooks = submission.summary.notebooks if submission.summary else []
            for index, file in enumerate([n.file for n in notebooks] or [""]):
                if (key, chosen) == (
                    record.student.key,
                    [str(submission.id), str(index)],
                ):
                    return submission.id, file, record.latest
    if chosen:
        raise CourseError("that notebook is no longer there.")
    return None


def _text(typed: str) -> str:
    if len(typed) > MAX_COMMENT:
        raise CourseError(f"a comment can have up to {MAX_COMMENT:,} characters.")
    return sheet.clean(typed.encode(errors="replace").decode())
