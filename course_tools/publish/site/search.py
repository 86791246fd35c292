"""The text of a page, cut at its headings, for the search page to hold."""

import html
import re
from collections.abc import Iterable
from typing import NamedTuple

_HEADING = re.compile(r'<h[23][^>]* id="([^"]*)"[^>]*>(.*?)</h[23]>')
_BLOCK_END = re.compile(r"</(?:p|li|td|th|pre|div|summary|figcaption|h\d)>|<br/?>")
_NOT_SHOWN = re.compile(r"<(template|script|button)\b.*?</\1>", re.S)
_FORMULA = re.compile(r'<svg [^>]*aria-label="([^"]*)"[^>]*>')


class Passage(NamedTuple):
    """An exercise uses a term, but does not teach it, and so is ranked lower."""

    anchor: str
    heading: str
    text: str
    is_exercise: bool


def passages(cells: Iterable[tuple[str, bool]]) -> list[Passage]:
    """`cells` has each cell's HTML, and whether it is an exercise."""
    found: dict[tuple[str, str, bool], str] = {}
    anchor = heading = ""
    for markup, is_exercise in cells:
        pieces = [anchor, heading, *_HEADING.split(_NOT_SHOWN.sub("", markup))]
        for start in range(0, len(pieces), 3):
            anchor, heading, text = pieces[start : start + 3]
            key = html.unescape(anchor), _plain(heading), is_exercise
            found[key] = f"{found.get(key, '')} {_plain(text)}".strip()
    return [
        Passage(a, h, text, x) for (a, h, x), text in found.items() if text or not a
    ]


def _plain(markup: str) -> str:
    spaced = _BLOCK_END.sub(" ", _FORMULA.sub(r"\1", markup))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())
