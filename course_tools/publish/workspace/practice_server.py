"""A Jupyter extension, through which `course lab` serves the practice pages.

Jupyter's own address for a file forbids a page to keep progress. This one allows it, and
so it serves only the files that the course drew.
"""

import atexit
import subprocess
import sys
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import web

from ...privacy.folders import SITE
from ..manifest import Manifest
from .server import PRACTICE

_NOTICE = """<!DOCTYPE html><html lang="en"><meta charset="utf-8">{}<title>Practice</title>
<p style="margin: 3em; font: 1.2em sans-serif">{}</p></html>"""
_WAIT = _NOTICE.format(
    '<meta http-equiv="refresh" content="3">',
    "The questions are being drawn. That takes about a minute, once. This page will then "
    "open by itself.",
)
_ABSENT = _NOTICE.format(
    "",
    "This is not one of your practice pages. If it should be, look for a message in the "
    "terminal where you started the course.",
)


class PracticeHandler(JupyterHandler):
    def initialize(self, folder: Path, drawing: subprocess.Popen) -> None:  # type: ignore[override]
        self._folder = folder
        self._drawing = drawing

    @web.authenticated
    def get(self, name: str) -> None:
        manifest = self._folder / SITE.manifest
        if manifest.exists() and Manifest.read(manifest).found(name):
            kind = "text/html" if name.endswith(".html") else "text/javascript"
            self.set_header("Content-Type", kind)
            self.finish((self._folder / name).read_bytes())
        elif self._drawing.poll() is None:
            self.finish(_WAIT)
        else:
            self.set_status(404)
            self.finish(_ABSENT)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    command = [sys.executable, "-Pm", f"{__package__}.practice", server.root_dir]
    drawing = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    atexit.register(drawing.terminate)
    route = url_path_join(server.base_url, PRACTICE, "(.+)")
    given = {"folder": Path(server.root_dir, PRACTICE), "drawing": drawing}
    server.web_app.add_handlers(".*$", [(route, PracticeHandler, given)])
