"""Turn a notebook's slides into one HTML file that needs nothing else."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import jinja2
from nbformat import NotebookNode

from ...errors import CourseError
from ...render.outputs import as_html
from ...render.trusted import Trusted
from . import outputs
from .blocks import Block
from .outline import Slide
from .show import Exhibit

LABELS = {"trap": "Trap", "exercise": "Try it", "checkpoint": "Vote"}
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
    markup, rendered = Trusted(folder), []
    for slide in slides:
        try:
            rendered.append(_slide(slide, markup))
        except ValueError as error:
            raise CourseError(f"{slide.place}: {error}") from None
    return _template("deck.html").render(
        course=course,
        title=rendered[0].title,
        tab=markup.plain(slides[0].title),
        slides=rendered,
        labels=LABELS,
        glyphs="".join(markup.glyphs.values()),
    )


def _slide(slide: Slide, markup: Trusted) -> _Rendered:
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


def _piece(piece: Exhibit, cell: NotebookNode, markup: Trusted) -> str:
    if isinstance(piece, Block):
        text = piece.text if piece.kind == "code" else _LABEL.sub("", piece.text)
        if piece.kind == "formula":
            text = _STOP.sub("", text)
        inside = markup.markdown(text, cell.get("attachments"))
        return f'<div class="{piece.kind}">{inside}</div>'
    output = piece.output
    if output.is_picture:
        picture = as_html(
            output, markup, output.alt or cell.metadata.get("caption") or "A figure"
        )
        return _template("figure.html").render(
            picture=picture, film=output.frames, output=output
        )
    if output.kind in ("html", "text"):
        cut = outputs.table if output.kind == "html" else outputs.printed
        output = replace(output, content=cut(output.content, piece.cut))
    return f'<div class="output">{as_html(output, markup)}</div>'


@cache
def _template(name: str) -> jinja2.Template:
    here = Path(__file__).parent
    loader = jinja2.FileSystemLoader([here / "templates", here.parent / "templates"])
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    return templates.get_template(name)
