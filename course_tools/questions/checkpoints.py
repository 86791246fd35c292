"""Read a question from a lesson's cell. docs/authors.md gives its form.

Faults raise ValueError.
"""

import re
from pathlib import Path
from textwrap import dedent

from nbformat import NotebookNode

from ..errors import CourseError
from ..notebooks import notebook
from ..notebooks.prose import MARKER
from .form import LETTERS, Draw, Option, Part, Passage, tolerance_of

#: An option or a number, and the indented lines of its reply.
_ITEM = re.compile(r"^- \[([x =!])\] (.*)((?:\n+ +\S.*)*)\n*", re.M)
_LIST = re.compile(f"(?:{_ITEM.pattern})+", re.M)
_RIGHT_WITH_REPLY = re.compile(r"^- \[[x=]\] .*\n+ +\S", re.M)
_TITLE = re.compile(r"\*\*(.+?)\*\*\s*")
_FOLDED = re.compile(
    r"<details[^>]*>\s*(?:<summary>.*?</summary>)?(.*)</details>", re.S
)
#: A checkpoint is one short step, so it allows less error than an exam question does.
_TOLERANCE = 0.003
_NUMBER = re.compile(r"[-−]?\d+(?:\.(\d+))?")


def tag_of(cell: NotebookNode) -> str:
    """Either "checkpoint" or "exercise", if the cell is one of them."""
    tags = cell.metadata.get("tags", []) if cell.cell_type == "markdown" else []
    return next((tag for tag in ("checkpoint", "exercise") if tag in tags), "")


def split(text: str) -> tuple[str, str]:
    """A cell without its folded answer, and that answer."""
    found = _FOLDED.search(text)
    return _FOLDED.sub("", text).strip(), found[1].strip() if found else ""


def read(cell: NotebookNode) -> Draw | None:
    """The cell's question. An exercise has one only if it lists its answers."""
    tag = tag_of(cell)
    if not tag:
        return None
    text, worked = split(MARKER.sub("", cell.source))
    lists = list(_LIST.finditer(text))
    if tag == "exercise" and not _RIGHT_WITH_REPLY.search(text):
        return None  # such as an author's own list of things to do
    title = _TITLE.match(text)
    if not title or not lists:
        raise ValueError(
            "a question starts with a title in bold, and lists its answers. Write - [x] "
            "and - [ ] for a choice, or - [=] and - [!] for a number."
        )
    if text[lists[-1].end() :].strip():
        raise ValueError(
            "indent each reply under its answer, and put nothing after them."
        )
    passages, start = [], title.end()
    for found in lists:
        stem, _, ask = text[start : found.start()].strip().rpartition("\n\n")
        passages.append(Passage([stem] if stem else [], [_part(ask, found[0])]))
        start = found.end()
    name = "_".join(re.findall(r"[^\W_]+", re.sub(r"^\d+\.", "", title[1]).lower()))
    return Draw(name, passages, title=title[1], worked=worked)


def refuse_faulty(nb: NotebookNode, path: Path) -> None:
    """Stop at a question that cannot be read, so that its writers need not."""
    names = set()
    for index, cell in enumerate(nb.cells):
        try:
            if draw := read(cell):
                if draw.name in names:
                    raise ValueError("two questions have this title.")
                names.add(draw.name)
        except ValueError as error:
            raise CourseError(
                f"{notebook.name_cell(path, nb, index)}: {error}"
            ) from None


def _part(ask: str, listed: str) -> Part:
    items = [(m[1], m[2].strip(), dedent(m[3]).strip()) for m in _ITEM.finditer(listed)]
    signs = [sign for sign, _, _ in items]
    if not ask or not all(reply for _, _, reply in items):
        raise ValueError(
            "each list needs a question above it, and each answer a reply."
        )
    if signs.count("x") == 1 and set(signs) == {"x", " "}:
        return _choice(ask, items)
    if signs.count("=") == 1 and set(signs) <= {"=", "!"}:
        return _number(ask, items)
    raise ValueError(
        "list one [x] and some [ ] for a choice, or one [=] and any [!] for a number."
    )


def _choice(ask: str, items: list[tuple[str, str, str]]) -> Part:
    if len(items) > len(LETTERS):
        raise ValueError(f"a choice has at most {len(LETTERS)} options.")
    options = tuple(Option(text, sign == "x", why) for sign, text, why in items)
    (solution,) = (option.why for option in options if option.is_right)
    return Part("choice", ask, 1, solution, options=options, offered=len(options))


def _number(ask: str, items: list[tuple[str, str, str]]) -> Part:
    """The right answer's decimals are those that the question asks for."""
    options = []
    for sign, text, why in items:
        if not _NUMBER.fullmatch(text):
            raise ValueError(
                f"write a plain number, such as -0.25, in place of {text!r}."
            )
        options.append(Option(text, sign == "=", why, float(text.replace("−", "-"))))
    (right,) = (option for option in options if option.is_right)
    value = right.value or 0.0
    digits = len(right.text.partition(".")[2])
    return Part(
        "number",
        ask,
        1,
        right.why,
        options=tuple(option for option in options if not option.is_right),
        value=value,
        digits=digits,
        tolerance=tolerance_of(value, digits, _TOLERANCE * abs(value) if digits else 0),
    )
