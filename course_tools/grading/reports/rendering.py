"""The templates of a marks folder's pages, and a store of what they have typeset."""

import contextlib
import re
import shutil
from functools import cache, lru_cache, partial
from itertools import chain
from pathlib import Path

import jinja2
from markupsafe import Markup

from course_lib.homework.judge import Verdict

from ... import files
from ...notebooks.formulas import split
from ...render.markdown import Budget
from ..gradebook.assignment import value_text
from ..results import Piece, Result
from . import pieces


@lru_cache(maxsize=1)
def templates(folder: Path) -> jinja2.Environment:
    store = folder / ".grading" / "typeset" / design()
    for outdated in set(store.parent.glob("*")) - {store}:
        shutil.rmtree(outdated, ignore_errors=True)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        auto_reload=False,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters["g"] = "{:g}".format
    pages.filters["html"] = lambda p: pieces.as_html(p, Budget())
    pages.filters["markdown"] = lambda text: _html(Piece("markdown", text))
    pages.filters["with_maths"] = _with_maths
    pages.filters["message"] = _message
    pages.filters["value"] = value_text
    pages.filters["typeset"] = partial(_typeset, store)
    pages.globals["stylesheet"] = pieces.stylesheet
    return pages


@cache
def design() -> str:
    """A digest of all the code and templates that could shape a page."""
    tools = Path(__file__).parents[2]
    sources = [
        p for p in tools.rglob("*.*") if p.suffix in (".py", ".html", ".css", ".js")
    ]
    return files.digest(b"".join(path.read_bytes() for path in sorted(sources)))


@lru_cache(maxsize=4096)
def _html(piece: Piece) -> Markup:
    """For a question, a rubric or a comment, each of which is on many pages."""
    return pieces.as_html(piece, Budget())


def _message(verdict: Verdict) -> Markup:
    """A hint is the instructor's, but an error's text may be the student's."""
    is_hint = verdict.status in ("mistake", "wrong")
    return _with_maths(verdict.message) if is_hint else Markup.escape(verdict.message)


def _with_maths(text: str) -> Markup:
    """Only the formulas are typeset, so that b0*x + b1*z keeps its stars."""
    markdown, has_maths, read = "", False, 0
    for part in split(text):
        source = part if isinstance(part, str) else part.source
        before, after = text[read - 1 : read], text[read + len(source) :][:1]
        read += len(source)
        if isinstance(part, str) or (
            not part.display  # as in $5 and $6, or R's d$x and d$y
            and (after.isdigit() or before.isalpha() and after.isalpha())
        ):
            markdown += re.sub(r"[^\w ]|_", lambda sign: f"&#{ord(sign[0])};", source)
        else:
            markdown, has_maths = markdown + source, True
    return _html(Piece("markdown", markdown)) if has_maths else Markup.escape(text)


def _typeset(store: Path, result: Result) -> dict[Piece, Markup]:
    """A student's writing and tables, on one budget, so that none can hold up the class.

    Typesetting is most of a page's cost, and each answer is on three pages.
    """
    work = [*chain(*result.written.values()), *result.unplaced]
    costly = [piece for piece in work if piece.kind in pieces.COSTLY]
    budget, name, shown = Budget(), files.digest(repr(costly)), {}
    for piece in costly:
        # Students share a stored piece, such as a table, unless a budget cut it short.
        shared = store / files.digest(f"{piece.kind} {piece.content}")
        own = shared.with_suffix(f".{name}")
        if kept := next((p.read_bytes() for p in (own, shared) if p.exists()), b""):
            shown[piece] = Markup(kept.decode())
            continue
        shown[piece] = pieces.as_html(piece, budget)
        with contextlib.suppress(OSError):  # the page can be shown all the same
            files.write(
                own if budget.is_spent or budget.size <= 0 else shared,
                str(shown[piece]),
            )
    return shown
