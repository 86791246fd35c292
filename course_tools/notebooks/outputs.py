"""What a cell shows, in the one form of it that pages, decks and feedback all use."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

Kind = Literal[
    "markdown", "code", "text", "html", "latex", "svg", "png", "jpeg", "gif", "webp",
    "error", "cut", "note",
]  # fmt: skip

#: Jupyter offers an output in several forms. These can be shown, and the best is first.
FORMS: dict[str, Kind] = {
    "image/png": "png",
    "image/jpeg": "jpeg",
    "image/gif": "gif",
    "image/webp": "webp",
    "image/svg+xml": "svg",
    "text/markdown": "markdown",
    "text/html": "html",
    "text/latex": "latex",
    "text/plain": "text",
}
#: The metadata that holds a figure's frames, one for each setting of its controls.
FRAMES = "course_frames"

_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
#: What Jupyter prints when a cell ends in a call such as plt.ylabel(...).
_ARTIST = re.compile(r"[\[(]*(?:Text\(|<(?:matplotlib\.|seaborn\.|Axes|\w+Container))")


@dataclass(frozen=True)
class Output:
    """What code put out or, in a student's answer, a passage of Markdown or code.

    "text" is printed output, and a bitmap is in base64. "cut" says what was left out,
    and "note" is any other remark of the grader's.
    """

    kind: Kind
    content: str

    @property
    def is_picture(self) -> bool:
        return self.kind in ("png", "jpeg", "gif", "webp", "svg")


@dataclass(frozen=True)
class CellOutput(Output):
    """An output of a notebook that is published, with what is known about it."""

    plain: str = ""
    alt: str = ""
    width: int = 0
    frames: dict[str, Any] | None = None

    @property
    def has_controls(self) -> bool:
        return self.plain.startswith("<Figure with controls")


def best_form(bundle: Mapping[str, Any]) -> Output | None:
    """`bundle` maps each MIME type to text, to lines of text or to bytes."""
    for mime, kind in FORMS.items():
        if not (content := bundle.get(mime)):
            continue
        if isinstance(content, bytes):
            content = content if kind == "svg" else base64.b64encode(content)
            content = content.decode(errors="replace")
        # JSON can hold half of an emoji, which nothing else can store.
        text = "".join(content) if isinstance(content, list) else str(content)
        return Output(kind, text.encode(errors="replace").decode())
    return None


def bundle_of(saved: Mapping[str, Any]) -> Mapping[str, Any]:
    """The forms of an output as a notebook's file holds it."""
    return saved.get("data") or {"text/plain": saved.get("text") or saved.get("evalue")}


def of_cell(cell: Mapping[str, Any]) -> list[CellOutput]:
    """The outputs of a cell that are worth showing."""
    shown = []
    for saved in cell.get("outputs", []):
        bundle, metadata = bundle_of(saved), saved.get("metadata", {})
        plain = _COLOURS.sub("", bundle.get("text/plain") or "")
        if not (form := best_form({**bundle, "text/plain": plain.rstrip()})):
            continue
        is_value = saved["output_type"] == "execute_result" and form.kind == "text"
        if is_value and _ARTIST.match(plain):
            continue
        own: dict[str, Any] = next(
            (metadata[mime] for mime in FORMS if mime in metadata), {}
        )
        alt = cell["metadata"].get("alt") or own.get("alt", "")
        about = plain, alt, int(own.get("width", 0)), metadata.get(FRAMES)
        shown.append(CellOutput(form.kind, form.content, *about))
    return shown
