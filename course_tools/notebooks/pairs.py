"""Keep the two halves of a Jupytext pair in step.

Timestamps mean nothing after a clone, so the .ipynb records a digest of the cells as
they were when it was last in step. The half that no longer matches was edited.
"""

import difflib
from pathlib import Path
from urllib.parse import unquote

from nbformat import NotebookNode

from .. import files
from ..errors import CourseError
from . import notebook
from .catalogue import is_shipped


def out_of_step(script: Path) -> str | None:
    """Say what is wrong with the pair, if anything is."""
    saved_path = script.with_suffix(".ipynb")
    for half in (script, saved_path):
        if not half.exists():
            return f"{half.name} is missing"
    source, saved = notebook.read(script), notebook.read(saved_path)
    if notebook.cells_digest(source) != notebook.cells_digest(saved):
        return f"{script.name} and {saved_path.name} differ"
    if not notebook.outputs_are_current(saved):
        return f"the outputs in {saved_path.name} do not come from its code"
    return None


def current(path: Path, *, rerun: bool = False) -> NotebookNode:
    """A notebook or pair as last edited, with outputs that come from its code.

    Uses the saved outputs if it can, and runs the code if not. Writes nothing.
    """
    source = latest_source(path)
    saved_path = path.with_suffix(".ipynb")
    if saved_path.exists() and not rerun:
        nb = notebook.with_saved_outputs(source, notebook.read(saved_path))
        if nb is not None:
            return nb
    return notebook.run(source, path)


def latest_source(path: Path) -> NotebookNode:
    """The cells of whichever half holds the latest edits."""
    return _latest(path)[1]


def sync(path: Path, *, rerun: bool = False) -> bool:
    """Bring a pair into step, and return whether a file changed."""
    there = [half for half in (path, *_halves(path)) if half.exists()]
    before = as_saved(path)
    return save(path, current(there[0], rerun=rerun), before)


def as_saved(path: Path) -> dict[Path, bytes]:
    """The bytes of each half that there is."""
    if path.exists() and not notebook.is_notebook(path):
        raise CourseError(f"{path} is not a notebook: it has no line that starts # %%.")
    return {half: half.read_bytes() for half in _halves(path) if half.exists()}


def save(path: Path, nb: NotebookNode, before: dict[Path, bytes]) -> bool:
    """Write `nb` over the source that it was made from, which was `before`.

    Return whether a file changed. The course's notebooks get both halves. An
    instructor's keep the halves, the metadata and the line endings that they have.
    """
    import jupytext

    if as_saved(path) != before:
        raise CourseError(
            f"{path.name} was saved while it ran, so nothing was written. Try again."
        )
    script, saved = _halves(path)
    # Jupytext's own spacing, or JupyterLab would take the halves to differ.
    about = {
        script: {"jupytext": {"notebook_metadata_filter": "-all"}},
        saved: nb.metadata,
    }
    if not is_shipped(path):
        _refuse_strangers(script, saved)
        about = {h: notebook.parse(h).metadata for h in (script, saved) if h.exists()}
        about.get(script, {}).get("jupytext", {}).pop("cell_metadata_filter", None)
        about.get(saved, {}).update(course=nb.metadata.course)
        theirs = notebook.parse(_latest(path)[0]).cells
        for cell, their in zip(nb.cells, theirs, strict=True):
            cell.metadata = dict(sorted((their.metadata | cell.metadata).items()))
    changed = False
    for half, metadata in about.items():
        nb.metadata = metadata
        text = (
            jupytext.writes(nb, "py:percent") if half == script else notebook.dumps(nb)
        )
        if b"\r\n" in before.get(half, b"") and not is_shipped(path):
            text = text.replace("\n", "\r\n")
        changed |= files.write(half.resolve(), text)
    return changed


def _refuse_strangers(script: Path, saved_path: Path) -> None:
    """Two files that share only a name must not be written over each other."""
    if script.exists() and saved_path.exists():
        source, saved = notebook.read(script), notebook.read(saved_path)
        differ = notebook.cells_digest(source) != notebook.cells_digest(saved)
        if differ and "cells" not in saved.metadata.get("course", {}):
            raise CourseError(
                f"{script.name} and {saved_path.name} differ, and nothing shows which is "
                "the later. Move away the one that you do not want."
            )


def _copy_attachments(saved: NotebookNode, source: NotebookNode) -> None:
    """Only the .ipynb can hold a pasted picture. Many may be called image.png."""
    holders = {cell.source: cell for cell in saved.cells if cell.get("attachments")}
    for cell in source.cells:
        if holders and cell.cell_type == "markdown" and "attachment:" in cell.source:
            words = unquote(cell.source)
            named = [
                t for t, c in holders.items() if any(n in words for n in c.attachments)
            ]
            for text in difflib.get_close_matches(cell.source, named, n=1, cutoff=0):
                cell["attachments"] = holders[text].attachments


def _halves(path: Path) -> tuple[Path, Path]:
    return path.with_suffix(".py"), path.with_suffix(".ipynb")


def _latest(path: Path) -> tuple[Path, NotebookNode]:
    script, saved_path = _halves(path)
    if not (script.exists() and saved_path.exists()):
        return path, notebook.read(path)
    source, saved = notebook.read(script), notebook.read(saved_path)
    _copy_attachments(saved, source)
    in_script, in_saved = map(notebook.cells_digest, (source, saved))
    last_agreed = saved.metadata.get("course", {}).get("cells")
    if in_saved in (in_script, last_agreed):
        return script, source
    if in_script == last_agreed:
        return saved_path, saved
    if last_agreed is None and not is_shipped(path):
        # An instructor's own pair has no record, so take the half that they named.
        return (script, source) if path == script else (saved_path, saved)
    raise CourseError(
        f"{script.name} and {saved_path.name} have different edits. Copy the edits "
        "that you want into one of them, and delete the other."
    )
