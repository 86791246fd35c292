"""Run a notebook a statement at a time, so that a failure costs only what needs it."""

import builtins
import contextlib
import os
import sys
from collections import Counter
from collections.abc import Callable
from typing import Any, NoReturn

import psutil
from IPython.core.interactiveshell import ExecutionResult

from course_lib.homework import answers, selfcheck
from course_lib.homework.answers import Answer, Attempt

from .messages import Answered, Began, Ended, Event, Failed, Order, Showed, Step
from .outputs import Outputs
from .shell import the_shell
from .statements import Statement, Statements


class Interpreter:
    """Reports each step before it starts, so that the grader knows which one to stop."""

    def __init__(self, order: Order, report: Callable[[Event], None]) -> None:
        self._order, self._report = order, report
        self._shell = the_shell()
        self._outputs, self._process = Outputs(), psutil.Process()
        self._step, self._home = Step(-1, 0), os.environ["HOME"]
        self._statements = Statements(self._shell)
        self._collector = _Collector(order, report, self._shell.user_ns)

        sys.stdout = sys.stderr = self._outputs
        self._shell.display_pub.publish = self._outputs.publish
        self._shell.display_pub.clear_output = lambda wait=False: None
        self._shell.run_cell = self._run_inner_cell
        self._shell.showtraceback = lambda *args, **kwargs: self._fail(sys.exception())
        self._shell.builtin_trap.activate()  # which gives a module get_ipython()
        selfcheck.session.hand_in = self._hand_in
        # The student may have deleted the set-up cell.
        vars(builtins).update(check=selfcheck.check, progress=selfcheck.progress)
        builtins.input = _refuse_input

    def run(self) -> None:
        end = self._order.end
        for cell, source in self._order.job.code.items():
            if source.strip():
                self._run_cell(cell, source)
            if end and end.owner == cell:
                break
        self._collector.call_functions()
        self._report(Ended("finished"))

    def _run_cell(self, cell: int, source: str) -> None:
        statements: list[Statement] = []
        self._try(Step(cell, 0), lambda: statements.extend(self._begin_cell(source)))
        for number, statement in enumerate(statements, start=1):
            if Step(cell, number) == self._order.end:
                break
            self._try(Step(cell, number), statement)
        self._try(Step(cell, len(statements) + 1), self._finish_cell)
        if outputs := self._outputs.take():
            self._report(Showed(cell, outputs))

    def _begin_cell(self, source: str) -> list[Statement]:
        self._shell.begin_cell(source)
        return self._statements.of(source)

    def _finish_cell(self) -> None:
        self._shell.events.trigger("post_execute")  # which draws the open figures
        self._collector.note_variables(in_place_too=True)

    def _run_inner_cell(self, source: str, *args: Any, **kwargs: Any) -> Any:
        """A cell of a notebook under %run. It too goes on after an error."""
        statements: list[Statement] = []
        self._forgive(
            lambda: statements.extend(self._statements.of(source, quiet=True))
        )
        for statement in statements:
            self._forgive(statement)
        return ExecutionResult(None)

    def _try(self, step: Step, action: Callable[[], None]) -> None:
        if reason := self._order.left_out.get(step):
            return self._report(Failed(step, f"Stopped because {reason}."))
        self._step = step
        self._report(Began(step))
        self._forgive(action)
        self._collector.note_variables()
        # The grader's samples might blame a later statement for this one's memory.
        if self._process.memory_info().rss > self._order.limits.memory_mb * 1e6:
            self._report(Ended("memory"))

    def _forgive(self, action: Callable[[], None]) -> None:
        try:
            action()
        except BaseException as error:
            self._fail(error)

    def _fail(self, error: BaseException | None) -> None:
        message = type(error).__name__
        with contextlib.suppress(Exception):  # the student may have written its __str__
            message += f": {error}"
        self._report(Failed(self._step, message.replace(self._home, "~")[:500]))

    def _hand_in(self, name: str, answer: Any) -> None:
        self._collector.note_check(name, answer)
        self._report(Began(self._step))  # a function's trial was a step of its own


class _Collector:
    """Reports each answer as it was checked, and as its variable last held it."""

    def __init__(
        self, order: Order, report: Callable[[Event], None], variables: dict[str, Any]
    ) -> None:
        self._calls, self._left_out = order.job.calls, order.left_out
        self._report, self._variables = report, variables
        self._latest: dict[str, Any] = {}
        self._reported: dict[str, Attempt] = {}
        self._trials: Counter[str] = Counter()
        self._stopped: dict[str, tuple[Any, str]] = {}

    def note_check(self, name: str, answer: Any) -> None:
        if name in self._calls and not answers.is_blank(answer):
            self._report(Answered(name, True, self._attempt(name, answer)))

    def note_variables(self, *, in_place_too: bool = False) -> None:
        """A blank never replaces an answer, nor `odds = odds(p)` a function."""
        for name, calls in self._calls.items():
            value, before = self._variables.get(name), self._latest.get(name)
            if (value is before and not in_place_too) or answers.is_blank(value):
                continue
            if calls is None:
                self._latest[name], attempt = value, self._attempt(name, value)
                if attempt != self._reported.get(name):
                    self._reported[name] = attempt
                    self._report(Answered(name, False, attempt))
            elif callable(value) or not callable(before):
                self._latest[name] = value

    def call_functions(self) -> None:
        for name, function in self._latest.items():
            if self._calls[name] is not None:
                self._report(Answered(name, False, self._attempt(name, function)))

    def _attempt(self, name: str, given: Any) -> Attempt:
        calls = self._calls[name]
        if calls is None:
            return answers.attempt(given, None)
        self._trials[name] += 1
        step = Step(name, self._trials[name])
        if step in self._left_out:
            self._stopped[name] = given, self._left_out[step]
        # A function that had to be stopped is not called again until it is redefined.
        if name in self._stopped and self._stopped[name][0] is given:
            return [Answer("error", f"{self._stopped[name][1]}.")] * len(calls)
        self._report(Began(step))
        return answers.attempt(given, calls)


def _refuse_input(*prompt: object) -> NoReturn:
    raise EOFError("input() cannot be used: nobody is there to type during grading.")
