"""What a homework's source calls, inside its KEY blocks, to declare the questions.

Each call leaves a record in its cell's output, and release reads the key from there.
docs/homework.md describes the form of a source notebook.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
from IPython.display import display

from . import answers, arguments
from .judge import CORRECT, judge
from .questions import Case, Question, Written

RECORD = "course_key"


@dataclass(frozen=True)
class Declaration:
    """What one call declares: a question of either kind, or some files."""

    question: Question | None = None
    written: Written | None = None
    files: tuple[str, ...] = ()


def question(
    name: str,
    answer: Any,
    *,
    points: float,
    hint: str = "",
    mistakes: Mapping[str, Any] | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    shown: Sequence[tuple] = (),
    unseen: Sequence[tuple] = (),
    hidden: bool = False,
) -> None:
    """Declare that the variable `name` must hold `answer`.

    `mistakes` maps a hint to the wrong answer that earns it. If `answer` is a function,
    so is each mistake; the self-check calls it with each tuple of arguments in `shown`,
    and grading adds those in `unseen`.

    Numbers must agree within `rtol` (0.5% by default) or `atol`, whichever is wider.
    If neither is given, an answer of integer or Boolean type must agree exactly.

    The self-check of a `hidden` question confirms only the answer's form.
    """
    _check_points(name, [points])
    function, mistakes = callable(answer), mistakes or {}
    if function != bool(shown) or function != bool(unseen):
        raise ValueError(
            f"{name}: give shown= and unseen= if, and only if, it is a function."
        )
    if not all(isinstance(call, tuple) for call in [*shown, *unseen]):
        raise ValueError(
            f"{name}: give each call's arguments as a tuple, such as (x,)."
        )
    calls = [arguments.encode(call) for call in [*shown, *unseen]] or [None]
    cases = [
        _case(name, answer, mistakes, call, unseen=function and i >= len(shown))
        for i, call in enumerate(calls)
    ]

    untoleranced = rtol is None and atol is None
    dtype = None if function else answers.as_array(answer).dtype.kind
    exact = (untoleranced and dtype in ("b", "i", "u")) or cases[0].right.kind == "text"
    if rtol is None:
        rtol = 0.005 if untoleranced and not exact else 0.0
    if atol is None:
        atol = 1e-6 if exact else 1e-12
    if not (0 <= rtol < 1 and atol > 0):
        raise ValueError(f"{name}: rtol must be from 0 to below 1, and atol above 0.")

    made = Question(name, points, hint, rtol, atol, exact, function, cases, hidden)
    _verify(made, sys._getframe(1).f_globals.get(name), mistakes)
    made = replace(made, asks=_asks(made, truth=dtype == "b"))
    _emit(f"✓ {name}: the solution passes its check.", Declaration(question=made))


def written(name: str, *, rubric: Mapping[str, float]) -> None:
    """Declare a question for the instructor to mark: points for each thing it says."""
    _check_points(name, list(rubric.values()))
    record = Declaration(written=Written(name, list(rubric.items())))
    _emit(f"✎ {name}: marked by the instructor.", record)


def files(*names: str) -> None:
    """Declare data files beside the source, which students and grading both need."""
    _emit(f"Issued with: {', '.join(names)}", Declaration(files=names))


def _case(
    name: str, answer: Any, mistakes: Mapping[str, Any], call: Any, *, unseen: bool
) -> Case:
    def result(given: Any) -> answers.Answer:
        return answers.attempt(given, None if call is None else [call])[0]

    right = result(answer)
    if right.kind != "text" and (not right.values or np.isnan(right.values).any()):
        raise ValueError(
            f"{name}: the solution fails its own check. It must give text, or up to "
            f"{answers.MAX_VALUES} numbers with no NaN, but it gives {right}."[:400]
        )
    wrong = [(hint, result(mistake)) for hint, mistake in mistakes.items()]
    return Case(call, unseen, right, wrong)


def _verify(made: Question, solution: Any, mistakes: Mapping[str, Any]) -> None:
    """Hand in the solution, and then make each mistake, as a student would."""
    check = made.full_check()
    verdict = judge(check, answers.attempt(solution, check.calls))
    if verdict != CORRECT:
        raise ValueError(
            f"{made.name}: the solution fails its own check. The variable {made.name} "
            f"must hold the answer, the same every time. {verdict.message}"
        )
    for hint, mistake in mistakes.items():
        verdict = judge(check, answers.attempt(mistake, check.calls))
        if not verdict.message.endswith(hint):
            raise ValueError(
                f"{made.name}: the mistake {hint!r} is not recognised. Making it gives: "
                f"{verdict.message}"
            )


def _asks(made: Question, *, truth: bool) -> str:
    name, right = made.name, made.cases[0].right
    bounds = [f"{100 * made.rtol:g}%"] if made.rtol else []
    if made.atol > 1e-12 or not bounds:
        bounds.append(np.format_float_positional(made.atol, trim="-"))
    within = "exactly" if made.exact else f"to within {' or '.join(bounds)}"
    if made.function:
        return f"Define `{name}`. It is checked {within}, and graded on new inputs too."
    if right.kind == "text":
        return f"Set `{name}` to text, in quotes."
    if truth:
        many = f", {len(right.values)} in a list" if right.shape else ""
        return f"Set `{name}` to `True` or `False`{many}."
    return f"Set `{name}` to {right.describe()}, {within}."


def _check_points(name: str, points: list[float]) -> None:
    if not points or not all(isinstance(p, int | float) and p > 0 for p in points):
        raise ValueError(f"{name}: points must be numbers above zero; got {points}.")


def _emit(note: str, record: Declaration) -> None:
    # As text, because a notebook's own JSON has no way to write an infinite answer.
    metadata = {RECORD: json.dumps(asdict(record))}
    display({"text/plain": note}, metadata=metadata, raw=True)
