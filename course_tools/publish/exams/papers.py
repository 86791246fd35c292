"""Each version of an exam as a paper to print, and its key."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import jinja2
from markupsafe import Markup

from ...files import digest
from ...privacy.contents import EXAM_MARK
from ...privacy.folders import EXAM
from ...questions import writing
from ...questions.form import LETTERS, Draw
from ...render.trusted import Trusted
from ..manifest import File
from . import folder
from .request import Exam

RECORD = "keys/exam.toml"


def write(exam: Exam, out: Path) -> list[str]:
    """Return what to say."""
    versions, wanted = list(zip(*exam.draws("exam"), strict=True)), []
    for index, draws in enumerate(versions):
        version = version_name(index)
        # A key is matched to its paper by a code, which the paper's own text gives.
        paper = Page(exam, draws, "paper")
        about = {"version": version, "code": digest("".join(paper.questions))[:4]}
        wanted.append(File(f"papers/{version}.html", paper.html(**about)))
        wanted.append(
            File(f"keys/{version}.html", Page(exam, draws, "key").html(**about))
        )
    folder.write(out, EXAM, wanted, File(RECORD, exam.record(out / "keys")))
    points = sum(draw.points for draw in versions[0])
    return [
        *exam.notices,
        f"Wrote {exam.versions} version(s) of {len(exam.questions)} questions, for "
        f"{points:g} points in {exam.minutes} minutes. Print them from {out / 'papers'}",
        f"Keep {out / 'keys'} private. It has the answers, and the seed.",
    ]


def version_name(index: int) -> str:
    """A to Z, then AA, AB and so on."""
    first, last = divmod(index, len(ascii_uppercase))
    return (ascii_uppercase[first - 1] if first else "") + ascii_uppercase[last]


class Page:
    """A paper and its key share nothing, not even the glyphs of their formulas."""

    def __init__(self, exam: Exam, draws: tuple[Draw, ...], kind: str) -> None:
        self._markup, self._kind = Trusted(Path()), kind
        self._values = {"exam": exam, "draws": draws, "markup": self._markup}
        self.questions = []
        named = {question.name: question for question in exam.questions}
        for number, draw in enumerate(draws, start=1):
            with named[draw.name].blamed():
                one = self._render(f"{kind}_question.html", draw=draw, number=number)
            self.questions.append(Markup(one))

    def html(self, **about: str) -> str:
        return self._render(f"{self._kind}.html", questions=self.questions, **about)

    def _render(self, name: str, **values: Any) -> str:
        def as_html(render: Callable[[str], str]) -> Callable[[str], Markup]:
            return lambda text: Markup(render(text))

        values |= {
            "block": as_html(self._markup.markdown),
            "inline": as_html(self._markup.inline),
        }
        return _templates().get_template(name).render(self._values | values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        trim_blocks=True,
    )
    templates.globals.update(writing=writing, letters=LETTERS, mark=EXAM_MARK)
    return templates
