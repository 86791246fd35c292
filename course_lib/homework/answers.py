"""Reduce whatever a student gives to plain numbers or text, as it stands just now."""

import math
import re
from collections.abc import Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from numbers import Real
from typing import Any, Literal

import numpy as np

from .arguments import decode

MAX_VALUES = 10_000
_SHAPES_CLASH = re.compile("matmul: |not aligned|could not be broadcast together")

#: For a function, the encoded arguments of each call. None for any other answer.
Calls = list[list[Any]] | None


@dataclass(frozen=True)
class Answer:
    """`text` is the answer itself, the name of an "other" type, or an error."""

    kind: Literal["blank", "numbers", "text", "other", "error"]
    text: str = ""
    shape: tuple[int, ...] = ()
    values: tuple[float, ...] = ()

    @property
    def form(self) -> "Answer":
        """The kind and the shape, without the value."""
        return Answer(self.kind, shape=self.shape)

    def describe(self) -> str:
        if self.kind == "other":
            return f"a {self.text} that does not hold plain numbers"
        if self.kind == "text":
            return "text"
        if len(self.shape) > 1:
            return f"a {' by '.join(map(str, self.shape))} table of numbers"
        return f"{math.prod(self.shape)} numbers" if self.shape else "one number"


BLANK, NONE = Answer("blank"), Answer("blank", "None")

#: A value gives one answer, and a function gives one for each call.
Attempt = list[Answer]


def attempt(given: Any, calls: Calls) -> Attempt:
    if calls is None:
        return [plain(given)]
    return [_result(given, arguments) for arguments in calls]


def is_blank(value: Any) -> bool:
    """True for `...` and None, a list that holds them, and a function's empty stub."""
    if code := getattr(value, "__code__", None):
        return (
            not code.co_names and Ellipsis in code.co_consts and len(code.co_code) < 9
        )
    items = value if isinstance(value, list | tuple) and value else [value]
    return any(item is None or item is Ellipsis for item in items[:MAX_VALUES])


def plain(value: Any) -> Answer:
    """A float, NumPy value, list, dict, Series or table all come out the same way."""
    if is_blank(value):
        return NONE if value is None else BLANK
    try:
        array = np.squeeze(as_array(value))
        if array.size > MAX_VALUES:
            return Answer("numbers", shape=array.shape)
        items = array.ravel().tolist()
        if array.ndim == 0 and isinstance(items[0], str):
            return Answer("text", " ".join(items[0][:200].casefold().split()))
        if all(isinstance(item, Real | Decimal | np.bool_) for item in items):
            return Answer("numbers", shape=array.shape, values=tuple(map(float, items)))
    except Exception:  # any object at all may arrive here
        pass
    return Answer("other", type(value).__name__[:80])


def as_array(value: Any) -> np.ndarray:
    """Parts of unequal size, as in (se, [low, high]), are laid end to end."""
    if isinstance(value, Mapping):
        value = value.values()
    if not isinstance(value, list | tuple | ValuesView) or not value:
        return np.asarray(value)
    parts = [np.squeeze(as_array(part)) for part in value]
    if len({part.shape for part in parts}) == 1:
        return np.array(parts)
    return np.concatenate([part.ravel() for part in parts])


def _result(function: Any, arguments: list[Any]) -> Answer:
    if is_blank(function):
        return BLANK
    if not callable(function):
        return Answer("error", "it is not a function. Give its bare name.")
    try:
        return plain(function(*map(decode, arguments)))
    except Exception as error:
        if isinstance(error, ValueError) and _SHAPES_CLASH.search(str(error)):
            return Answer("error", _about_shapes(arguments, str(error)))
        return Answer("error", f"{type(error).__name__}: {error}"[:300])


def _about_shapes(arguments: list[Any], error: str) -> str:
    """NumPy's own words for this help only those who know its insides."""
    arrays = [x for x in map(decode, arguments) if getattr(x, "ndim", 0)]
    given = ", ".join(str(array.shape) for array in arrays)
    rule = "In a @ b, each row of a must be as long as b."
    if "broadcast" in error:
        rule = "Signs such as * and + work term by term. For a sum of products, use @."
    shapes = f" It was given arrays of the shapes {given}." if given else ""
    return f"it combines two arrays whose shapes do not fit. {rule}{shapes}"
