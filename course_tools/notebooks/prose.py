"""Hold the numbers in a notebook's prose to what its code computes.

docs/authors.md describes the markers. In the course's own notebooks, which are checked
`strict`ly, a result must also have a marker.
"""

import re
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import numpy as np
from nbformat import NotebookNode

#: Numbers that define a method, and so are not results.
CONSTANTS = {"0.5", "0.05", "0.95", "1.96", "0.025", "0.975"}
CONSTANTS |= {"0%", "2.5%", "5%", "50%", "95%", "97.5%", "100%"}

FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.S | re.M)
MARKER = re.compile(r"<!--(?:=(.*?)|\s*given\s*)-->", re.S)
NOT_PROSE = re.compile(r"`[^`\n]*`|\]\([^)]*\)|^\s*(?:[-*]|\d+\.) |[_^]\{?\d\}?", re.M)
NUMBER = re.compile(
    r"""(?<![\w.])
    (?P<sign>[-−]\ ?)?
    (?P<digits>\d+(?:(?:,|\{,\})\d{3}(?!\d))*(?:\.\d+)?)
    (?:e(?P<e>-?\d+)|\s*\\times\s*10\^?\{(?P<power>-?\d+)\})?
    (?P<percent>\\?%)?""",
    re.X,
)

Names = dict[str, Any]


def numbers(text: str) -> list[re.Match[str]]:
    return list(NUMBER.finditer(NOT_PROSE.sub(" ", re.sub(r"10\^\{", "10{", text))))


def agrees(number: re.Match[str], value: float) -> bool:
    """Whether the value rounds to the number as it is written."""
    digits = re.sub(r"[{,}]", "", number["digits"])
    power = int(number["e"] or number["power"] or 0) - (2 if number["percent"] else 0)
    quoted = Decimal(("-" if number["sign"] else "") + digits).scaleb(power)
    last_place = 10.0 ** int(quoted.as_tuple().exponent)
    return abs(float(quoted) - value) <= 0.500001 * last_place


def unmarked(found: list[re.Match[str]]) -> list[str]:
    """Complain of each decimal or percentage that no marker vouches for."""
    return [
        f"{number[0]} has no marker"
        for number in found
        if ("." in number["digits"] or number["percent"])
        and number["digits"] + ("%" if number["percent"] else "") not in CONSTANTS
    ]


def text_problems(text: str, names: Names, *, strict: bool = True) -> list[str]:
    problems, loose, start = [], [], 0
    for marker in MARKER.finditer(text):
        before, start = text[start : marker.start()], marker.end()
        found = numbers(before)
        if strict and not text[: marker.start()].rpartition("\n")[2].strip():
            problems.append(f"{marker[0]} starts a line, which breaks the paragraph")
        if marker[1] is None:
            loose += found[:-1]
            continue
        words, expression = " ".join(before.split()[-8:]), marker[1].strip()
        try:
            values = np.ravel(eval(f"({expression})", names))
        except Exception as error:  # an author's expression can raise anything
            problems.append(f'"{words}" rests on {expression}, which gives {error!r}')
            continue
        if values.dtype == bool:
            if not values.all():
                problems.append(f'"{words}" rests on {expression}, which is false')
            loose += found
            continue
        quoted = found[-len(values) :]
        if len(quoted) != len(values) or not all(map(agrees, quoted, values)):
            said = ", ".join(number[0] for number in quoted)
            computed = ", ".join(f"{value:.6g}" for value in values)
            problems.append(f"the prose says {said} but {expression} is {computed}")
        loose += found[: -len(values)]
    if strict:
        problems += unmarked(loose + numbers(text[start:]))
    return problems


def cell_problems(source: str, names: Names, *, strict: bool = True) -> list[str]:
    """Run the cell's Python blocks, then test its markers."""
    with warnings.catch_warnings(record=True) as caught:
        for language, code in FENCE.findall(source):
            if language == "python":
                exec(code, names)
    problems = [f"a Python block warns: {w.message}" for w in caught if strict]
    return problems + text_problems(FENCE.sub("", source), names, strict=strict)


def slide_texts(cell: NotebookNode) -> Iterator[str]:
    for key in ("slide", "say", "answer"):
        value = cell.metadata.get(key, [])
        yield from [value] if isinstance(value, str) else value


def notebook_problems(
    nb: NotebookNode, namespace: Names, *, strict: bool = True
) -> list[str]:
    """`namespace` is the notebook's own, after its last cell has run."""
    problems = []
    for i, cell in enumerate(nb.cells, start=1):
        # An instructor's Python blocks are run only where a marker may rest on them.
        if not strict and "<!--=" not in " ".join([cell.source, *slide_texts(cell)]):
            continue
        labels = [cell.metadata.get(name, "") for name in ("alt", "caption")]
        found = unmarked(numbers(" ".join(labels))) if strict else []
        names = dict(namespace)
        try:
            if cell.cell_type == "markdown":
                found += cell_problems(cell.source, names, strict=strict)
            for text in slide_texts(cell):
                found += text_problems(FENCE.sub("", text), names, strict=strict)
        except Exception as error:
            found.append(repr(error))
        problems += [f"cell {i}: {problem}" for problem in found]
    return problems
