"""Take over a site that has no manifest. Only this module reads facts out of pages.

The first sites listed their pages in a hidden file. Later, each page described itself in
a <meta> tag and ended with its own digest. Both kept digests in hidden ledgers.
"""

import html
import json
import re
from pathlib import Path
from typing import Any

from ... import files
from ...notebooks import catalogue
from ...plan import stored
from ...plan.plan import Plan, PlannedPage, Section
from ...privacy.folders import SITE
from ..manifest import Version, saved_form
from ..site import search

#: The ledgers of the pages and of the decks, and the list of pages.
HIDDEN = SITE.manifests[1:]
_META = re.compile(r'^<meta name="course" content="([^"]*)">$', re.M)
_SEAL = re.compile(r"<!-- (\w+) -->\n\Z")
_DECK = re.compile(
    r'<title>(.*?)</title>.*?<p class="label">(.*?)</p>\n<h1 id="title-1">', re.S
)


def upgrade(folder: Path, _saved: Any) -> dict[str, Any]:
    hidden = {
        n: json.loads((folder / n).read_bytes())
        for n in HIDDEN
        if (folder / n).exists()
    }
    has_deck_ledger = HIDDEN[1] in hidden
    digests = hidden.get(HIDDEN[0], {}) | hidden.get(HIDDEN[1], {})
    digests |= {name: files.digest((folder / name).read_bytes()) for name in hidden}
    versions = {name: [Version(digest)] for name, digest in digests.items()}
    listings = {x["name"]: x for x in hidden.get(HIDDEN[2], [])}
    notes, outline = {}, dict[str, Any]()
    for path in sorted(folder.glob("*.html")):
        text = path.read_text(encoding="utf-8", errors="replace")
        about = (
            json.loads(html.unescape(found[1])) if (found := _META.search(text)) else {}
        )
        if about.get("name", path.stem) != path.stem:
            continue  # the user's copy of a page
        seal, deck = _SEAL.search(text[-100:]), _DECK.search(text)
        is_sealed = seal and files.digest(text.removesuffix(seal[0])) == seal[1]
        is_deck = path.name.endswith(".slides.html") and (
            deck or path.stem == "index.slides"
        )
        # With no ledger, nothing can show that a deck was edited.
        if is_sealed or (is_deck and not has_deck_ledger):
            versions[path.name] = [Version(files.digest(text))]
        for name, digest in about.get("files", {}).items():
            versions.setdefault(name, []).append(Version(digest))
        if deck and is_deck and path.name in versions:
            notes[path.name] = {
                "title": html.unescape(deck[1]),
                "label": html.unescape(deck[2]),
            }
        elif path.name == "index.html":
            outline = about
        elif listing := about or listings.get(path.stem):
            listings[path.stem], notes[path.name] = listing, _note(listing, text)
    for name, note in notes.items():
        versions.setdefault(name, [Version("")])[-1].note = note
    withheld = {
        *outline.get("withheld", []),
        *(n for n, x in listings.items() if not x.get("checks", True)),
    }
    plan = _plan(outline, listings) if outline.get("plan") else None
    return saved_form(versions, {"plan": plan, "withheld": sorted(withheld)})


def _note(listing: dict[str, Any], text: str) -> dict[str, Any]:
    solutions = listing["solutions"] or listing["name"].endswith("_solutions")
    main = text.partition("<main>")[2].partition("</main>")[0]
    return listing | {
        "solutions": "rubrics" if solutions else "",
        "files": list(listing.get("files") or listing["downloads"]),
        "passages": [] if solutions else search.passages([(main, listing["homework"])]),
    }


def _plan(outline: dict[str, Any], listings: dict[str, Any]) -> dict[str, Any]:
    shipped = {path.stem: path for path in catalogue.everything()}

    def page(name: str) -> PlannedPage:
        listing = listings.get(name, {})
        is_own = listing.get("own", name not in shipped)
        path = stored.UNKNOWN / f"{name}.ipynb" if is_own else shipped[name]
        needs = tuple(listing.get("needs", []))
        return PlannedPage(path, needs=needs, replaces=listing.get("replaces", ""))

    first, *weeks, last = [
        Section(
            group["title"],
            tuple(map(page, group["pages"])),
            tuple(
                stored.UNKNOWN / name.removeprefix("files/") for name in group["files"]
            ),
        )
        for group in outline["groups"]
    ]
    about = outline["title"], outline["summary"], outline["address"]
    start, path = next(iter(first.entries), None), stored.UNKNOWN / outline["plan"]
    return stored.dump(
        Plan(*about, start, tuple(weeks), last.entries, first.files, path=path)
    )
