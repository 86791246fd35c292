"""Write questions as HTML that a student can answer, and that reads well with no script."""

import json
import re
from dataclasses import dataclass
from functools import cache

from markupsafe import Markup

from course_lib.checkpoints import UNKNOWN

from ...questions import replies, writing
from ...questions.form import LETTERS, Draw, Figure
from ...render.trusted import Trusted
from .templating import templates

_PRINTED = re.compile(r"^```text\n(.*?)\n```$", re.S | re.M)
#: A wider figure, in pixels, scrolls on a phone, where its labels would be too small.
_WIDE_FIGURE = 450
#: So does printed output of more characters than this.
_WIDE_TEXT = 47


@dataclass(frozen=True)
class Asked:
    """A question's `id` keeps a student's progress, so it must not change.

    `lesson` is the name of the page that teaches it, and `draws` are in HTML.
    """

    id: str
    lesson: str
    draws: list[str]


class QuestionWriter:
    """Draws repeat much of their text, so each passage is typeset only once."""

    def __init__(self, markup: Trusted) -> None:
        self._markup = markup
        self.block = cache(lambda text: Markup(markup.markdown(text)))
        self.inline = cache(lambda text: Markup(markup.inline(text)))

    def draw(self, draw: Draw, source: str, attachments: dict | None = None) -> str:
        """`source` says where to read more, which is told only with a solution."""

        def block(text: str) -> Markup:
            if attachments:
                return Markup(self._markup.markdown(text, attachments))
            return self.block(text)

        def stem(piece: str | Figure) -> Markup:
            if isinstance(piece, Figure):
                return self._figure(piece)
            pieces = _PRINTED.split(piece)
            # Every second piece is printed output, whose columns must not wrap.
            return Markup("").join(
                self._printed(text) if n % 2 else block(text)
                for n, text in enumerate(pieces)
            )

        return (
            templates()
            .get_template("draw.html")
            .render(
                draw=draw,
                source=source,
                stem=stem,
                block=block,
                inline=self.inline,
                writing=writing,
                ranges=replies.ranges,
                letters=LETTERS,
                unknown=UNKNOWN,
            )
        )

    def _printed(self, text: str) -> Markup:
        shown = self._markup.text(text)
        if max(map(len, text.split("\n"))) > _WIDE_TEXT:
            shown = f'<div class="printed">{shown}</div>'
        return Markup(shown)

    def _figure(self, figure: Figure) -> Markup:
        image = self._markup.inline(writing.stem([figure]))
        if figure.width > _WIDE_FIGURE:
            style = f"--width:{1.35 * figure.width:.0f}px"
            image = f'<div class="wide" tabindex="0" style="{style}">{image}</div>'
        return Markup(f'<div class="picture">{image}</div>')


def file_name(page: str) -> str:
    return f"questions/{page}.js"


def for_review(questions: list[Asked], glyphs: dict[str, str]) -> bytes:
    """A script, since a page that is opened from disk can load no other kind of file."""
    content = {
        "draws": {question.id: question.draws for question in questions},
        "glyphs": "".join(glyphs.values()),
    }
    return f"receiveQuestions({json.dumps(content)});\n".encode()
