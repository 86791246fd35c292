"""Grade a set's own copies, before it is issued and before its class is graded."""

from collections.abc import Iterable
from pathlib import Path

from course_lib.homework.judge import CORRECT, best

from ..errors import CourseError
from ..notebooks import catalogue, notebook
from ..sandbox.limits import Limits
from ..sandbox.proof import weakness, with_advice
from ..sandbox.records import Job, RunAborted
from ..sandbox.runner import Runner
from .cells import released
from .source import Homework

_NOTHING_RAN = (
    "No student's code was run. Add --unconfined only if you trust every submission: "
    "it runs their code with your own rights."
)


def rehearse_if_private(homework: Homework) -> None:
    """Stop a faulty set from going out. The tests have rehearsed the course's own."""
    if catalogue.is_shipped(homework.path):
        return
    # This is the instructor's own code, and setting homework must work on any system.
    with Runner(Limits(), confined=False) as runner:
        if problem := rehearsal_problem(runner, homework):
            raise CourseError(problem)


def rehearsal_problem(runner: Runner, homework: Homework) -> str | None:
    """Filled in, a set must get every point. Blank, it must run and get none."""
    filled_in = _problem(runner, homework, solutions=True)
    return filled_in or _problem(runner, homework, solutions=False)


def prove(runner: Runner, homework: Homework, private: Iterable[Path] = ()) -> None:
    """Insist that the sandbox holds, and that right work gets full marks inside it.

    `private` names what else a submission must not read, such as the marks.
    """
    secrets = [homework.path, *catalogue.homework()[:1], *private]
    if runner.confined and (reason := weakness(runner, secrets)):
        raise CourseError(f"The sandbox is not ready here. {reason} {_NOTHING_RAN}")
    if problem := _problem(runner, homework, solutions=True):
        where = ""
        if runner.confined:
            where, problem = " in the sandbox", f"{with_advice(problem)} {_NOTHING_RAN}"
        raise CourseError(
            f"The model solution does not get full marks{where}. {problem}"
        )


def _problem(runner: Runner, homework: Homework, *, solutions: bool) -> str | None:
    def place(index: int) -> str:
        return notebook.name_cell(homework.path, homework.nb, index)

    cells = released(homework, solutions=solutions)
    code = {cell.index: cell.text for cell in cells if cell.is_code}
    checks = [question.full_check() for question in homework.questions.values()]
    try:
        run = runner.run(Job(code, {c.name: c.calls for c in checks}, homework.files))
    except RunAborted as reason:
        raise CourseError(f"{homework.name} could not be run: {reason}.") from None

    for index, (message, *_) in run.errors.items():
        if not solutions:
            return (
                f"{place(index)} fails in the blank copy ({message}). Given code cannot "
                "use a solution's variables."
            )
        return (
            f"{place(index)} fails in the filled-in copy ({message}). A solution must "
            "keep to the limits, and cannot use the network, a KEY block's variables or "
            "a file that key.files does not name."
        )
    for check in checks:
        verdict, _ = best(check, run.attempts[check.name])
        where = place(
            next(i for i, names in homework.keyed.items() if check.name in names)
        )
        if solutions and verdict != CORRECT:
            return (
                f"{where}: the solution to {check.name} fails its own check when it is "
                f"run again. Is every random draw seeded? {verdict.message}"
            )
        if not solutions and verdict == CORRECT:
            return (
                f"{where}: the answer to {check.name} is outside its SOLUTION markers."
            )
    return None
