"""Bring a site into step with its plan. `course handouts` and `course slides` both do so.

A page and its deck come from the same source, and they leave the site together.
"""

import getpass
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import filelock

from ...errors import CourseError
from ...files import digest
from ...notebooks import notebook
from ...plan import copies, material
from ...plan.plan import Plan, PlannedPage, course
from ..slides import deck
from ..slides.limits import MOST_BYTES
from . import page
from .folder import Folder
from .notes import PageNote, Solutions
from .page import Style

Say = Callable[[Iterable[str]], None]


def handouts(
    names: Sequence[str | Path],
    out: Path,
    say: Say,
    *,
    unit: Plan | None = None,
    solutions: bool = False,
    code: bool = True,
    checks: bool | None = None,
) -> None:
    """Add the named pages, or all of the plan. A failed build changes nothing."""
    with _alone_in(out):
        build = _Build(out, unit, say, names, checks)
        styles = build.following(keep_rubrics=solutions)
        for entry in build.named:
            styles[entry] = Style(_solutions(entry, solutions), code)
        build.pages(styles)
        build.decks(build.stale_decks(styles))
        build.finish()
    say([f"Wrote {len(styles)} page(s). Open {out / 'index.html'}"])


def slides(
    names: Sequence[str],
    out: Path,
    say: Say,
    *,
    unit: Plan | None = None,
    quick: bool = False,
) -> None:
    """Add the named decks, or the plan's. If it stops, those that were drawn are kept."""
    with _alone_in(out):
        build = _Build(out, unit, say, names, taught_only=True)
        if names and (sets := [entry for entry in build.named if entry.is_homework]):
            raise CourseError(
                f"{sets[0].name} is homework. A deck would show its solutions."
            )
        lessons = [entry for entry in build.named if not entry.is_homework]
        due = {
            e: quick
            for e in lessons
            if not deck.is_current(e, build.folder.decks.get(e.name), quick)
        }
        build.named = lessons
        styles, before = build.following(keep_rubrics=True), dict(build.folder.decks)
        try:
            build.decks(due)
        finally:
            drawn = [
                e
                for e in due
                if build.folder.decks.get(e.name) is not before.get(e.name)
            ]
            if drawn or not due:
                build.pages(styles | build.stale_pages(drawn))
                build.finish()
    unchanged = f"{len(lessons) - len(due)} deck(s) had not changed. " * (
        len(due) < len(lessons)
    )
    say([f"{unchanged}Open {out / ('index' + deck.SUFFIX)}"])


