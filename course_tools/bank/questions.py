"""A question of the bank, and how it is drawn."""

import re
import traceback
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from inspect import cleandoc
from pathlib import Path

import numpy as np

from ..errors import CourseError
from ..notebooks.catalogue import QUESTIONS
from ..questions.form import Draw, Figure, Option, Part, Passage
from .inventing import DrawAgain

Function = Callable[[np.random.Generator], Iterable[str | Figure | Part]]
SHIPPED = QUESTIONS
_TRIES = 500
_NOT_A_NUMBER = re.compile(r"(?<![\w\\])nan\b|\bnp\.(?:float|int)\d+\(")


@dataclass(frozen=True)
class Question:
    function: Function
    lessons: tuple[int, ...]
    minutes: int

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def file(self) -> Path:
        return Path(self.function.__code__.co_filename)

    @property
    def is_own(self) -> bool:
        """Whether an instructor wrote it."""
        return self.file.parent != SHIPPED

    @property
    def is_long(self) -> bool:
        return len(self.lessons) > 1

    def draws(self, seed: Sequence[int], count: int) -> list[Draw]:
        """Each depends on the seed, its own number and this question, and on no other."""
        own = zlib.crc32(self.name.encode())
        with self.blamed():
            found = [
                self._draw(np.random.default_rng([own, i, *seed])) for i in range(count)
            ]
            if any(draw.form != found[0].form for draw in found):
                raise ValueError("its parts, points or options vary between draws")
        return found

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Whatever goes wrong inside is reported with this question's name and line."""
        code = self.function.__code__
        try:
            yield
        except Exception as error:
            place = place_of(error, code.co_filename, code.co_firstlineno)
            raise CourseError(f"{place}, question {self.name}: {said(error)}") from None

    def _draw(self, rng: np.random.Generator) -> Draw:
        refusals = Counter[str]()
        for _ in range(_TRIES):
            try:
                blocks = list(self.function(rng) or [])
            except DrawAgain as reason:
                refusals[str(reason)] += 1
            else:
                passages = _passages(blocks, rng)
                return Draw(self.name, passages, self.lessons, self.minutes)
        most = refusals.most_common(1)[0][0]
        raise ValueError(f"none of {_TRIES} draws was fair, most often because {most}")


def question(
    *, lesson: int | Sequence[int], minutes: int
) -> Callable[[Function], Question]:
    """Make a question of a function of `rng` that yields text, figures and parts.

    A long question gives a list of the lessons that it joins.
    """
    lessons = tuple(sorted(lesson)) if isinstance(lesson, list | tuple) else (lesson,)
    if not lessons or not all(type(n) is int and n > 0 for n in [*lessons, minutes]):
        raise ValueError("lesson and minutes must be whole numbers above 0")
    return lambda function: Question(function, lessons, minutes)  # type: ignore[arg-type]


def place_of(error: Exception, file: str, line: int | None = None) -> str:
    """The file, and the last of its lines that led to the error."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [line, *(frame.lineno for frame in frames if frame.filename == file)]
    line = getattr(error, "lineno", None) or lines[-1]
    return Path(file).name + (f", line {line}" if line else "")


def said(error: Exception) -> str:
    plain = isinstance(error, ValueError)
    return (str(error) if plain else f"{type(error).__name__}: {error}").rstrip(
        "."
    ) + "."


def _passages(blocks: list, rng: np.random.Generator) -> list[Passage]:
    if not blocks or not isinstance(blocks[-1], Part):
        raise ValueError("it must end by yielding a number, choice, several or written")
    passages = [Passage()]
    for block in blocks:
        if not isinstance(block, str | Figure | Part):
            raise ValueError(f"it yields a {type(block).__name__}, and not text")
        if found := _NOT_A_NUMBER.search(
            block if isinstance(block, str) else _words(block)
        ):
            raise ValueError(f"its text holds {found[0]!r}. Write numbers with num()")
        if isinstance(block, Part):
            passages[-1].parts.append(_with_options_dealt(block, rng))
            continue
        if passages[-1].parts:
            passages.append(Passage())
        passages[-1].stem.append(cleandoc(block) if isinstance(block, str) else block)
    return passages


def _words(block: Figure | Part) -> str:
    if isinstance(block, Figure):
        return block.alt
    options = [f"{option.text} {option.why}" for option in block.options]
    return " ".join([block.ask, block.solution, *options])


def _with_options_dealt(part: Part, rng: np.random.Generator) -> Part:
    if not part.offered:
        return part
    options = [part.options[i] for i in rng.permutation(len(part.options))]
    if part.kind == "choice":
        options = _offer(options, part.offered, rng)
    options = [options[i] for i in rng.permutation(len(options))]
    # Options that only name rows of a table, as "Batch 2" does, stay in its order.
    if all(re.fullmatch(r"[A-Z][a-z]+ (\d+|[A-Z])|[A-Z]", o.text) for o in options):
        options.sort(key=lambda option: (len(option.text), option.text))
    return replace(part, options=tuple(options))


def _offer(options: list[Option], count: int, rng: np.random.Generator) -> list[Option]:
    """Choose among spare wrong options so that the right one can have any rank in size."""
    (right,) = (option for option in options if option.is_right)
    wrong = [option for option in options if not option.is_right]
    smaller = [option for option in wrong if _size(option) < _size(right)]
    larger = [option for option in wrong if option not in smaller]
    below = int(np.clip(rng.integers(count), count - 1 - len(larger), len(smaller)))
    return [right, *smaller[:below], *larger[: count - 1 - below]]


def _size(option: Option) -> float:
    return len(option.text) if option.value is None else option.value
