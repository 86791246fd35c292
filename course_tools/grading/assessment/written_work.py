"""Gather all that a student wrote and drew, under the written question that it answers."""

from collections import defaultdict

from ...notebooks.outputs import Output
from ...sandbox.records import Run
from .notebooks import Cell
from .pictures import Pictures
from .placing import Issued, Passage

_SAVED = Output(
    "note", "The student's file shows this, which grading did not reproduce:"
)


def gather(
    cells: list[Cell],
    passages: list[Passage],
    run: Run,
    pictures: Pictures,
    issued: Issued,
) -> tuple[dict[str, list[Output]], list[Output]]:
    """The pieces under each written question, and those that stand elsewhere."""
    under: dict[str, list[Output]] = defaultdict(list)
    answered = set()
    unplaced = []
    last_of_cell = {passage.cell: passage for passage in passages}
    for passage in passages:
        cell = cells[passage.cell]
        elsewhere = []
        if not cell.is_code:
            words, reworded = issued.own_words(passage.text)
            own = pictures.split(words, cell.attachments)
            if cell.attachments and passage is last_of_cell[passage.cell]:
                linked = pictures.split(cell.source, cell.attachments)
                own += [p for p in cell.attachments.values() if p not in linked]
            shown = own
            elsewhere = pictures.split(reworded, cell.attachments)
        elif cell.source == "progress()":
            continue
        else:
            is_own = cell.source.strip() and cell.source not in issued.code
            own = [Output("code", cell.source)] if is_own else []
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
                Output("note", f"Cell {passage.cell + 1}, {place}:"),
                *elsewhere,
            ]
    written = {name: under[name] if name in answered else [] for name in issued.written}
    return written, unplaced + pictures.unused()


def _outputs(cell: Cell, index: int, run: Run) -> list[Output]:
    pieces = [x for x in run.outputs.get(index, []) if x.content.strip()]
    pieces += [Output("error", error) for error in run.errors.get(index, [])]
    failed = index in run.errors or not pieces
    return [*pieces, _SAVED, *cell.saved] if failed and cell.saved else pieces


def _is_writing_or_drawing(piece: Output) -> bool:
    return piece.is_picture or piece.kind == "markdown"