class _Build:
    def __init__(
        self,
        out: Path,
        unit: Plan | None,
        say: Say,
        names: Sequence[str | Path],
        checks: bool | None = None,
        taught_only: bool = False,
    ) -> None:
        self.folder, self._unit, self._say = Folder(out), unit, say
        self._left: list[str] = []
        plan = unit or self.folder.plan or course()
        named = (
            plan.select(map(str, names)) if names or not taught_only else plan.taught
        )
        if plan is not unit and plan is not course():
            lost = [entry.name for entry in named if not _is_at_hand(entry)]
            if lost or not names:
                why = f", where {lost[0]} needs your own files" if names else ""
                raise CourseError(
                    f"{out} was built from {plan.path.name}{why}. Give --plan again"
                    + (
                        "."
                        if names
                        else ", name the pages to add, or give --out another folder."
                    )
                )
        else:
            say(plan.warnings())

        withheld = self.folder.withheld
        if checks is not None:
            chosen = {entry.name for entry in named}
            withheld = withheld - chosen if checks else withheld | chosen
        withheld |= {
            entry.name for entry in [*plan.entries, *named] if not entry.checks
        }
        self.folder.withheld = withheld
        self._plan_is_new = self.folder.follow(unit)
        self.plan = plan.with_pages(self._as_issued)
        self.named = [self._as_issued(entry) for entry in named]

    def following(self, *, keep_rubrics: bool) -> dict[PlannedPage, Style]:
        """Withdraw what has left the plan, and return the pages that differ from it."""
        pages, styles = self.folder.pages, {}
        entries = {entry.name: entry for entry in [*self.plan.entries, *self.named]}
        for name in sorted({*pages, *self.folder.decks}):
            entry, old = entries.get(name), pages[name].note if name in pages else None
            if old and entry and entry.is_own != old.own and entry not in self.named:
                entry = None  # another notebook has the name now
            if old and entry in self.named and old.own and entry and not entry.is_own:
                self._say([f"{name}.html was your own page, and is now the course's."])
            if entry is None and self._unit:
                self._withdraw(name)
            elif old and (style := self._new_style(old, entry, keep_rubrics)):
                if entry and _is_at_hand(entry):
                    styles[entry] = style
                elif old.homework:
                    self._withdraw(name)
        return styles

    def pages(self, styles: dict[PlannedPage, Style]) -> None:
        materials = [material.load(entry, self.plan) for entry in styles]
        for loaded, copy in zip(
            materials, copies.lay_out(materials, self.plan), strict=True
        ):
            downloads = page.downloads(copy)
            made = page.make(loaded, copy, downloads, styles[loaded.entry])
            self.folder.pages[made.note.name] = made
            self.folder.downloads |= downloads
            self._say(loaded.notices)

    def decks(self, due: dict[PlannedPage, bool]) -> None:
        """`due` says of each whether it is to be quick."""
        for name, made, notices in deck.make_all(due, self.plan):
            self.folder.decks[name] = made
            size = len(made.text or "")
            self._say([*notices, f"Drew {name}{deck.SUFFIX} ({size / 1e6:.1f} MB)."])
            if size > MOST_BYTES:
                self._say(
                    [f"{name}{deck.SUFFIX} is large. Use smaller pictures in it."]
                )

    def stale_decks(self, entries: Iterable[PlannedPage]) -> dict[PlannedPage, bool]:
        """Of these new pages, those whose deck was made from an older source."""
        stale, pages, decks = {}, self.folder.pages, self.folder.decks
        for entry in (entry for entry in entries if entry.name in decks):
            new, old = pages[entry.name].note, decks[entry.name].note
            if new.homework:
                del decks[entry.name]
            elif _differs(entry, old.source, new.source):
                stale[entry] = old.quick
        return stale

    def stale_pages(self, entries: Iterable[PlannedPage]) -> dict[PlannedPage, Style]:
        """The same, for decks that have just been made."""
        pages, decks = self.folder.pages, self.folder.decks
        return {
            entry: Style("", pages[entry.name].note.code)
            for entry in entries
            if entry.name in pages
            if _differs(
                entry, pages[entry.name].note.source, decks[entry.name].note.source
            )
        }

    def finish(self) -> None:
        self.folder.write(self.plan)
        for name in self._left:
            stays = f"{name} has left the site, but you edited it. Delete it yourself."
            self._say(
                [stays if (self.folder.path / name).exists() else f"Removed {name}."]
            )
        pages = self.folder.pages.items()
        reminders = {
            "These pages show solutions and rubrics": [
                n for n, p in pages if p.note.solutions == "rubrics"
            ],
            "The plan releases the model answers of": [
                n for n, p in pages if p.note.solutions == "answers"
            ],
            "These sets withhold their checks until --checks": [
                n for n, p in pages if not p.note.checks
            ],
            "These edited or older pages keep their old links": [
                n for n, p in pages if p.body is None
            ],
        }
        self._say(
            f"{words}: {', '.join(names)}."
            for words, names in reminders.items()
            if names
        )

    def _as_issued(self, entry: PlannedPage) -> PlannedPage:
        return replace(entry, checks=entry.name not in self.folder.withheld)

    def _new_style(
        self, old: PageNote, entry: PlannedPage | None, keep_rubrics: bool
    ) -> Style | None:
        """How an earlier page must be made again, if it must."""
        shown = _solutions(entry, keep_rubrics and old.solutions == "rubrics")
        if old.homework or old.solutions:
            is_due = shown != old.solutions or (
                old.checks and old.name in self.folder.withheld
            )
        else:
            is_due = (
                self._plan_is_new and entry is not None and entry == self.plan.start
            )
        return Style(shown, old.code) if is_due else None

    def _withdraw(self, name: str) -> None:
        self._left += [f"{name}.html"] if self.folder.pages.pop(name, None) else []
        self._left += [name + deck.SUFFIX] if self.folder.decks.pop(name, None) else []


def _solutions(entry: PlannedPage | None, for_staff: bool) -> Solutions:
    if for_staff:
        return "rubrics"
    return "answers" if entry and entry.solutions else ""


def _is_at_hand(entry: PlannedPage) -> bool:
    return all(path.is_file() for path in [entry.path, *entry.files])


def _differs(entry: PlannedPage, old: str, new: str) -> bool:
    """Where the old source is not known, only a removed cell calls for a rebuild."""
    return old != new and bool(old or any(map(notebook.removed, entry.glance().cells)))


@contextmanager
def _alone_in(out: Path) -> Iterator[None]:
    """Builds share one manifest, so a second one waits. The lock is not in the site."""
    name = f"course-{digest(f'{getpass.getuser()} {out.resolve()}')}.lock"
    with filelock.FileLock(Path(tempfile.gettempdir(), name)):
        yield
