"""Find the pictures that a student pasted, linked to, or handed in as files."""

import base64
import mimetypes
import posixpath
import re
from urllib.parse import unquote

from ...notebooks import links
from ...notebooks.outputs import Output, best_form

_DATA = re.compile(r"data:(image/[\w+]+);base64,(.*)", re.S)


class Pictures:
    """Remembers which files were linked to, so that the rest can be shown too."""

    def __init__(self, folder: str, files: dict[str, bytes]) -> None:
        self._folder = folder
        self._used = set[Output]()
        self._files = {
            path: picture
            for path, content in files.items()
            if (picture := _picture(mimetypes.guess_type(path)[0], content))
        }

    def split(self, text: str, attachments: dict[str, Output]) -> list[Output]:
        """Markdown, with each picture as a piece of its own in its place."""
        pieces = []
        start = 0
        try:
            found = links.find(text) if re.search(r"!\[|<img", text, re.I) else []
        except RecursionError:  # tags nested a thousand deep
            found = []
        for link in found:
            if link.is_picture and link.whole.start >= start:
                pieces.append(
                    Output("markdown", text[start : link.whole.start].strip())
                )
                pieces.append(self._find(link.address.strip(), attachments))
                start = link.whole.stop
        pieces.append(Output("markdown", text[start:].strip()))
        return [piece for piece in pieces if piece.content.strip()]

    def unused(self) -> list[Output]:
        pieces = []
        for path, picture in self._files.items():
            if picture not in self._used:
                pieces += [Output("note", f"Handed in as {path}:"), picture]
                self._used.add(picture)
        return pieces

    def _find(self, target: str, attachments: dict[str, Output]) -> Output:
        if pasted := _DATA.fullmatch(target):
            try:
                picture = _picture(pasted[1], base64.b64decode(pasted[2]))
            except ValueError:
                picture = None
            return picture or Output("note", "A pasted picture here cannot be read.")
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
        return Output("note", f"The picture {target[:200]} was not handed in.")


def _picture(mime: str | None, content: bytes) -> Output | None:
    form = best_form({mime or "": content})
    return form if form and form.is_picture else None
