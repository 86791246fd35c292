"""Show what a student wrote or drew as HTML that can neither run nor fetch anything."""

import html
import re
import time
from contextlib import closing, suppress

import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup

from ..notebooks.formulas import Maths, split
from ..notebooks.markdown import WAITING, Formulas
from ..notebooks.outputs import Output
from . import engine, outputs
from .mathjax import MathsError, Typesetter

#: Longer text has its middle folded away, and longer Markdown is not typeset.
FOLD_CHARACTERS, FOLD_LINES, MAX_TYPESET = 6000, 48, 50_000
MAX_HTML = 1_000_000
#: The kinds that have to be parsed.
COSTLY = ("markdown", "latex", "html")

_DISPLAY = "display:block;margin:1em 0;text-align:center"
_TOO_MUCH = "<p>This is more than can be typeset.</p>"
_SVG = re.compile(r"<svg\b(?:(?!<svg\b).)*?</svg>", re.S | re.I)


def _attribute(tag: str, name: str, value: str) -> str | None:
    if name == "src":
        return value if value.startswith("data:image/") else None
    if name == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


_TAGS = nh3.ALLOWED_TAGS - {"area", "map", "nav", "header", "footer", "aside"} | {
    "tfoot"
}
_ATTRIBUTE = r"""[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'<>]+)|open|border"""
#: What a < may start in Markdown. In `x<a or y>b` it starts none of these.
_MARKUP = re.compile(
    rf"{_SVG.pattern}|</?(?:font|{'|'.join(_TAGS)})(?:\s+(?:{_ATTRIBUTE}))*\s*/?>"
    r"|<!--.*?-->|<https?://[^\s<>]*>|\]\(<",
    re.S | re.I,
)
_LESS_THAN = re.compile(rf"({_MARKUP.pattern})|<(?=[a-z/!?])", _MARKUP.flags)
#: No parser takes this for the start of a tag.
_NO_TAG = "<\N{WORD JOINER}"

_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    attributes={
        "*": {"style"},
        "a": {"href"},
        "img": {"src", "width"},
        "ol": {"start"},
        "td": {"colspan", "rowspan"},
        "th": {"colspan", "rowspan"},
    },
    set_tag_attribute_values={"img": {"alt": "A figure"}},
    attribute_filter=_attribute,
    url_schemes={"data", "http", "https"},
    filter_style_properties={
        *("color", "background-color", "text-align", "text-decoration"),
        *("font-weight", "font-style"),
    },
)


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


class Untrusted:
    """Text that anyone may have written. What is past the `budget` shows as its source."""

    def __init__(self, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()

    def show(self, output: Output) -> Markup:
        """For a page that allows data: pictures and inline styles."""
        # What may scroll sideways must be in reach of the keyboard.
        focus = ' tabindex="0"' if output.kind in ("html", "text") else ""
        body = outputs.as_html(output, self)
        return Markup(f'<div class="piece piece-{output.kind}"{focus}>{body}</div>')

    def markdown(self, text: str) -> str:
        if len(text) > MAX_TYPESET or self.budget.is_spent:
            return _TOO_MUCH + self.text(text)
        guarded = _LESS_THAN.sub(lambda found: found[1] or _NO_TAG, text)
        guarded = "".join(
            part if isinstance(part, str) else part.source.replace(_NO_TAG, "<")
            for part in split(guarded)
        )
        try:
            shown = self._typeset(guarded).replace("&lt;" + _NO_TAG[1:], "&lt;")
        except RecursionError:  # tags nested a thousand deep
            return self.text(text)
        # A tag or a comment may have taken something with it.
        return shown + (
            _source(text) if re.search(r"<[A-Za-z!][^<>$]*>", guarded) else ""
        )

    def html(self, text: str) -> str:
        if len(text) > MAX_HTML or self.budget.is_spent:
            return _TOO_MUCH + self.text(text)
        try:
            shown = _clean(_with_styles_inline(text))
        except RecursionError:
            return self.text(text)
        return shown + (_source(text) if outputs.is_scripted(text) else "")

    def text(self, text: str) -> str:
        lines = text.strip("\n").splitlines(keepends=True)
        whole = "".join(lines)
        if len(whole) <= FOLD_CHARACTERS and len(lines) <= FOLD_LINES:
            return _pre(whole)
        start = "".join(lines[: FOLD_LINES // 4])[: FOLD_CHARACTERS // 3]
        end = "".join(lines[-(FOLD_LINES // 4) :])[-(FOLD_CHARACTERS // 3) :]
        middle = whole[len(start) : len(whole) - len(end)]
        return (
            _pre(start)
            + _folded(f"{len(middle):,} more characters", middle)
            + _pre(end)
        )

    def _typeset(self, markdown: str) -> str:
        """Formulas come in after the cleaning, as pictures that stay in the text's box."""
        formulas, budget = Formulas(), self.budget

        def draw(maths: Maths) -> str:
            image = ""
            if budget.size > 0 and not budget.is_spent:
                with suppress(MathsError):
                    image = typesetter.typeset(maths.tex, display=maths.display).image()
            budget.size -= len(image)
            if not image or budget.size < 0:
                return f"<code>{html.escape(maths.source)}</code>"
            return (
                f'<span style="{_DISPLAY}">{image}</span>' if maths.display else image
            )

        # Written out again, so that every < and > that is left belongs to a tag.
        cleaned = str(
            BeautifulSoup(_clean(str(formulas.parse(markdown))), "html.parser")
        )
        if formulas.found and not budget.is_spent:
            budget.start_engine()
        with closing(Typesetter()) as typesetter:
            # Clumsy HTML can leave a formula inside a tag, where a picture must not go.
            body = "".join(
                WAITING.sub("", part)
                if part.startswith("<")
                else formulas.fill(part, draw)
                for part in re.split("(<[^>]*>)", cleaned)
            )
        return f'<div style="contain:paint;overflow:auto;max-height:150em">{body}</div>'


def _clean(text: str) -> str:
    return _CLEANER.clean(_svg_as_pictures(text))


def _svg_as_pictures(text: str) -> str:
    def picture(svg: re.Match[str]) -> str:
        # An HTML parser has lowered the case of the names that SVG cannot do without.
        drawing = Output("svg", svg[0].replace("viewbox=", "viewBox="))
        return outputs.picture(drawing, "A figure")

    return _SVG.sub(picture, text)


def _with_styles_inline(text: str) -> str:
    """A styled table colours its cells by id, in a stylesheet that has to be dropped."""
    if "<style" not in text:
        return text
    soup = BeautifulSoup(_svg_as_pictures(text), "html.parser")
    by_id = {f"#{tag['id']}": tag for tag in soup(id=True)}
    for sheet in soup("style"):
        for rule in sheet.get_text().split("}"):
            selectors, _, style = rule.partition("{")
            for selector in selectors.split(","):
                if tag := by_id.get(selector.strip()):
                    tag["style"] = f"{style};{tag.get('style', '')}"
    return str(soup)


def _source(text: str) -> str:
    return _folded("Its source", text)


def _folded(summary: str, text: str) -> str:
    return f"<details><summary>{summary}</summary>{_pre(text)}</details>"


def _pre(text: str) -> str:
    return f"<pre>{html.escape(text)}</pre>"
