"""Read a cell's `show`, which picks what its slide displays. Faults raise ValueError."""

import re
from dataclasses import dataclass, field, replace
from typing import TypeVar

from ...notebooks.outputs import CellOutput
from . import blocks
from .blocks import Block

T = TypeVar("T")
KINDS = ("output", "code", "formula", "list", "table", "picture", "paragraph")


@dataclass(frozen=True)
class Cut:
    """How much of a table, a list or a text to keep. Rows count from 1."""

    rows: tuple[int, ...] = ()
    columns: tuple[str, ...] = ()
    digits: int | None = None

    def keep_rows(self, rows: list[T]) -> list[T]:
        return pick(rows, self.rows, "row")


@dataclass
class Choice:
    #: One of KINDS, or "" for whatever the slide would show anyway.
    kind: str = ""
    numbers: tuple[int, ...] = ()
    cut: Cut = Cut()


@dataclass
class Show:
    choices: list[Choice] = field(default_factory=lambda: [Choice()])
    #: For a control, the labels of the only positions to draw.
    stops: dict[str, list[str]] = field(default_factory=dict)


@dataclass(frozen=True)
class Excerpt:
    output: CellOutput
    cut: Cut = Cut()


#: Something on a slide: Markdown, or what a code cell put out.
Exhibit = Block | Excerpt


def parse(text: str) -> Show:
    show = Show()
    for clause in filter(None, map(str.strip, text.split(";"))):
        word, _, rest = clause.partition(" ")
        if word in KINDS:
            named = [choice for choice in show.choices if choice.kind]
            show.choices = [*named, Choice(word, _numbers(rest))]
        elif clause == "nothing":
            show.choices = []
        elif word == "stops" and " " in rest:
            control, _, labels = rest.partition(" ")
            show.stops[control] = _words(labels)
        elif word in ("rows", "columns", "digits") and rest and show.choices:
            show.choices[-1].cut = _narrowed(show.choices[-1].cut, word, rest)
        else:
            raise ValueError(
                f"show cannot hold {clause!r}. It takes {', '.join(KINDS)}, nothing, "
                "rows, columns, digits and stops, with semicolons between them."
            )
    return show


def select(show: Show, available: list[Exhibit], usual: list[Exhibit]) -> list[Exhibit]:
    selected = []
    for choice in show.choices:
        pieces = usual
        if choice.kind:
            pieces = [piece for piece in available if kind_of(piece) == choice.kind]
            if not pieces:
                raise ValueError(f"this cell has no {choice.kind} to show.")
        chosen = pick(pieces, choice.numbers, choice.kind)
        selected += [_cut(piece, choice.cut) for piece in chosen]
    return selected


def kind_of(piece: Exhibit) -> str:
    return piece.kind if isinstance(piece, Block) else "output"


def pick(things: list[T], numbers: tuple[int, ...], noun: str) -> list[T]:
    for number in numbers:
        if not 1 <= number <= len(things):
            raise ValueError(f"there is no {noun} {number}, only {len(things)}.")
    return [things[number - 1] for number in numbers] or things


def _cut(piece: Exhibit, cut: Cut) -> Exhibit:
    if isinstance(piece, Excerpt):
        return Excerpt(piece.output, cut)
    if cut.columns or cut.digits is not None:
        raise ValueError("columns and digits are for the output of code.")
    if not cut.rows:
        return piece
    lines = piece.text.split("\n")
    if piece.kind == "list":
        lines = cut.keep_rows(blocks.items(piece))
    elif piece.kind == "table":
        lines[2:] = cut.keep_rows(lines[2:])
    elif piece.kind == "code":
        lines[1:-1] = cut.keep_rows(lines[1:-1])
    else:
        raise ValueError(f"a {piece.kind} has no rows.")
    return Block(piece.kind, "\n".join(lines))


def _narrowed(cut: Cut, word: str, rest: str) -> Cut:
    if word == "rows":
        return replace(cut, rows=_numbers(rest))
    if word == "columns":
        return replace(cut, columns=tuple(_words(rest)))
    return replace(cut, digits=_numbers(rest)[0])


def _numbers(text: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for word in text.replace(",", " ").split():
        if not (span := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", word)):
            raise ValueError(f"show needs numbers such as 1-3, 7 in place of {text!r}.")
        first, last = sorted([int(span[1]), int(span[2] or span[1])])
        numbers += range(first, last + 1)
    return tuple(numbers)


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",")]
