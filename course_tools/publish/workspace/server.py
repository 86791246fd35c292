"""Run JupyterLab in a working folder."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote

#: The folder of practice pages, which `course lab` serves under this name.
PRACTICE = "practice"
RUN_ALL_CELLS = "To use the controls, choose Run ▸ Run All Cells."


def serve(folder: Path, first_page: str, options: list[str]) -> int:
    """Run JupyterLab in the folder until the user stops it."""
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{quote(first_page)}",
        f"--ContentsManager.pre_save_hook={__name__}.{drop_controls.__name__}",
        f"--ServerApp.jpserver_extensions={__package__}.practice_server=True",
        *options,
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    # The course's own Python, not a kernel that the user once installed as "python3".
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    if os.name == "posix":
        os.execv(sys.executable, command)
    server = subprocess.Popen(command)
    while True:
        with contextlib.suppress(KeyboardInterrupt):  # JupyterLab answers Ctrl+C itself
            return server.wait()


def drop_controls(model: dict[str, Any], **_: Any) -> None:
    """Save a line of advice for `explore`'s controls, which would reopen as an error."""
    if model["type"] != "notebook":
        return
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("course_controls"):
                output["data"] = {"text/plain": RUN_ALL_CELLS}
