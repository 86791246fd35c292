"""Split a source cell at its `### BEGIN ...` and `### END ...` markers."""

import re
from typing import NamedTuple

_MARKER = re.compile(r"\s*#+\s*(BEGIN|END)[ _]+(SOLUTION|KEY)S?[\s#]*", re.I)
# A misspelt marker, or one that shares its line, would let a solution through.
_NEAR_MISS = re.compile(r"#\s*(?:(?:BEGIN|END)\b|(?i:(?:begin|end|start)[ _]+solu))")


class Segment(NamedTuple):
    """`kind` is "given" for text outside the markers, or "solution" or "key"."""

    kind: str
    text: str
    indent: str


def split(source: str) -> list[Segment]:
    """Raises ValueError if the markers do not pair up."""
    blocks: list[Segment] = []
    kind, indent = "given", ""
    lines: list[str] = []
    for line in source.split("\n"):
        marker = _MARKER.fullmatch(line)
        if not marker:
            if _NEAR_MISS.search(line):
                raise ValueError(
                    f"{line.strip()!r} is not a marker. On a line of its own, write "
                    "### BEGIN SOLUTION, ### END SOLUTION, ### BEGIN KEY or ### END KEY."
                )
            lines.append(line)
            continue
        begins, named = marker[1].upper() == "BEGIN", marker[2].lower()
        if kind != ("given" if begins else named):
            where = "with no BEGIN" if kind == "given" else f"inside a {kind} block"
            raise ValueError(f"unbalanced markers: {line.strip()!r} comes {where}.")
        if lines or not begins:
            blocks.append(Segment(kind, "\n".join(lines), indent))
        kind, lines = named if begins else "given", []
        indent = line[: len(line) - len(line.lstrip())]
    if kind != "given":
        raise ValueError(f"unbalanced markers: BEGIN {kind.upper()} has no END.")
    if lines:
        blocks.append(Segment("given", "\n".join(lines), ""))
    return blocks
