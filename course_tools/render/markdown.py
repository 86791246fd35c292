"""Turn Markdown into HTML, with its formulas set aside and then drawn."""

import html
import re
import secrets
import time
from collections.abc import Callable
from contextlib import closing, suppress

import nh3
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt

from ..notebooks.formulas import Maths, split
from . import engine
from .mathjax import MathsError, Typesetter

#: A formula waits as its number, between signs that no writer could have guessed.
_SIGN = f"q{secrets.token_hex(8)}q"
WAITING = re.compile(f"{_SIGN}(\\d+){_SIGN}")
_DISPLAY = "display:block;margin:1em 0;text-align:center"
_NOT_TYPESET = ["pre", "code", "textarea", "script", "style", "svg"]

_PARSER = MarkdownIt("commonmark", {"typographer": True})
_PARSER.enable(["table", "strikethrough", "smartquotes"])


class Formulas:
    """Keeps a page's formulas out of the way of the Markdown and HTML parsers."""

    def __init__(self) -> None:
        self.found: list[Maths] = []

    def parse(self, markdown: str, *, inline: bool = False) -> BeautifulSoup:
        """The HTML, in whose prose each formula is still waiting."""
        render = _PARSER.renderInline if inline else _PARSER.render
        text = render(self._set_aside(markdown.replace("\r\n", "\n")))
        soup = BeautifulSoup(text, "html.parser")
        for tag in soup():
            for name, value in tag.attrs.items():
                words = value if isinstance(value, str) else " ".join(value)
                tag[name] = self.as_written(words)
        for string in soup(string=True):
            if string.find_parent(_NOT_TYPESET):
                string.replace_with(type(string)(self.as_written(string)))
            elif "\\$" in string:  # how JupyterLab's users write a dollar sign
                string.replace_with(type(string)(string.replace("\\$", "$")))
        return soup

    def parse_html(self, text: str) -> BeautifulSoup:
        """The same for an output, such as a table with formulas in its headings."""
        soup = BeautifulSoup(text, "html.parser")
        for string in soup(string=re.compile(r"\$|\\begin")):
            if not string.find_parent(_NOT_TYPESET):
                string.replace_with(type(string)(self._set_aside(string)))
        return soup

    def as_written(self, text: str) -> str:
        return self.fill(text, lambda maths: maths.source)

    def fill(self, text: str, draw: Callable[[Maths], str]) -> str:
        return WAITING.sub(lambda waiting: draw(self.found[int(waiting[1])]), text)

    def _set_aside(self, text: str) -> str:
        pieces = []
        for piece in split(text):
            if isinstance(piece, str):
                pieces.append(piece)
                continue
            pieces.append(f"{_SIGN}{len(self.found)}{_SIGN}")
            self.found.append(piece)
        return "".join(pieces)


class Budget:
    """What one person's text may cost: seconds of CPU from first use, and bytes drawn."""

    def __init__(self, seconds: float = 3, size: float = 2e6) -> None:
        self._seconds, self.size = seconds, size
        self._began: float | None = None
        self._engine_started = False

    @property
    def is_spent(self) -> bool:
        self._began = self._began or time.process_time()
        return time.process_time() - self._began > self._seconds

    def start_engine(self) -> None:
        """Loading MathJax, even after another's formula stopped it, is not charged."""
        if self._began and not self._engine_started:
            before, self._engine_started = time.process_time(), True
            engine.call("forget", -1)
            self._began += time.process_time() - before


def untrusted(
    markdown: str, clean: Callable[[str], str] = nh3.clean, budget: Budget | None = None
) -> str:
    """HTML for text that anyone may have written. It needs no stylesheet.

    `clean` sanitises the HTML. Formulas are added after it, as pictures that cannot
    reach beyond the text's own box, and one that cannot be drawn, or is past the
    `budget`, shows as its source.
    """
    budget = budget or Budget()

    def draw(maths: Maths) -> str:
        image = ""
        if budget.size > 0 and not budget.is_spent:
            with suppress(MathsError):
                image = typesetter.typeset(maths.tex, display=maths.display).image()
        budget.size -= len(image)
        if not image or budget.size < 0:
            return f"<code>{html.escape(maths.source)}</code>"
        if maths.display:
            return f'<span style="{_DISPLAY}">{image}</span>'
        return image

    formulas = Formulas()
    # Written out again, so that every < and > that is left belongs to a tag.
    cleaned = str(BeautifulSoup(clean(str(formulas.parse(markdown))), "html.parser"))
    if formulas.found and not budget.is_spent:
        budget.start_engine()
    with closing(Typesetter()) as typesetter:
        # Clumsy HTML can leave a formula inside a tag, where a picture must not go.
        body = "".join(
            WAITING.sub("", piece)
            if piece.startswith("<")
            else formulas.fill(piece, draw)
            for piece in re.split("(<[^>]*>)", cleaned)
        )
    return f'<div style="contain:paint;overflow:auto;max-height:150em">{body}</div>'
