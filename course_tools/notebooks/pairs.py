"""Keep the two halves of a Jupytext pair in step.

Timestamps mean nothing after a clone, so the .ipynb records a digest of the cells as
they were when it was last in step. The half that no longer matches was edited.
"""

from pathlib import Path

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
    script, saved_path = path.with_suffix(".py"), path.with_suffix(".ipynb")
    if not (script.exists() and saved_path.exists()):
        return notebook.read(path)
    source, saved = notebook.read(script), notebook.read(saved_path)
    in_script, in_saved = map(notebook.cells_digest, (source, saved))
    last_agreed = saved.metadata.get("course", {}).get("cells")
    if in_saved in (in_script, last_agreed):
        return source
    if in_script == last_agreed:
        return saved
    if last_agreed is None and not is_shipped(path):
        # An instructor's own pair has no record, so take the half that they named.
        return source if path == script else saved
    raise CourseError(
        f"{script.name} and {saved_path.name} have different edits. Copy the edits "
        "that you want into one of them, and delete the other."
    )


def sync(script: Path, *, rerun: bool = False) -> bool:
    """Bring a pair into step, and return whether a file changed."""
    import jupytext

    saved_path = script.with_suffix(".ipynb")
    nb = current(script if script.exists() else saved_path, rerun=rerun)
    saved = notebook.dumps(nb)
    # Jupytext's own spacing, or JupyterLab would take the halves to differ.
    nb.metadata["jupytext"] = {"notebook_metadata_filter": "-all"}
    text = jupytext.writes(nb, "py:percent")
    return any([files.write(script, text), files.write(saved_path, saved)])
