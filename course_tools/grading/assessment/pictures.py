"""Find the pictures that a student pasted, linked to, or handed in as files."""

import base64
import mimetypes
import posixpath
import re
from urllib.parse import unquote

from ..results import Piece
from .notebooks import KINDS

PICTURES = ("png", "jpeg", "gif", "webp", "svg")

_LINK = re.compile(
    r"""!\[[^\]\n]{0,500}\]\(\s*(?:<([^>\n]+)>|((?:[^()"\n]++|\([^()\n]*\))++))(?:"[^"\n]*")?\s*\)
    |<img\b[^<>]*?\bsrc\s*=\s*(?:"([^"]*)"|'([^']*)')[^<>]*>
    |^\[[^\]\n]+\]:\s*<?(data:image/[^\s>]+)>?""",
    re.X | re.M | re.I,
)
_DATA = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.S)


class Pictures:
    """Remembers which files were linked to, so that the rest can be shown too."""

    def __init__(self, folder: str, files: dict[str, bytes]) -> None:
        self._folder, self._used = folder, set[Piece]()
        self._files = {
            path: picture
            for path, content in files.items()
            if (picture := _picture(mimetypes.guess_type(path)[0], content))
        }

    def split(self, text: str, attachments: dict[str, Piece]) -> list[Piece]:
        """Markdown, with each picture as a piece of its own in its place."""
        pieces, start = [], 0
        for link in _LINK.finditer(text):
            target = next(filter(None, link.groups()), "").strip()
            pieces.append(Piece("markdown", text[start : link.start()].strip()))
            pieces.append(self._find(target, attachments))
            start = link.end()
        pieces.append(Piece("markdown", text[start:].strip()))
        return [piece for piece in pieces if piece.content.strip()]

    def unused(self) -> list[Piece]:
        pieces = []
        for path, picture in self._files.items():
            if picture not in self._used:
                pieces += [Piece("note", f"Handed in as {path}:"), picture]
                self._used.add(picture)
        return pieces

    def _find(self, target: str, attachments: dict[str, Piece]) -> Piece:
        if pasted := _DATA.fullmatch(target):
            try:
                picture = _picture(pasted[1], base64.b64decode(pasted[2]))
            except ValueError:
                picture = None
            return picture or Piece("note", "A pasted picture here cannot be read.")
        name = unquote(target).removeprefix("attachment:").replace("\\", "/")
        if name in attachments:
            return attachments[name]
        exact = posixpath.normpath(posixpath.join(self._folder, name))
        last = posixpath.basename(name).casefold()
        alike = [p for p in self._files if posixpath.basename(p).casefold() == last]
        for path in (exact, *alike):
            if path in self._files:
                self._used.add(self._files[path])
                return self._files[path]
        return Piece("note", f"The picture {target[:200]} was not handed in.")


def _picture(mime: str | None, content: bytes) -> Piece | None:
    kind = KINDS.get(mime or "")
    if kind is None or kind not in PICTURES:
        return None
    if kind == "svg":
        return Piece(kind, content.decode(errors="replace"))
    return Piece(kind, base64.b64encode(content).decode())
