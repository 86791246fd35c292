"""Show a piece of a student's work as HTML that can neither run nor fetch anything."""

import base64
import re

import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup

from ...notebooks.formulas import split
from ...render.markdown import Budget, untrusted
from ..assessment.pictures import PICTURES
from ..results import Piece

#: Longer text has its middle folded away, and longer Markdown is not typeset.
FOLD_CHARACTERS, FOLD_LINES, MAX_TYPESET = 6000, 48, 50_000
MAX_HTML = 1_000_000
#: The kinds that have to be parsed.
COSTLY = ("markdown", "latex", "html")

_STYLE = """
.piece { margin: .5rem 0; overflow-wrap: anywhere; }
.piece pre { margin: 0; font-size: .85rem; white-space: pre-wrap; }
.piece img { max-width: 100%; }
.piece table { border-collapse: collapse; width: auto; font-size: .9rem; }
.piece :is(th, td) { padding: .2rem .6rem; overflow-wrap: normal;
  border-bottom: 1px solid #dde2e6; }
.piece :is(h1, h2, h3) { font-size: 1.05rem; margin: .8rem 0 .3rem; border: 0; }
.piece summary { cursor: pointer; color: #005a9c; font-size: .9rem; }
.piece-code { background: #f4f6f8; padding: .5rem .7rem; }
.piece-text, .piece-error { border-left: 3px solid #dde2e6; padding-left: .7rem; }
.piece-text pre { white-space: pre; }
.piece-html, .piece-text { contain: paint; overflow-x: auto; }
.piece-error { color: #a3231b; border-color: currentColor; }
.piece-cut, .piece-note { color: #565f68; font-style: italic; }
.piece-cut { background: #fff6dd; padding: .3rem .7rem; }
img.drawing { display: block; max-height: 40rem; background: #fff; }
"""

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


def stylesheet() -> Markup:
    return Markup(_STYLE)


def as_html(piece: Piece, budget: Budget) -> Markup:
    """It needs `stylesheet()`, and a page that allows data: pictures and inline styles."""
    kind, content = piece.kind, piece.content
    if kind in PICTURES:
        body = _picture(kind, content)
    elif kind in COSTLY:
        if (
            len(content) > (MAX_HTML if kind == "html" else MAX_TYPESET)
            or budget.is_spent
        ):
            body = Markup("<p>This is more than can be typeset.</p>") + _text(content)
        else:
            body = _html(content) if kind == "html" else _markdown(content, budget)
    elif kind in ("cut", "note"):
        body = Markup.escape(content)
    else:
        body = _text(content)
    # What may scroll sideways must be in reach of the keyboard.
    focus = Markup(' tabindex="0"' if kind in ("html", "text") else "")
    return Markup('<div class="piece piece-{}"{}>{}</div>').format(kind, focus, body)


def _picture(kind: str, content: str) -> Markup:
    """A browser runs no script in a picture, even in SVG, and lets it fetch nothing."""
    if kind == "svg":
        if "xmlns=" not in content:
            content = content.replace(
                "<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1
            )
        kind, content = "svg+xml", base64.b64encode(content.encode()).decode()
    picture = '<img class="drawing" alt="A figure" src="data:image/{};base64,{}">'
    return Markup(picture).format(kind, "".join(content.split()))


def _markdown(text: str, budget: Budget) -> Markup:
    guarded = _LESS_THAN.sub(lambda found: found[1] or _NO_TAG, text)
    guarded = "".join(
        part if isinstance(part, str) else part.source.replace(_NO_TAG, "<")
        for part in split(guarded)
    )
    try:
        shown = Markup(
            untrusted(guarded, _clean, budget).replace("&lt;" + _NO_TAG[1:], "&lt;")
        )
    except RecursionError:  # tags nested a thousand deep
        return _text(text)
    # A tag or a comment may have taken something with it.
    return shown + _source(text) if re.search(r"<[A-Za-z!][^<>$]*>", guarded) else shown


def _html(text: str) -> Markup:
    try:
        shown = Markup(_clean(_with_styles_inline(text)))
    except RecursionError:
        return _text(text)
    if re.search(r"<(script|iframe|object|embed|video|canvas)\b", text, re.I):
        note = Markup("<p><em>Part of this needs a script, which is not run.</em></p>")
        return shown + note + _source(text)
    return shown


def _clean(text: str) -> str:
    return _CLEANER.clean(_svg_as_pictures(text))


def _svg_as_pictures(text: str) -> str:
    # An HTML parser has lowered the case of the names that SVG cannot do without.
    return _SVG.sub(
        lambda svg: _picture("svg", svg[0].replace("viewbox=", "viewBox=")), text
    )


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


def _source(text: str) -> Markup:
    folded = Markup("<details><summary>Its source</summary><pre>{}</pre></details>")
    return folded.format(text)


def _text(text: str) -> Markup:
    lines = text.strip("\n").splitlines(keepends=True)
    whole = "".join(lines)
    if len(whole) <= FOLD_CHARACTERS and len(lines) <= FOLD_LINES:
        return Markup("<pre>{}</pre>").format(whole)
    start = "".join(lines[: FOLD_LINES // 4])[: FOLD_CHARACTERS // 3]
    end = "".join(lines[-(FOLD_LINES // 4) :])[-(FOLD_CHARACTERS // 3) :]
    middle = whole[len(start) : len(whole) - len(end)]
    return Markup(
        "<pre>{}</pre><details><summary>{:,} more characters</summary><pre>{}</pre>"
        "</details><pre>{}</pre>"
    ).format(start, len(middle), middle, end)
