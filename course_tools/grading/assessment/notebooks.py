"""Read a submitted notebook by its content alone: saved outputs earn no mark."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...homework.editions import SetUp, set_ups
from ...homework.source import Homework
from ...notebooks.outputs import Output, best_form, bundle_of
from ..submissions.uploads import Unusable, Upload

#: Far above any honest homework, and low enough that reading one holds up no class.
MAX_CELLS = 2000
MAX_CHARACTERS = 1_000_000

_PACKED = re.compile(r"[A-Za-z0-9+/]{200,}")  # a pasted picture, or the self-checks
HEADING = re.compile(r"^#+ .{0,200}?Question.{0,500}?`(\w+)`.*", re.M)


class Cell(NamedTuple):
    """`saved` are the outputs in the file, which never earn an automatic mark."""

    is_code: bool
    source: str
    attachments: dict[str, Output]
    saved: list[Output]


@dataclass(frozen=True)
class SubmittedCopy:
    """A notebook that is this homework.

    homework     the edition whose key marks it
    key_edition  that edition's stamp, if it is one of the course's own
    is_named     whether its set-up cell says that it is this homework
    checked      the questions whose values its self-checks can confirm
    """

    homework: Homework
    key_edition: str
    cells: list[Cell]
    edition: str
    is_named: bool
    checked: frozenset[str]


class OtherHomework(Unusable):
    """The file is a notebook that was issued for another key."""


class OtherEdition(OtherHomework):
    def __init__(self, name: str, edition: str) -> None:
        super().__init__(f"{name} is of another edition of the set, {edition}")
        self.edition = edition


@dataclass(frozen=True)
class Reader:
    """Reads the copies that a key may mark. The first of `editions` is the source's.

    `shipped` holds each edition of one of the course's own sets, the oldest first. A copy
    of one of those is marked by that edition's key.
    """

    homework: Homework
    editions: Sequence[str]
    shipped: Mapping[str, Homework] = field(default_factory=dict)

    def problem(self, upload: Upload) -> Unusable | None:
        try:
            self.read(upload)
        except Unusable as reason:
            return reason.with_traceback(None)
        return None

    def read(self, upload: Upload) -> SubmittedCopy:
        cells, stamp = _parse(upload)
        name = self.homework.name
        questions = set(self.homework.names)
        found = set_ups(cell.source for cell in cells)
        ours = [s for s in found if s.edition in self.editions or s.homework == name]
        set_up = (ours or found or [stamp])[0]
        edition = set_up.edition or stamp.edition
        if edition not in self.editions and edition not in self.shipped:
            text = "\n".join(cell.source for cell in cells)
            known = set(re.findall(r"\w+", text))
            asked = set(HEADING.findall(text))
            # A renamed source is still the same homework if its questions are all there.
            if set_up.homework not in ("", name) and not questions <= known:
                other = set_up.homework[:40]
                raise OtherHomework(
                    f"{upload.name} is the wrong homework: {other}, not {name}"
                )
            if edition:
                raise OtherEdition(upload.name, edition)
            if not ours and not questions & (asked or known):
                problem = OtherHomework if asked else Unusable
                raise problem(f"{upload.name} has none of {name}'s questions")
        key_edition = edition if edition in self.shipped else ""
        if ours and not edition:  # it was issued before copies were stamped
            key_edition = next(iter(self.shipped), "")
        key = self.shipped.get(key_edition, self.homework)
        return SubmittedCopy(
            key, key_edition, cells, edition, bool(ours), set_up.checked
        )


def _parse(upload: Upload) -> tuple[list[Cell], SetUp]:
    """The cells, and what the metadata says in case the set-up cell is gone."""
    # Browsers and mail programs often change a notebook's suffix.
    if not upload.is_notebook and upload.suffix not in ("", ".json", ".txt", ".zip"):
        kind = upload.suffix[1:].upper()
        raise Unusable(f"{upload.name} is in {kind} format, not a notebook (.ipynb)")
    content = upload.content()
    if content.startswith(b"%PDF"):
        raise Unusable(f"{upload.name} is a PDF file, not a notebook")
    if upload.suffix == ".zip":
        raise Unusable(f"{upload.name} holds no notebook")
    try:
        nb = json.loads(content)
        cells = [_cell(cell) for cell in nb["cells"][: MAX_CELLS + 1]]
        stamp = (nb.get("metadata") or {}).get("course") or {}
        named = SetUp(
            _text(stamp.get("homework", "")), _text(stamp.get("edition", ""))[:8]
        )
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        problem = f"{type(error).__name__}: {error}"[:100] if content else "it is empty"
        raise Unusable(
            f"{upload.name} is corrupt or not a notebook ({problem})"
        ) from None
    characters = sum(len(_PACKED.sub("", cell.source)) for cell in cells)
    if len(cells) > MAX_CELLS or characters > MAX_CHARACTERS:
        raise Unusable(
            f"{upload.name} is over the limit of {MAX_CELLS:,} cells and "
            f"{MAX_CHARACTERS:,} characters"
        )
    return cells, named


def _cell(cell: dict[str, Any]) -> Cell:
    source = _text(cell.get("source", "")).replace("\r\n", "\n").strip("\n")
    attachments = {
        name: piece
        for name, bundle in (cell.get("attachments") or {}).items()
        if (piece := best_form(bundle))
    }
    return Cell(cell["cell_type"] == "code", source, attachments, _saved(cell))


def _saved(cell: dict[str, Any]) -> list[Output]:
    try:
        forms = [best_form(bundle_of(saved)) for saved in cell.get("outputs", [])]
    except (TypeError, AttributeError):
        return []  # damaged outputs are no reason to lose the rest
    return list(filter(None, forms))


def _text(lines: str | list[str]) -> str:
    """JSON can hold half of an emoji, which nothing else can store."""
    return "".join(lines).encode(errors="replace").decode()
