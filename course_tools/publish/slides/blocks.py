"""Cut a Markdown cell into the blocks that a slide can show."""

import re
from dataclasses import dataclass

from ...notebooks import formulas
from ...notebooks.markdown import PARSER

#: A formula that only defines commands, and so draws nothing.
_DEFINITIONS = re.compile(r"\$+\s*\\(?:(?:re)?newcommand|def\b|DeclareMathOperator)")
_ALONE, _INLINE = "\ue002", "\ue004"
_HELD = re.compile(f"[{_ALONE}{_INLINE}](\\d+)\ue003")
#: Maths, code, comments and brackets, which no sentence ends in, or else its end.
_STOP = re.compile(
    r"\$.*?\$|`.*?`|<!--.*?-->|\*\*.*?\*\*|\[.*?\]|(?P<end>[.?!])(?=\s+[A-Z])", re.S
)
_KINDS = {
    "heading_open": "heading",
    "bullet_list_open": "list",
    "ordered_list_open": "list",
    "table_open": "table",
    "fence": "code",
}


@dataclass(frozen=True)
class Block:
    #: One of heading, paragraph, formula, definitions, list, table, code and picture.
    kind: str
    text: str


def split(text: str) -> list[Block]:
    # A formula's lines may look like a list or a table, so the parser must not see them.
    held_back: list[str] = []
    rest = ""
    for piece in formulas.split(text):
        if isinstance(piece, str):
            rest += piece
            continue
        stands_alone = piece.display or _DEFINITIONS.match(piece.source)
        rest += f"{_ALONE if stands_alone else _INLINE}{len(held_back)}\ue003"
        held_back.append(piece.source)

    lines = rest.split("\n")
    blocks = []
    for token in PARSER.parse(rest):
        if token.level > 0 or token.map is None:
            continue
        held = "\n".join(lines[slice(*token.map)]).strip("\n")
        parts = [held]
        if token.type == "paragraph_open":
            parts = re.split(f"({_ALONE}\\d+\ue003)", held)
        for part in filter(str.strip, parts):
            kind = _KINDS.get(token.type, "paragraph")
            source = _HELD.sub(lambda number: held_back[int(number[1])], part)
            if _HELD.fullmatch(part) and part.startswith(_ALONE):
                kind = "definitions" if _DEFINITIONS.match(source) else "formula"
            elif re.match(r"!\[|<img\b", part):
                kind = "picture"
            blocks.append(Block(kind, source))
    return blocks


def join(blocks: list[Block]) -> str:
    return "\n\n".join(block.text for block in blocks)


def first_sentence(paragraph: str) -> str:
    for match in _STOP.finditer(paragraph):
        if match["end"]:
            return paragraph[: match.end()]
    return paragraph


def items(block: Block) -> list[str]:
    """The items of a list, each with its own bullet and any lines under it."""
    return re.split(r"\n+(?=(?:[-*+]|\d+[.)]) )", block.text)
