"""Tell a student what came, left or changed in their working folder."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from nbformat.v4 import new_markdown_cell

from ...notebooks import notebook

_MOST_IN_A_SENTENCE = 8


@dataclass
class Changes:
    """`added` are all the files that were copied, and `came` those never given before."""

    folder: Path
    first_page: str
    #: The title of its plan, if the folder followed another until now.
    new_plan: str = ""
    added: list[str] = field(default_factory=list)
    came: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    #: For each edited file, where its new version waits.
    offers: dict[str, str] = field(default_factory=dict)
    #: The page that lists the changes, if any is new.
    notice: str | None = None

    def lines(self) -> list[str]:
        told = self._sentences(str) + [
            f"{name} has changed. Your copy is kept, and the new one is {offer}."
            for name, offer in self.offers.items()
        ]
        if self.added:
            return [*told, f"Added {len(self.added)} files to {self.folder}."]
        return [*told, f"{self.folder} is ready."]

    def page(self) -> bytes:
        text = ["# The course has changed", *self._sentences(_link)]
        if self.offers:
            rows = [
                f"| {_link(name)} | {_link(offer)} |"
                for name, offer in self.offers.items()
            ]
            text += [
                "You have worked in these files, so they are just as you left them. To "
                "switch to a new version, rename your copy and start the course again.",
                "\n".join(["| Your copy | The new version |", "|---|---|", *rows]),
            ]
        text.append(
            f"Go on to [the start page]({quote(self.first_page)}), which has the outline."
        )
        cell = new_markdown_cell("\n\n".join(text))
        return notebook.dumps(notebook.assemble([cell])).encode()

    def _sentences(self, named: Callable[[str], str]) -> list[str]:
        """Plain names make lines for a terminal. Links make Markdown."""
        is_plain = named is str
        told = []
        if self.new_plan:
            title = self.new_plan if is_plain else _as_text(self.new_plan)
            told.append(f"Your folder now follows the plan “{title}”.")
        lists = {
            "These are new": self.came,
            "These have left the course, but stay in your folder": self.left,
            "These have changed, and your unedited copies are up to date": self.updated,
        }
        for words, names in lists.items():
            if len(names) > _MOST_IN_A_SENTENCE and is_plain:
                told.append(f"{words}: {len(names)} files, listed in {self.notice}.")
            elif len(names) > _MOST_IN_A_SENTENCE:
                items = "\n".join(f"- {named(name)}" for name in names)
                summary = f"<summary>{words}: {len(names)} files</summary>"
                told.append(f"<details>{summary}\n\n{items}\n\n</details>")
            elif names:
                told.append(f"{words}: {', '.join(map(named, names))}.")
        return told


def _link(name: str) -> str:
    return f"[{_as_text(name)}]({quote(name)})"


def _as_text(words: str) -> str:
    return re.sub(r"[][*|<`$\\]", r"\\\g<0>", words)
