"""A site's folder: what earlier builds left in it, and how to change it safely."""

from collections.abc import Mapping
from pathlib import Path

from pydantic import TypeAdapter

from ... import files
from ...errors import CourseError
from ...plan import solutions
from . import records
from .records import Listing, Outline, Sheet

#: Where pages that do not describe themselves were listed.
_LISTINGS = ".course-pages.json"


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.outline: Outline | None = None
        self.sheets: dict[str, Sheet] = {}
        self._ledger = files.Ledger(path, "handouts")
        for page in sorted(path.glob("*.html")):
            self._read(page)
        if (path / _LISTINGS).exists():
            saved = (path / _LISTINGS).read_bytes()
            for listing in TypeAdapter(list[Listing]).validate_json(saved):
                listing.solutions |= listing.name.endswith("_solutions")
                listing.files = dict.fromkeys(listing.downloads, "")
                if (path / f"{listing.name}.html").exists():
                    self.sheets.setdefault(listing.name, Sheet(listing))

    def _read(self, path: Path) -> None:
        page = path.read_text(encoding="utf-8", errors="replace")
        intact, ours = records.is_intact(page), self._ledger.digests
        listing = records.read(page, Listing)
        if listing and listing.name != path.stem:
            return  # the user's copy of a page
        if intact and not path.name.endswith(".slides.html"):
            ours[path.name] = files.digest(path.read_bytes())
        if listing:
            body = records.part(page, "body") if intact else None
            self.sheets[listing.name] = Sheet(
                listing, body, records.part(page, "glyphs")
            )
            self._own(listing.files)
        elif path.name == "index.html" and (outline := records.read(page, Outline)):
            self.outline = outline
            self._own(outline.files)

    def _own(self, digests: dict[str, str]) -> None:
        """Files are ours if they match either a page's record or the ledger."""
        for name, digest in digests.items():
            if name not in self._ledger.digests or self._ledger.is_edited(name):
                self._ledger.digests[name] = digest

    def refuse_stray_solutions(self, replaced: set[str]) -> None:
        """Stop at solutions that the build will not replace, and may not delete."""
        for path in sorted(self.path.rglob("*")):
            name = path.relative_to(self.path).as_posix()
            if name in replaced and not self._ledger.is_edited(name):
                continue
            if path.is_file() and self._holds_solutions(path):
                raise CourseError(
                    f"{path} holds solutions, and is not this command's to delete, so "
                    "nothing was written. Move it out of the folder."
                )

    def _holds_solutions(self, path: Path) -> bool:
        if path.suffix == ".html" and path.stem in self.sheets:
            sheet = self.sheets[path.stem]
            if path.parent == self.path and sheet.body is not None:
                return sheet.listing.solutions
        if path.suffix in (".html", ".ipynb") and path.stem.endswith("_solutions"):
            return True
        return path.suffix in (".html", ".htm") and solutions.may_be_in(path)

    def write(self, contents: Mapping[str, str | bytes], keep: set[str]) -> None:
        """Write `contents`, and delete every other file of ours but those to `keep`."""
        if any(sheet.body is None for sheet in self.sheets.values()):
            keep = keep | {_LISTINGS}
        with self._ledger as ledger:
            ledger.refuse_to_replace_edits(contents)
            files.remove_partials(self.path)
            for name in ledger.digests.keys() - contents.keys() - keep:
                ledger.remove(name)
            for name, content in contents.items():
                ledger.write(name, content)

    def ours(self) -> set[str]:
        return set(self._ledger.digests)
