"""Tell a file that someone edited from one that was only opened, run or copied."""

import json

from .. import files

#: The cell metadata that JupyterLab, VS Code and Colab write without being asked.
AUTOMATIC = {
    *("collapsed", "scrolled", "jupyter", "jp-MarkdownHeadingCollapsed", "trusted"),
    *("editable", "execution", "ExecuteTime", "metadata", "vscode"),
    *("colab", "executionInfo", "id", "outputId"),
}


def fingerprint(name: str, content: bytes) -> str:
    """Changes when someone edits the file, but not when they open, run or save it."""
    if not name.endswith(".ipynb"):
        return files.digest(content.replace(b"\r\n", b"\n"))
    try:
        written = [_written(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return files.digest(content)  # a damaged notebook may still hold work
    # Running the last cell adds an empty one.
    return files.digest(json.dumps([w for w in written if w[1]], sort_keys=True))


def _written(cell: dict) -> list:
    metadata = {
        key: value
        for key, value in cell["metadata"].items()
        if key not in AUTOMATIC and value and value != {"slide_type": ""}
    }
    text = "".join(cell["source"]).strip()
    return [cell["cell_type"], text, cell.get("attachments") or {}, metadata]
