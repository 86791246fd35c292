"""Gather all that a student wrote and drew, under the written question that it answers."""

from collections import defaultdict
from urllib.parse import unquote

from ...sandbox.records import Run
from ..results import Piece
from .notebooks import Cell
from .pictures import PICTURES, Pictures
from .placing import Issued, Passage

_SAVED = Piece(
    "note", "The student's file shows this, which grading did not reproduce:"
)


def gather(
    cells: list[Cell],
    passages: list[Passage],
    run: Run,
    pictures: Pictures,
    issued: Issued,
) -> tuple[dict[str, list[Piece]], list[Piece]]:
    """The pieces under each written question, and those that stand elsewhere."""
    under: dict[str, list[Piece]] = defaultdict(list)
    answered, unplaced = set(), []
    last_of_cell = {passage.cell: passage for passage in passages}
    for passage in passages:
        cell, elsewhere = cells[passage.cell], []
        if not cell.is_code:
            words, reworded = issued.own_words(passage.text)
            own = pictures.split(words, cell.attachments)
            if passage is last_of_cell[passage.cell]:
                linked = unquote(cell.source)
                own += [p for name, p in cell.attachments.items() if name not in linked]
            shown = own
            elsewhere = pictures.split(reworded, cell.attachments)
        elif cell.source == "progress()":
            continue
        else:
            is_own = cell.source.strip() and cell.source not in issued.code
            own = [Piece("code", cell.source)] if is_own else []
            shown = own + _outputs(cell, passage.cell, run)

        if passage.question in issued.written:
            under[passage.question] += shown
            if own:
                answered.add(passage.question)
        elif own and (not cell.is_code or any(map(_is_writing_or_drawing, shown))):
            elsewhere += shown
        if elsewhere:
            place = f"under {passage.question}" if passage.question else "at the top"
            unplaced += [
                Piece("note", f"Cell {passage.cell + 1}, {place}:"),
                *elsewhere,
            ]
    written = {name: under[name] if name in answered else [] for name in issued.written}
    return written, unplaced + pictures.unused()


def _outputs(cell: Cell, index: int, run: Run) -> list[Piece]:
    pieces = [
        Piece(output.kind, output.content)
        for output in run.outputs.get(index, [])
        if output.content.strip()
    ]
    pieces += [Piece("error", error) for error in run.errors.get(index, [])]
    failed = index in run.errors or not pieces
    return [*pieces, _SAVED, *cell.saved] if failed and cell.saved else pieces


def _is_writing_or_drawing(piece: Piece) -> bool:
    return piece.kind in (*PICTURES, "markdown")
