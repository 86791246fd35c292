"""Notes for the instructor alone, on near copies and on answers that were typed in.

A notebook is compared by its short runs of code tokens, and by its short runs of words.
Runs from the issued notebook or from a lesson are set aside first, because independent
answers to short questions share those.
"""

import json
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from course_lib.homework.questions import Question

from ...homework.cells import released
from ...homework.source import Homework
from ...homework.typed_in import typed_in
from ...notebooks import catalogue
from ..results import Result
from ..roster.students import Student

_TOKEN = re.compile(r"""#.*|("[^"\n]*"|'[^'\n]*'|\.?\w+|\S)""")
_BOUND = re.compile(r"(?m)(?:^|\bfor )([\w, ()]{1,80}?) ?(?:=(?!=)| in )|\bdef (.*)")
#: Each notebook is looked up under this many of its runs, and each run leads to this
#: many earlier notebooks at most. That keeps the time linear in the size of the class.
_KEYS = 24
_PER_KEY = 20


@dataclass(frozen=True)
class _Likeness:
    """Near copies share `least` runs of this `length`, and `share` of all their runs."""

    what: str
    length: int
    least: int
    share: float

    def runs(self, texts: Iterable[list[str]]) -> set[int]:
        return {
            zlib.crc32(" ".join(tokens[i : i + self.length]).encode(errors="replace"))
            for tokens in texts
            for i in range(len(tokens) - self.length + 1)
        }

    def holds(self, one: np.ndarray, other: np.ndarray) -> bool:
        shared = len(np.intersect1d(one, other, assume_unique=True))
        return shared >= max(self.least, self.share * (len(one) + len(other) - shared))


_CODE = _Likeness("code", length=8, least=100, share=0.7)
_WRITING = _Likeness("writing", length=5, least=25, share=0.4)


class _Work(NamedTuple):
    student: Student
    runs: dict[_Likeness, np.ndarray]


def notes(
    homework: Homework,
    results: Iterable[tuple[Student, Result]],
    other_editions: Iterable[Homework] = (),
) -> dict[str, list[str]]:
    """What to tell the instructor of each student, by key. It changes no mark."""
    issued, solved = (_own_cells(homework, solutions) for solutions in (False, True))
    common = {k: runs | _taught()[k] for k, runs in _runs(*issued).items()}
    for other in other_editions:
        for likeness, runs in _runs(*_own_cells(other, False)).items():
            common[likeness] |= runs
    measured = {n for n, q in homework.questions.items() if _needs_computing(q)}
    measured -= typed_in(solved[0])

    def distinctive(code: list[str], writing: list[str]) -> dict[_Likeness, np.ndarray]:
        """Sorted arrays, which hold a large class in little memory."""
        own = {k: runs - common[k] for k, runs in _runs(code, writing).items()}
        return {k: np.array(sorted(runs), np.uint32) for k, runs in own.items()}

    found: dict[str, list[str]] = defaultdict(list)
    works = []
    stamped = False
    unstamped = []
    for student, result in results:
        pieces = [
            *(p for work in result.written.values() for p in work),
            *result.unplaced,
        ]
        writing = [piece.content for piece in pieces if piece.kind == "markdown"]
        stamped |= bool(result.edition)
        if result.file and not result.edition:
            unstamped.append(student.key)
        works.append(_Work(student, distinctive(result.code, writing)))
        if bare := sorted(typed_in(result.code) & measured, key=homework.names.index):
            found[student.key].append(f"typed in as bare numbers: {', '.join(bare)}")
    if stamped:
        note = "unlike others, it has no edition stamp, so it may be older"
        for key in unstamped:
            found[key].append(note)

    for likeness, model in distinctive(*solved).items():
        others = []
        for work in works:
            if likeness.holds(work.runs[likeness], model):
                note = f"the {likeness.what} is a near copy of the model solution"
                found[work.student.key].append(note)
            else:
                others.append(work)
        for group in _groups(others, likeness):
            for student in group:
                note = f"the {likeness.what} is a near copy of {_names(group, student)}"
                found[student.key].append(note)
    return dict(found)


def _needs_computing(question: Question) -> bool:
    """A count, a choice or a round number such as 0.25 may be found by thought."""
    values = np.array(question.right[0].values)
    rounded = np.array([float(f"{value:.3g}") for value in values])
    return not question.exact and not np.allclose(values, rounded, rtol=1e-9, atol=0)


def _groups(works: list[_Work], likeness: _Likeness) -> list[list[Student]]:
    """Each notebook joins the group of an earlier one that it resembles, if any."""
    index: dict[int, list[int]] = defaultdict(list)
    groups: dict[int, list[Student]] = defaultdict(list)
    leaders: list[int] = []
    for i, work in enumerate(works):
        runs = work.runs[likeness]
        keys = runs[:_KEYS].tolist()  # the smallest hashes: near copies share most
        likely = Counter(j for key in keys for j in index[key]).most_common(5)
        alike = (j for j, _ in likely if likeness.holds(runs, works[j].runs[likeness]))
        match = next(alike, None)
        leaders.append(i if match is None else leaders[match])
        groups[leaders[i]].append(work.student)
        for key in keys:
            if len(index[key]) < _PER_KEY:
                index[key].append(i)
    return [group for group in groups.values() if len(group) > 1]


def _names(group: list[Student], but: Student) -> str:
    shown = [f"{s.name} {s.lms_id}".strip() for s in group[:4] if s is not but][:3]
    more = len(group) - 1 - len(shown)
    return f"that of {', '.join(shown)}" + (f" and {more} more" if more else "")


def _own_cells(homework: Homework, solutions: bool) -> tuple[list[str], list[str]]:
    cells = released(homework, solutions=solutions)
    return [c.text for c in cells if c.is_code], [
        c.text for c in cells if not c.is_code
    ]


@cache
def _taught() -> dict[_Likeness, set[int]]:
    code: list[str] = []
    writing: list[str] = []
    for lesson in catalogue.lessons():
        for cell in json.loads(lesson.with_suffix(".ipynb").read_bytes())["cells"]:
            (code if cell["cell_type"] == "code" else writing).append(
                "".join(cell["source"])
            )
    return _runs(code, writing)


def _runs(code: list[str], writing: list[str]) -> dict[_Likeness, set[int]]:
    """Layout, comments, quotes and the names of variables make no difference to code."""
    code = [cell[:20_000] for cell in code]
    bound = {
        name
        for cell in code
        for match in _BOUND.finditer(cell)
        for name in re.findall(r"\w+", match[1] or match[2])
    }
    tokens = [
        ["_" if t in bound else t.replace("'", '"') for t in _TOKEN.findall(cell) if t]
        for cell in code
    ]
    words = [re.findall(r"\w+", text.casefold()) for text in writing]
    return {_CODE: _CODE.runs(tokens), _WRITING: _WRITING.runs(words)}
