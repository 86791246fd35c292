"""Build a folder of handouts. Nothing is written until every page has been made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from ... import files
from ...errors import CourseError
from ...plan import colab, copies, material, plan
from ...plan.plan import Plan, PlannedPage
from . import page, render
from .folder import Folder
from .records import Group, Outline, Sheet


def build(
    names: Sequence[str | Path],
    out: Path,
    *,
    unit: Plan | None = None,
    solutions: bool = False,
    code: bool = True,
    checks: bool | None = None,
) -> list[str]:
    """Add the named pages, or all of the plan, to `out`. Return what to tell the user.

    Earlier pages stay, unless `unit` leaves them out. Without `solutions`, no solution
    stays. Checks that were withheld in this folder stay so until `checks` is True.
    """
    folder = Folder(out)
    outline = _outline(folder, unit, everything=not names)
    used = unit or replace(plan.course(), address=outline.address)
    notices = used.warnings()

    named = used.select(map(str, names))
    entries = _with_checks(named, outline, checks)
    styles = {entry: page.Style(solutions, code) for entry in entries}
    sheets: dict[str, Sheet] = {}
    dropped = []
    for name, old in folder.sheets.items():
        new = next((e for e in named if e.name.casefold() == name.casefold()), None)
        if new and old.listing.own and not new.is_own:
            notices.append(f"{name}.html was your own page, and is now the course's.")
        if new:
            continue
        entry = next((e for e in used.entries if e.name == name), None)
        if entry and entry.is_own != old.listing.own:
            entry = None
        unsolve = old.listing.solutions and not solutions
        if entry is None and (unit or unsolve):
            dropped.append(f"{name}.html")
        elif entry and (unsolve or _follows_the_plan(old, entry, unit)):
            (entry,) = _with_checks([entry], outline, None)
            shown = old.listing.solutions and solutions
            styles[entry] = page.Style(shown, old.listing.code)
        else:
            sheets[name] = old

    contents = _common_files(outline, unit)
    materials = [material.load(entry, used) for entry in styles]
    for loaded, copy in zip(materials, copies.lay_out(materials, used), strict=True):
        downloads = _downloads(copy)
        sheet = page.make(loaded, copy, downloads, styles[loaded.entry])
        sheets[sheet.listing.name] = sheet
        contents |= downloads
        notices += loaded.notices
    contents |= render.site(outline, sheets, _decks(out))

    keep = _files_of(outline, sheets)
    if not solutions:
        folder.refuse_stray_solutions((folder.ours() - keep) | contents.keys())
    folder.write(contents, keep)
    for name in dropped:
        stays = f"{name} has left the site, but you edited it. Delete it yourself."
        notices.append(stays if (out / name).exists() else f"Removed {name}.")
    notices += _reminders(sheets)
    return [*notices, f"Wrote {len(materials)} page(s). Open {out / 'index.html'}"]


def relink(out: Path) -> None:
    """Bring the links of a folder's pages up to date, as after decks are added."""
    folder = Folder(out)
    if folder.outline:
        contents = render.site(folder.outline, folder.sheets, _decks(out))
        folder.write(contents, folder.ours())


def _outline(folder: Folder, unit: Plan | None, *, everything: bool) -> Outline:
    """The outline of `unit`, or else that of an own plan which the folder was built to."""
    earlier = folder.outline
    if unit is None and earlier and earlier.plan:
        if everything:
            raise CourseError(
                f"{folder.path} was built from {earlier.plan}. Give --plan again, name "
                "the pages to add, or give --out another folder."
            )
        return earlier
    used = unit or plan.course()

    def group(
        title: str, entries: Sequence[PlannedPage], listed: Sequence[Path]
    ) -> Group:
        names = [copies.listed_name(file, used) for file in listed]
        return Group(title, [entry.name for entry in entries], names)

    groups = [group("Before you begin", [used.start] if used.start else [], used.files)]
    groups += [group(s.title, s.entries, s.files) for s in used.sections]
    groups.append(group("Reference", used.reference, []))
    withheld = {entry.name for entry in used.entries if not entry.checks}
    withheld |= set(earlier.withheld if earlier else [])
    withheld |= {n for n, sheet in folder.sheets.items() if not sheet.listing.checks}
    own = "" if used.path == plan.OUTLINE else used.path.name
    return Outline(
        used.title, used.summary, used.address, groups, own, sorted(withheld)
    )


def _with_checks(
    entries: list[PlannedPage], outline: Outline, checks: bool | None
) -> list[PlannedPage]:
    """Decide which sets keep their checks, and note the others in the outline."""
    withheld = set(outline.withheld)
    for entry in entries:
        if checks is False or not entry.checks:
            withheld.add(entry.name)
        elif checks:
            withheld.discard(entry.name)
    outline.withheld = sorted(withheld)
    return [replace(entry, checks=entry.name not in withheld) for entry in entries]


def _follows_the_plan(old: Sheet, entry: PlannedPage, unit: Plan | None) -> bool:
    """Whether an earlier page must be made again because the plan may have changed."""
    if old.listing.homework:
        return old.listing.checks and not entry.checks
    return unit is not None and entry == unit.start


def _common_files(outline: Outline, unit: Plan | None) -> dict[str, str | bytes]:
    """The data, the wheel and the plan's listed files, which the outline then records."""
    contents: dict[str, str | bytes] = {
        colab.WHEEL: colab.wheel(),
        **colab.data_files(),
    }
    if unit:
        listed = copies.listed_files(unit)
        contents |= {name: file.read_bytes() for name, file in listed.items()}
    outline.files |= {name: files.digest(data) for name, data in contents.items()}
    return contents


def _downloads(copy: copies.Copy) -> dict[str, bytes]:
    """A page's notebook and files and, if there are files, all of them in one zip."""
    downloads = dict(copy.files)
    if len(copy.files) > 1:
        name = PurePosixPath(copy.notebook).stem
        inside = {n.removeprefix("homework/"): data for n, data in copy.files.items()}
        downloads[f"{name}.zip"] = colab.zipped(inside)
    return {f"{page.DOWNLOADS}/{name}": data for name, data in downloads.items()}


def _reminders(sheets: dict[str, Sheet]) -> list[str]:
    """What the folder now holds that its owner may not expect."""
    kinds: dict[str, Callable[[Sheet], bool]] = {
        "These pages show solutions": lambda s: s.listing.solutions,
        "These sets withhold their checks until --checks": lambda s: (
            not s.listing.checks
        ),
        "These edited or older pages keep their old links": lambda s: s.body is None,
    }
    return [
        f"{words}: {names}."
        for words, is_one in kinds.items()
        if (names := ", ".join(name for name in sheets if is_one(sheets[name])))
    ]


def _files_of(outline: Outline, sheets: dict[str, Sheet]) -> set[str]:
    names = {*outline.files, *(f"{name}.html" for name in sheets)}
    return names | {name for sheet in sheets.values() for name in sheet.listing.files}


def _decks(out: Path) -> set[str]:
    return {p.name.removesuffix(".slides.html") for p in out.glob("*.slides.html")}
