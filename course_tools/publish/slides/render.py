"""Turn a notebook's slides into one HTML file that needs nothing else."""

import base64
import html
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import click
import jinja2
from nbformat import NotebookNode

from ...errors import CourseError
from ...render.markup import Markup
from ..handouts.outputs import picture_kind
from . import outputs
from .blocks import Block
from .limits import FRAMES
from .outline import Slide
from .show import Cut, Piece

LABELS = {"trap": "Trap", "exercise": "Try it"}
#: A formula is also in the notes, and only one of the two can bear its label.
_LABEL = re.compile(r"\\label\{[^{}]*\}")
#: On a slide, a formula no longer ends a sentence.
_STOP = re.compile(r"(?<!\\right)(?<!\\)[.,;]\s*(?=(?:\\end\{\w+\}\s*)?\$\$$)")


@dataclass
class _Rendered:
    """A slide whose every part is HTML."""

    role: str
    notes: str
    title: str
    section: str
    pieces: list[str]
    say: str
    answer: str


def deck(slides: list[Slide], folder: Path, course: str) -> str:
    """`folder` holds the notebook, and so the pictures that it links to."""
    markup, rendered = Markup(folder), []
    for slide in slides:
        try:
            rendered.append(_slide(slide, markup))
        except ValueError as error:
            raise CourseError(f"{slide.place}: {error}") from None
    return _template("deck.html").render(
        course=course,
        title=rendered[0].title,
        slides=rendered,
        labels=LABELS,
        glyphs="".join(markup.glyphs.values()),
    )


def index(title: str, sections: list[tuple[str, list[Path]]]) -> str:
    def link(path: Path) -> tuple[str, str]:
        found = re.search(rb"<title>(.*?)</title>", path.read_bytes())
        return path.name, html.unescape(found[1].decode()) if found else path.name

    listed = [(heading, list(map(link, paths))) for heading, paths in sections]
    return _template("index.html").render(title=title, sections=listed)


def _slide(slide: Slide, markup: Markup) -> _Rendered:
    def text(markdown: str, cell: NotebookNode = slide.cell) -> str:
        return markup.markdown(markdown, cell.get("attachments")).strip()

    return _Rendered(
        role=slide.role,
        notes="".join(text(*note) for note in slide.notes),  # first, for its macros
        title=markup.inline(slide.title),
        section=markup.inline(slide.section),
        pieces=[_piece(piece, slide.cell, markup) for piece in slide.pieces],
        say=text(slide.say),
        answer=text(_LABEL.sub("", slide.answer)),
    )


def _piece(piece: Piece, cell: NotebookNode, markup: Markup) -> str:
    if isinstance(piece, Block):
        text = piece.text if piece.kind == "code" else _LABEL.sub("", piece.text)
        if piece.kind == "formula":
            text = _STOP.sub("", text)
        inside = markup.markdown(text, cell.get("attachments"))
        return f'<div class="{piece.kind}">{inside}</div>'
    if kind := picture_kind(piece.output):
        return _figure(piece.output.data, kind, cell)
    return f'<div class="output">{_result(piece.output, piece.cut, markup)}</div>'


def _result(output: NotebookNode, cut: Cut, markup: Markup) -> str:
    data = output.get("data", {})
    if "text/html" in data and "<script" not in data["text/html"]:
        return markup.html(outputs.table(data["text/html"], cut))
    for kind in ("text/markdown", "text/latex"):
        if kind in data:
            return markup.markdown(data[kind])
    text = output.get("text") or data.get("text/plain") or output.get("evalue", "")
    return f"<pre>{html.escape(outputs.printed(click.unstyle(text), cut))}</pre>"


def _figure(data: NotebookNode, kind: str, cell: NotebookNode) -> str:
    picture = data[kind]
    if kind == "image/svg+xml":
        picture = base64.b64encode(picture.encode()).decode()
    return _template("figure.html").render(
        source=f"data:{kind};base64,{picture.strip()}",
        alt=cell.metadata.get("alt") or cell.metadata.get("caption") or "A figure",
        film=data.get(FRAMES),
        has_controls=data.get("text/plain", "").startswith("<Figure with controls"),
    )


@cache
def _template(name: str) -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent / "templates")
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return templates.get_template(name)
