"""Write a page's cells and their outputs as HTML."""

import base64
import html
import io
from itertools import zip_longest

import click
from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from ...plan.copies import is_warning
from ...render.markup import Markup, highlight

_BOXES = ("objectives", "trap", "exercise", "takeaways", "solution")
_PICTURES = ("image/png", "image/jpeg", "image/svg+xml")
#: A longer output loses its middle.
_CHARACTERS, _LINES = 12_000, 200
#: A wider figure, in pixels, scrolls on a phone, where its labels would be too small.
_WIDE_FIGURE = 760
#: A wider table, in characters, is too small on paper, so its plain form is printed.
_WIDE_TABLE = 130


class CellWriter:
    """Numbers the figures as it goes. Problems raise ValueError."""

    def __init__(self, markup: Markup) -> None:
        self._markup, self._figures = markup, 0

    def cell(self, cell: NotebookNode) -> str:
        if cell.cell_type == "markdown":
            text = self._markup.markdown(cell.source, cell.get("attachments"))
            boxes = [tag for tag in cell.metadata.get("tags", []) if tag in _BOXES]
            return f'<div class="box {boxes[0]}">{text}</div>' if boxes else text
        if cell.cell_type != "code":
            return ""
        outputs = [self._output(o, cell) for o in cell.outputs if not is_warning(o)]
        return "\n".join([highlight(cell.source) if cell.source else "", *outputs])

    def _output(self, output: NotebookNode, cell: NotebookNode) -> str:
        data = output.get("data", {})
        if kind := picture_kind(output):
            return self._figure(output, kind, cell)
        if "text/html" in data and "<script" not in data["text/html"]:
            return self._html(data["text/html"], data.get("text/plain", ""))
        for kind in ("text/markdown", "text/latex"):
            if kind in data:
                return self._markup.markdown(data[kind])
        return _text(
            output.get("text") or data.get("text/plain") or output.get("evalue", "")
        )

    def _html(self, markup: str, plain: str) -> str:
        shown = self._markup.html(markup)
        if _width(markup) > _WIDE_TABLE and "\n" in plain:
            on_paper = f'<div class="on-paper">{_text(plain)}</div>'
            return f'<div class="output on-screen">{shown}</div>{on_paper}'
        return f'<div class="output" style="--columns:{_width(markup)}">{shown}</div>'

    def _figure(self, output: NotebookNode, kind: str, cell: NotebookNode) -> str:
        self._figures += 1
        picture, width = output.data[kind].strip(), 0
        if kind == "image/svg+xml":
            picture = base64.b64encode(picture.encode()).decode()
        else:
            pixels = Image.open(io.BytesIO(base64.b64decode(picture))).width
            width = int(output.metadata.get(kind, {}).get("width", pixels))
        alt = html.escape(alt_text(output, cell) or f"Figure {self._figures}")
        image = f'<img src="data:{kind};base64,{picture}" alt="{alt}">'
        caption = self._markup.inline(cell.metadata.get("caption", ""))
        if output.data.get("text/plain", "").startswith("<Figure with controls"):
            caption += " <em>The notebook has controls for this figure.</em>"
        if width > _WIDE_FIGURE:
            style = f"--width:{width}px"
            image = f'<div class="wide" tabindex="0" style="{style}">{image}</div>'
        return (
            f"<figure>{image}<figcaption><b>Figure {self._figures}.</b> {caption}"
            "</figcaption></figure>"
        )


def picture_kind(output: NotebookNode) -> str | None:
    return next((kind for kind in _PICTURES if kind in output.get("data", {})), None)


def alt_text(output: NotebookNode, cell: NotebookNode) -> str:
    own = output.metadata.get(picture_kind(output), {}).get("alt", "")
    return cell.metadata.get("alt") or own


def _text(text: str) -> str:
    if not (text := click.unstyle(text).rstrip()):
        return ""
    lines = text.split("\n")
    if len(text) > _CHARACTERS or len(lines) > _LINES:
        head = "\n".join(lines[: _LINES // 4])[: _CHARACTERS // 4]
        tail = "\n".join(lines[-_LINES // 4 :])[-_CHARACTERS // 4 :]
        left_out = len(text) - len(head) - len(tail)
        text = f"{head}\n[{left_out:,} characters are left out here]\n{tail}"
    columns = max(map(len, text.splitlines()))
    style = f"--columns:{columns}" + (";white-space:pre-wrap" if columns > 200 else "")
    return f'<pre class="output" tabindex="0" style="{style}">{html.escape(text)}</pre>'


def _width(markup: str) -> int:
    """About how many characters wide its widest table is, with no cell wrapped."""
    widths = [1]
    for table in BeautifulSoup(markup, "html.parser")("table"):
        rows = [
            [len(cell.get_text().strip()) + 3 for cell in row(["th", "td"])]
            for row in table("tr")
        ]
        widths.append(sum(map(max, zip_longest(*rows, fillvalue=0))))
    return max(widths)
