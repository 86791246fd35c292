"""Show an output as HTML. Its author's level of trust decides how text is handled."""

import base64
import html
import re
from typing import Protocol

from ..notebooks.outputs import Output

_SCRIPTED = re.compile(r"<(script|iframe|object|embed|video|canvas)\b", re.I)


class Trust(Protocol):
    """Turns each kind of text into HTML. `Trusted` and `Untrusted` are the two levels."""

    def markdown(self, text: str) -> str: ...
    def html(self, text: str) -> str: ...
    def text(self, text: str) -> str: ...


def as_html(output: Output, trust: Trust, alt: str = "A figure") -> str:
    if output.is_picture:
        return picture(output, alt)
    if output.kind in ("markdown", "latex"):
        return trust.markdown(output.content)
    if output.kind == "html":
        note = "<p><em>Part of this needs a script, which is not run.</em></p>"
        return trust.html(output.content) + (
            note if is_scripted(output.content) else ""
        )
    if output.kind in ("cut", "note"):
        return html.escape(output.content)
    return trust.text(output.content)


def picture(output: Output, alt: str) -> str:
    """A browser runs no script in a picture, even in SVG, and lets it fetch nothing."""
    source = html.escape(data_address(output))
    return f'<img class="drawing" alt="{html.escape(alt)}" src="{source}">'


def data_address(output: Output) -> str:
    # JupyterLab keeps an attached SVG in base64, as it does a bitmap.
    if output.kind != "svg" or "<" not in output.content:
        kind = output.kind.replace("svg", "svg+xml")
        return f"data:image/{kind};base64,{''.join(output.content.split())}"
    svg = output.content
    if "xmlns=" not in svg:
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def is_scripted(text: str) -> bool:
    return bool(_SCRIPTED.search(text))
