"""How a student stands: their result, with the marks and decisions laid over it.

Every total anywhere comes from `StudentRecord.total`.
"""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from course_lib.homework.judge import Verdict

from ..roster.students import Student
from .assignment import Assignment, Task
from .marks import Decision, Mark, Seen, agreed, comments
from .summary import NotebookSummary, Summary


@dataclass(frozen=True)
class Submission:
    """A student's files at one time. `files` is their digest, or empty if none are kept."""

    id: int
    files: str
    at: str
    summary: Summary | None


@dataclass(frozen=True)
class Standing:
    """One question, with the `marks` that bear on it. A `doubt` reopens it."""

    task: Task
    points: float | None
    earned: float
    seen: Seen
    marks: list[Mark]
    doubt: str = ""

    @property
    def to_mark(self) -> bool:
        return self.points is None or bool(self.doubt)

    @property
    def mark(self) -> Mark | None:
        """The one that gave the points. In a disagreement, the first stands meanwhile."""
        return next((mark for mark in self.marks if mark.points is not None), None)

    @property
    def is_disputed(self) -> bool:
        return self.mark is not None and agreed(self.marks) is None

    @property
    def comment(self) -> str:
        return comments(self.marks)

    @property
    def ticks(self) -> tuple[str, ...]:
        """The rubric items that were ticked, if they are what gave the mark."""
        ticked = self.mark.ticks if self.mark else ()
        worth = sum(points for item, points in self.task.rubric if item in ticked)
        return ticked if round(worth, 6) == self.points else ()

    @property
    def who_gave_what(self) -> str:
        given = [mark for mark in self.marks if mark.points is not None]
        return ", and ".join(f"{mark.marker} gave {mark.points:g}" for mark in given)


