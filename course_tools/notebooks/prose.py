"""Hold the numbers in a notebook's prose to what its code computes.

docs/authors.md describes the markers. This runs in the notebook's own kernel, where the
rest of the package may not be installed.
"""

import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np

#: Numbers that define a method, and so are not results.
CONSTANTS = {"0.5", "0.05", "0.95", "1.96", "0.025", "0.975"}
CONSTANTS |= {"0%", "2.5%", "5%", "50%", "95%", "97.5%", "100%"}

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
MARKER = re.compile(r"<!--(?:=(.*?)|\s*given\s*)-->", re.S)
NOT_PROSE = re.compile(
    r"`[^`\n]*`|\]\([^)]*\)|^\s*(?:[-*]|\d+\.) |(?!(?<=10)\^)[_^]\{?\d\}?", re.M
)
NUMBER = re.compile(
    r"""(?<![\w.%])
    (?P<sign>[-−]\ ?|–)?
    (?P<digits>\d+(?:(?P<comma>,|\{,\})\d{3}(?!\d))*(?:\.\d+)?|\.\d+)
    (?:[eE](?P<e>[-+]?\d+)|(?P<times>\s*\\(?:times|cdot)\s*10\^)(?P<power>\{-?\d+\}|\d))?
    (?P<percent>\s?\\?%|\ per\ ?cent\b)?""",
    re.X,
)
#: In a formula, a hyphen and a space make a minus. In words they make a dash.
_DASH = re.compile(r"\$+[^$]*\$+|(?P<dash>- )")

Names = dict[str, Any]
#: A text of a cell: "source" or a key of its metadata, and which item if that is a list.
Part = tuple[str, int]


class Finding(NamedTuple):
    """Something to say about `text[start:end]`.

    stale     a marked number that is no longer right. `value` is the right one.
    false     a claim that is false, or a marker that cannot be tested
    unmarked  a decimal or a percentage with no marker
    other     a whole number with no marker, or a number that is marked as given
    style     what only the course's own notebooks must avoid
    """

    kind: Literal["stale", "false", "unmarked", "other", "style"]
    problem: str
    start: int = 0
    end: int = 0
    value: float = 0


def parts(cell: dict[str, Any]) -> Iterator[tuple[Part, str]]:
    """All that a reader of the page or the slides will see as prose."""
    if cell["cell_type"] == "markdown":
        yield ("source", 0), cell["source"]
    for key in ("slide", "say", "answer", "alt", "caption"):
        value = cell["metadata"].get(key, [])
        for item, text in enumerate(value if isinstance(value, list) else [value]):
            yield (key, item), str(text)


def check(
    cells: list[dict[str, Any]], namespace: Names, *, strict: bool = False
) -> Iterator[tuple[int, Part, Finding]]:
    """`namespace` is the notebook's own, after its last cell has run.

    A cell's Python blocks are run where a marker may rest on them, or if `strict`.
    """
    for index, cell in enumerate(cells):
        names, texts = dict(namespace), list(parts(cell))
        has_marker = any("<!--=" in text for _, text in texts)
        for part, text in texts:
            found = (
                _run_blocks(text, names)
                if part[0] == "source" and (strict or has_marker)
                else []
            )
            for finding in found + findings(text, names):
                yield index, part, finding


def notebook_problems(nb: Any, namespace: Names, *, strict: bool = True) -> list[str]:
    """The course's own notebooks are checked `strict`ly: each result needs a marker."""
    faults = ("stale", "false", "unmarked", "style") if strict else ("stale", "false")
    return [
        f"cell {index + 1}: {finding.problem}"
        for index, _, finding in check(nb.cells, namespace, strict=strict)
        if finding.kind in faults
    ]


def findings(text: str, names: Names) -> list[Finding]:
    text, found, start = FENCE.sub(_blank, text), list[Finding](), 0
    plain = MARKER.sub(_blank, text)
    plain = _DASH.sub(lambda x: _blank(x) if x["dash"] else x[0], plain)
    for marker in MARKER.finditer(text):
        numbers = _numbers(plain, start, marker.start())
        words, start = " ".join(text[start : marker.start()].split()[-8:]), marker.end()
        if not text[: marker.start()].rpartition("\n")[2].strip():
            problem = f"{marker[0]} starts a line, which breaks the paragraph"
            found.append(Finding("style", problem, *marker.span()))
        if marker[1] is None:
            found += _unmarked(numbers[:-1])
            found += [Finding("other", n[0], *n.span()) for n in numbers[-1:]]
            continue
        expression = marker[1].strip()
        claim = f'"{words}" rests on {expression}'
        try:
            values = np.ravel(eval(f"({expression})", names))
            count = 0 if values.dtype == bool else len(values)
            if count > len(numbers) or not np.isfinite(values.astype(float)).all():
                raise ValueError(f"no numbers that fit here: {values}")
        except Exception as error:  # an author's expression can raise anything
            found.append(
                Finding("false", f"{claim}, which gives {error!r}", *marker.span())
            )
            continue
        if not count and not values.all():
            found.append(Finding("false", f"{claim}, which is false", *marker.span()))
        loose = len(numbers) - count
        found += _unmarked(numbers[:loose])
        for number, value in zip(numbers[loose:], map(float, values), strict=False):
            if not agrees(number, value):
                problem = (
                    f"the prose says {number[0]} but {expression} gives {value:.6g}"
                )
                found.append(Finding("stale", problem, *number.span(), value))
    return found + _unmarked(_numbers(plain, start, len(text)))


def agrees(number: re.Match[str], value: float) -> bool:
    """Whether the value rounds to the number as it is written."""
    digits = re.sub(r"[{,}]", "", number["digits"])
    power = int(number["e"] or (number["power"] or "0").strip("{}"))
    power -= 2 if number["percent"] else 0
    quoted = Decimal(("-" if number["sign"] else "") + digits).scaleb(power)
    last_place = 10.0 ** int(quoted.as_tuple().exponent)
    return abs(float(quoted) - value) <= 0.500001 * last_place


def _numbers(text: str, start: int, end: int) -> list[re.Match[str]]:
    return list(NUMBER.finditer(" " * start + NOT_PROSE.sub(_blank, text[start:end])))


def _unmarked(numbers: list[re.Match[str]]) -> list[Finding]:
    return [
        Finding("unmarked", f"{n[0]} has no marker", *n.span())
        if "." in n["digits"] or n["percent"]
        else Finding("other", n[0], *n.span())
        for n in numbers
        if n["digits"] + ("%" if n["percent"] else "") not in CONSTANTS
    ]


def _run_blocks(text: str, names: Names) -> list[Finding]:
    with warnings.catch_warnings(record=True) as caught:
        for block in FENCE.finditer(text):
            try:
                exec(block[2] if block[1] == "python" else "", names)
            except Exception as error:
                return [
                    Finding("false", f"a Python block gives {error!r}", *block.span())
                ]
    return [Finding("style", f"a Python block warns: {w.message}") for w in caught]


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
