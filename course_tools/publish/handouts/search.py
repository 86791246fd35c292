"""The text of a site, cut at its headings, for the search page to hold."""

import html
import re
from collections.abc import Iterable
from urllib.parse import quote

from .records import Sheet

_HEADING = re.compile(r'<h[23][^>]* id="([^"]*)"[^>]*>(.*?)</h[23]>')
_BLOCK_END = re.compile(r"</(?:p|li|td|th|pre|div|summary|figcaption|h\d)>|<br/?>")
_FORMULA = re.compile(r'<svg [^>]*aria-label="([^"]*)"[^>]*>')


def passages(sheets: Iterable[Sheet]) -> list[tuple[str, str, str, str]]:
    """The address, page title, heading and text of each. Solutions are never among them."""
    found = []
    for sheet in sheets:
        listing = sheet.listing
        if listing.solutions:
            continue
        page, main = (
            f"{quote(listing.name)}.html",
            (sheet.body or "").partition("<main>")[2],
        )
        opening, *rest = _HEADING.split(main)
        found.append((page, listing.title, "", f"{listing.summary} {_plain(opening)}"))
        for anchor, heading, text in zip(
            rest[::3], rest[1::3], rest[2::3], strict=True
        ):
            address = f"{page}#{quote(html.unescape(anchor))}"
            found.append((address, listing.title, _plain(heading), _plain(text)))
    return found


def _plain(markup: str) -> str:
    spaced = _BLOCK_END.sub(" ", _FORMULA.sub(r"\1", markup))
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())