@dataclass(frozen=True)
class StudentRecord:
    """`latest` is a submission's id. `late_penalty` is the same for the whole class."""

    assignment: Assignment
    student: Student
    submissions: dict[int, Submission]
    latest: int
    marks: dict[str, list[Mark]]
    decision: Decision
    late_penalty: Decision

    @property
    def due(self) -> Submission:
        """The submission that is to count."""
        match self.decision.choice:
            case (chosen, _, latest) if latest == self.latest:
                return self.submissions[chosen]
        return self.submissions[self.latest]

    @cached_property
    def submission(self) -> Submission:
        """The submission that counts. An earlier one stands until `due` is graded."""
        if (due := self.due).summary:
            return due
        return next((s for s in reversed(self.submissions.values()) if s.summary), due)

    @property
    def summary(self) -> Summary:
        return self.submission.summary or Summary(problems=["it has not been run yet"])

    @cached_property
    def notebook(self) -> NotebookSummary | None:
        notebooks = self.summary.notebooks
        if self.decision.choice:
            file = self.decision.choice[1]
            notebooks = [n for n in notebooks if n.file == file] or notebooks
        return notebooks[0] if notebooks else None

    @property
    def waiting(self) -> bool:
        """Whether the files that are to count have yet to be run under today's key."""
        summary = self.due.summary
        current = summary and summary.key == self.assignment.digest
        return bool(self.due.files) and not current

    @cached_property
    def standings(self) -> dict[str, Standing]:
        return {name: self.standing(t) for name, t in self.assignment.tasks.items()}

    @property
    def score(self) -> float:
        return sum(
            self.standings[t.name].points or 0 for t in self.assignment.automatic
        )

    @property
    def points(self) -> float:
        """Before any adjustment."""
        return sum(standing.points or 0 for standing in self.standings.values())

    @property
    def adjustments(self) -> list[tuple[float, Decision]]:
        """In points, each with the decision behind it."""
        decisions = [self.decision, *([self.late_penalty] if self.late else [])]
        return [
            (
                round(d.adjustment * self.points / 100, 2)
                if d.percent
                else d.adjustment,
                d,
            )
            for d in decisions
            if d.adjustment
        ]

    @property
    def adjusted_by(self) -> float:
        return sum(points for points, _ in self.adjustments)

    @property
    def total(self) -> float:
        return round(max(0.0, self.points + self.adjusted_by), 6)

    @property
    def to_mark(self) -> int:
        return sum(standing.to_mark for standing in self.standings.values())

    @property
    def unfinished(self) -> str:
        """Why the total is not final, if it is not."""
        if self.waiting:
            return "waiting for course grade to be run again"
        if self.to_mark:
            return f"{self.to_mark} answer{'s' if self.to_mark > 1 else ''} to mark"
        automatic = [self.standings[task.name] for task in self.assignment.automatic]
        if not self.graded and automatic and not any(s.mark for s in automatic):
            if held := self.summary.held:
                return f"their copy is held, until you grade with --same-set {held[0]}"
            return "no notebook was graded, so mark an automatic question by hand"
        return ""

    @property
    def graded(self) -> bool:
        return self.notebook is not None

    @property
    def withdrawn(self) -> bool:
        return self.decision.withdrawn

    @property
    def status(self) -> str:
        if self.graded:
            return "graded"
        problems = "; ".join(self.summary.problems[:5])
        return f"{'held' if self.summary.held else 'not graded'}: {problems}"

    @property
    def handed_in_late(self) -> bool:
        return (self.notebook or self.summary).late

    @property
    def late(self) -> bool:
        return self.handed_in_late if self.decision.late is None else self.decision.late

    @property
    def notes(self) -> list[str]:
        """What to look into. The student sees these too."""
        notes = [s.doubt for s in self.standings.values() if s.doubt]
        if self.waiting:
            notes.append("these marks are provisional, as grading has not finished")
        if not (counted := self.notebook):
            return notes
        if counted.failed_cells:
            notes.append(f"{counted.failed_cells} cell(s) failed")
        if others := [n for n in self.summary.notebooks if n is not counted]:
            notes.append(
                f"{len(others) + 1} notebooks: chose {counted.file} ({counted.score:g}) "
                f"over {', '.join(f'{n.file} ({n.score:g})' for n in others)}"
            )
        return notes + [f"not used: {problem}" for problem in self.summary.problems[:5]]

    @property
    def page(self) -> str:
        """The feedback page, as a path from the marks folder."""
        student = self.student
        words = re.findall(r"\w+", f"{student.name[:40]} {student.lms_id[:20]}")
        return f"feedback/{'_'.join([*words, student.key])}.html"

    def verdict(self, name: str) -> Verdict | None:
        return self.notebook.verdicts.get(name) if self.notebook else None

    def group(self, name: str) -> str:
        """Students with the same group can be marked as one."""
        groups = self.notebook.groups if self.notebook else {}
        return groups.get(name, self.student.key)

    def version(self, name: str) -> str:
        """Changes whenever anyone marks this answer."""
        return self.marks[name][-1].version if name in self.marks else ""

    def standing(self, task: Task) -> Standing:
        name, notebook = task.name, self.notebook
        files = self.submission.files[:8]  # with no notebook, a marker may read a PDF
        seen = Seen(files, files)
        if notebook:
            seen = Seen(notebook.digest, notebook.answers.get(name, ""))
        verdict, marks = self.verdict(name), self.marks.get(name, [])
        earned = task.out_of if verdict and verdict.status == "correct" else 0.0
        if not task.written and notebook:
            marks = [left for mark in marks if (left := _beside(mark, earned, seen))]
        given = [(mark, mark.points) for mark in marks if mark.points is not None]
        if not given:
            return Standing(task, None if task.written else earned, earned, seen, marks)

        (first, points), doubt = given[0], ""
        if agreed(marks) is None:
            doubt = f"the markers of {name} disagree"
        elif not any(mark.seen.is_like(seen) for mark, _ in given):
            doubt = f"{name} has changed since it was marked"
        elif all(mark.out_of != task.out_of for mark, _ in given):
            doubt = f"{name} was marked out of {first.out_of:g}, not {task.out_of:g}"
        return Standing(task, min(points, task.out_of), earned, seen, marks, doubt)


def _beside(mark: Mark, earned: float, seen: Seen) -> Mark | None:
    """What is left of a person's word on an automatic question, given the grader's.

    Points that only repeated the grader's are no override, and credit for a wrong answer
    must not hold back one that has since proved right.
    """
    if mark.points in (None, mark.earned):
        return replace(mark, points=None) if mark.seen.is_like(seen) else None
    return None if mark.earned <= (mark.points or 0) < earned else mark
