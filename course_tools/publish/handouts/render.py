"""Put each page in its frame, among the others, and write the site's own pages."""

import html
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from ...plan import colab
from ...render.markup import Markup
from . import records, search
from .records import Group, Listing, Outline, Sheet

TEMPLATES = Path(__file__).parent / "templates"
_PAGE_LINK = re.compile(r'<a data-page="([^"#]*)(#[^"]*)?"(?: href="[^"]*")?')


@dataclass
class _Site:
    """What every template may ask. `groups` holds only what is in the folder."""

    outline: Outline
    groups: list[Group]
    listings: dict[str, Listing]
    decks: set[str]


def site(outline: Outline, sheets: dict[str, Sheet], decks: set[str]) -> dict[str, str]:
    """Every page of the site, under its file's name."""
    planned = {name for group in outline.groups for name in group.pages}
    extras = Group("From your instructor", sorted(sheets.keys() - planned))
    groups = [
        Group(
            group.title, [name for name in group.pages if name in sheets], group.files
        )
        for group in [*outline.groups, extras]
    ]
    listings = {name: sheets[name].listing for group in groups for name in group.pages}
    whole = _Site(outline, groups, listings, decks)

    pages = {}
    for group in groups:
        for name in group.pages:
            if (sheet := sheets[name]).body is not None:
                series = [listings[n] for n in listings if n in planned]
                previous, following = _neighbours(sheet.listing, series)
                pages[f"{name}.html"] = _frame(
                    "page.html",
                    whole,
                    record=records.dump(sheet.listing),
                    listing=sheet.listing,
                    body=_linked(sheet.body, listings),
                    glyphs=sheet.glyphs,
                    part=group.title,
                    previous=previous,
                    next=following,
                )
    passages = search.passages(sheets[name] for name in listings)
    pages["search.html"] = _frame("search.html", whole, passages=passages)
    data = [name for name in outline.files if name.startswith("data/")]
    pages["running.html"] = _frame("running.html", whole, wheel=colab.WHEEL, data=data)
    pages["index.html"] = _frame("index.html", whole, record=records.dump(outline))
    return pages


@cache
def templates() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True
    )


def _frame(template: str, whole: _Site, **values: Any) -> str:
    page = templates().get_template(template)
    return records.sealed(page.render(site=whole, markup=Markup(Path()), **values))


def _linked(body: str, listings: dict[str, Listing]) -> str:
    """Give an address to each link whose page is here, and take it from the others."""
    pages = {listing.replaces: name for name, listing in listings.items()}
    pages |= {name: name for name in listings}

    def link(found: re.Match[str]) -> str:
        opening = f'<a data-page="{found[1]}{found[2] or ""}"'
        if name := pages.get(html.unescape(found[1])):
            return f'{opening} href="{quote(name)}.html{found[2] or ""}"'
        return opening

    return _PAGE_LINK.sub(link, body)


def _neighbours(
    listing: Listing, planned: list[Listing]
) -> tuple[Listing | None, Listing | None]:
    """Lessons lead to lessons, and homework to homework."""
    series = [None, *(x for x in planned if x.homework == listing.homework), None]
    if listing not in series:
        return None, None
    position = series.index(listing)
    return series[position - 1], series[position + 1]
