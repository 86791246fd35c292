"""The draws of a question, in groups from which an LMS gives each student one.

An LMS question has one answer, so each part of a question becomes a group of its own.
"""

from collections.abc import Callable
from dataclasses import dataclass

from ...files import digest
from ...notebooks.formulas import Maths
from ...notebooks.markdown import Formulas
from ...questions import writing
from ...questions.form import Draw, Figure, Part


@dataclass(frozen=True)
class Item:
    """One part of one draw, with all that stands above it."""

    title: str
    stem: list[str | Figure]
    part: Part
    lessons: tuple[int, ...]

    @property
    def figures(self) -> dict[str, bytes]:
        return {file_name(b): b.png for b in self.stem if isinstance(b, Figure)}

    def question(self, address: Callable[[str], str]) -> str:
        """In Markdown. `address` says where the LMS keeps a figure's file."""
        stem = writing.stem(self.stem, lambda figure: address(file_name(figure)))
        return f"{stem}\n\n{writing.ask(self.part)}"

    @property
    def feedback(self) -> str:
        lessons = ", ".join(map(str, self.lessons))
        return f"{writing.solution(self.part, lettered=False)}\n\nSee lesson {lessons}."


def groups(draws: list[Draw], number: int) -> dict[str, list[Item]]:
    """The items of question `number`, under each group's name. No two read the same."""
    found: dict[str, dict[str, Item]] = {}
    for index, draw in enumerate(draws, start=1):
        labels, stem = iter(writing.labels(draw)), list[str | Figure]()
        for passage in draw.passages:
            stem = [*stem, *passage.stem]
            for part in passage.parts:
                name = f"Question {number:02}{next(labels)}"
                item = Item(f"{name}, draw {index}", stem, part, draw.lessons)
                found.setdefault(name, {}).setdefault(item.question(str), item)
    return {name: list(items.values()) for name, items in found.items()}


def file_name(figure: Figure) -> str:
    return f"figure-{digest(figure.png)}.png"


def as_html(markdown: str, maths: Callable[[Maths], str]) -> str:
    """With its styles inline, since an LMS keeps no style sheet."""
    formulas = Formulas()
    soup = formulas.parse(markdown)
    for table in soup("table"):
        table["style"] = "border-collapse: collapse; margin-bottom: 1em"
    for cell in soup(["th", "td"]):
        cell["style"] = f"border: 1px solid; padding: 2px 10px; {cell.get('style', '')}"
    for code in soup.select("pre > code"):
        code.unwrap()
    return formulas.fill(str(soup).strip(), maths)
