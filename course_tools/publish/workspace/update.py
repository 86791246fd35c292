"""Bring a working folder up to date, and never touch a file that holds work."""

import itertools
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urlsplit

import nbformat
from nbformat.v4 import new_markdown_cell

from ... import files
from ...notebooks import catalogue, notebook
from .record import Record, fingerprint, load

#: Where the course's new version of an edited file goes.
UPDATES = "updates"
NOTICE = "what_changed.ipynb"
#: Code, which is left alone, or else the address in a link or a picture.
LINK = re.compile(
    r"""(?P<ticks>`+).*?(?P=ticks)
    |(?P<opening>\]\(<?|\b(?:href|src)=["']|^\[[^\]\n]+\]:\ +<?)(?P<address>[^\s)>"']+)""",
    re.X | re.S | re.M,
)


@dataclass
class Changes:
    folder: Path
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    #: For each edited file, where its new version waits.
    offers: dict[str, str] = field(default_factory=dict)
    #: The page that lists the changes, if any is new.
    notice: str | None = None

    def lines(self) -> list[str]:
        told = [f"{name} has changed, and is now up to date." for name in self.updated]
        told += [
            f"{name} has changed. Your copy is kept, and the new one is {offer}."
            for name, offer in self.offers.items()
        ]
        if self.added:
            return [*told, f"Added {len(self.added)} files to {self.folder}."]
        return [*told, f"{self.folder} is ready."]


def update(
    folder: Path,
    contents: Iterable[tuple[str, bytes]],
    first_page: str = f"{catalogue.START}.ipynb",
    plan: str = "",
) -> Changes:
    """Add what is missing, replace what is unedited, and offer the rest in updates/."""
    record, changes, news = load(folder), Changes(folder), False
    record.plan = plan
    folder.mkdir(parents=True, exist_ok=True)
    try:
        for name, content in contents:
            news |= _update_file(record, name, content, changes)
        if news:
            notice = _notice(changes, first_page)
            changes.notice = _write_beside_work(record, NOTICE, notice)
        elif not changes.offers:
            _withdraw(record, NOTICE)
    finally:
        record.save()
    return changes


def _update_file(record: Record, name: str, content: bytes, changes: Changes) -> bool:
    """Deal with one file, and return whether there is something new to tell."""
    path, history = record.folder / name, record.history(name)
    is_new = history.latest != files.digest(content)
    record.expect(name, content)

    if record.holds_work(name):
        if is_new:
            place = f"{UPDATES}/{name}"
            history.offer = _write_beside_work(record, place, _relinked(name, content))
            record.expect(name, _relinked(name, content))  # in case it is moved here
            history.latest = files.digest(content)
        offer = history.offer
        if offer and (record.folder / offer).exists() and not record.holds_work(offer):
            changes.offers[name] = offer
        return is_new

    if history.offer:
        _withdraw(record, history.offer)
        history.offer = ""
    if not path.exists():
        record.write(name, content)
        changes.added.append(name)
        return False
    held = path.read_bytes()
    if held == content:
        history.latest = files.digest(content)
    elif is_new or fingerprint(name, held) != fingerprint(name, content):
        record.write(name, content)
        changes.updated.append(name)
        return True
    return False


def _write_beside_work(record: Record, name: str, content: bytes) -> str:
    """Write under the name or, if that file holds work, under name-2, name-3 ..."""
    path = PurePosixPath(name)
    numbered = (str(path.with_stem(f"{path.stem}-{n}")) for n in itertools.count(2))
    free = next(
        n for n in itertools.chain([name], numbered) if not record.holds_work(n)
    )
    record.write(free, content)
    return free


def _withdraw(record: Record, name: str) -> None:
    path = record.folder / name
    inside = path.resolve().is_relative_to(record.folder.resolve())
    if inside and not record.holds_work(name):
        path.unlink(missing_ok=True)


def _relinked(name: str, content: bytes) -> bytes:
    """The file as it must be in updates/, for its links to reach the same places."""
    if not name.endswith(".ipynb"):
        return content
    home = posixpath.dirname(name)
    way_home = "../" * (name.count("/") + 1) + quote(home)

    def relink(match: re.Match[str]) -> str:
        address = match["address"]
        if not address or address.startswith(("#", "/")) or urlsplit(address).scheme:
            return match[0]
        return match["opening"] + posixpath.normpath(f"{way_home}/{address}")

    nb = nbformat.reads(content.decode(), as_version=4)
    for cell in nb.cells:
        if cell.cell_type == "markdown":
            cell.source = LINK.sub(relink, cell.source)
    return notebook.dumps(nb).encode()


def _notice(changes: Changes, first_page: str) -> bytes:
    def link(name: str) -> str:
        words = re.sub(r"[][*|<`$\\]", r"\\\g<0>", name)
        return f"[{words}]({quote(name)})"

    text = ["# The course has changed", ""]
    if changes.offers:
        text += [
            "You have worked in these files, so they are just as you left them. To "
            "switch to a new version, rename your copy and start the course again.",
            "",
            "| Your copy | The new version |",
            "|---|---|",
            *(f"| {link(n)} | {link(offer)} |" for n, offer in changes.offers.items()),
            "",
        ]
    if changes.updated:
        names = ", ".join(map(link, changes.updated))
        text += [f"You had not edited these, and they are now up to date: {names}.", ""]
    text.append(f"Go on to [the start page]({quote(first_page)}).")
    cell = new_markdown_cell("\n".join(text))
    return notebook.dumps(notebook.assemble([cell])).encode()
