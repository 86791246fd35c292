"""Keep the files that show a gradebook in step with it, however a run ends."""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from ...files import digest
from ..gradebook.store import Gradebook


class View(NamedTuple):
    """A file, which is rendered again only when the digest of its `inputs` changes."""

    name: str
    inputs: str
    render: Callable[[], Iterable[str]]


def publish(book: Gradebook, views: Iterable[View]) -> list[str]:
    """Write these views and delete all others. A file that was edited is kept.

    Each file's digest is in the gradebook before the file is in place, so that after
    a crash ours can still be told from the user's.
    """
    folder, known = book.folder, book.views()
    staging = folder / ".grading" / "staging"
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(parents=True)
    wanted, fresh, told = {}, [], []
    try:
        for name, inputs, render in views:
            wanted[name] = _digest(folder / name)
            if known[name].get(wanted[name]) != inputs:
                staged = staging / digest(name)
                with staged.open(
                    "w", encoding="utf-8", errors="replace", newline=""
                ) as f:
                    f.writelines(render())
                wanted[name] = _digest(staged)
                fresh.append((name, wanted[name], inputs))
        book.add_views(fresh)
        for name, content, _ in fresh:
            path = folder / name
            if (found := _digest(path)) not in ("", content, *known[name]):
                kept = path.with_stem(f"{path.stem}.edited-{found[:6]}")
                path.replace(kept)
                told.append(f"{name} had been edited. Your copy is now {kept}.")
            path.parent.mkdir(exist_ok=True)
            (staging / digest(name)).replace(path)
    finally:
        shutil.rmtree(staging, ignore_errors=True)

    for name in known.keys() - wanted.keys():
        path = folder / name
        if (
            path.resolve().is_relative_to(folder.resolve())
            and _digest(path) in known[name]
        ):
            path.unlink()
    book.drop_views([(n, d) for n in known for d in known[n] if d != wanted.get(n)])
    return told


def _digest(path: Path) -> str:
    """What `files.digest` gives for the file's bytes, or "" if there is no file."""
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
