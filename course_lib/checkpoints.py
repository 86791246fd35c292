"""Reply to the numbers that a lesson's checkpoints ask for."""

import base64
import json
import zlib
from collections import Counter
from typing import Any, NamedTuple

from IPython.display import Markdown, display

from .homework.answers import plain

#: Students' notebooks hold this format, so every later release must read it.
FORMAT = 1
UNKNOWN = "That is not the answer, and it is not a mistake that we recognise."


class Range(NamedTuple):
    """The `verdict` on these numbers is "right", "wrong", or "again" for no verdict yet."""

    low: float
    high: float
    verdict: str
    reply: str


def pack(questions: dict[str, tuple[list[Range], str]]) -> str:
    """Each question's ranges and solution, as text that gives nothing away at a glance."""
    content = json.dumps({"format": FORMAT, "questions": questions})
    return base64.b64encode(zlib.compress(content.encode(), 9)).decode()


class Checkpoints:
    """The questions of one lesson."""

    def __init__(self, packed: str) -> None:
        try:
            content = json.loads(zlib.decompress(base64.b64decode(packed)))
        except (ValueError, zlib.error):
            raise ValueError(
                "This cell is damaged. Copy it from a fresh copy of the lesson."
            ) from None
        if content["format"] > FORMAT:
            raise ValueError("This lesson is from a newer course. Update your copy.")
        self._questions = content["questions"]
        self._wrong_tries = Counter[str]()

    def check(self, name: str, answer: Any) -> None:
        """Say whether the answer is right. The solution follows a second wrong try."""
        display(Markdown(self.reply(name, answer)))

    def reply(self, name: str, answer: Any) -> str:
        if name not in self._questions:
            raise ValueError(f"No checkpoint is called {name!r}.")
        ranges, solution = self._questions[name]
        given = plain(answer)
        if given.kind == "blank":
            return "Not answered yet. Put your answer in place of the three dots."
        if len(given.values) != 1:
            advice = "Give one number, with no quotes, and with a point for decimals."
            return f"This is {given.describe()}. {advice}"
        (value,) = given.values
        found = next((Range(*r) for r in ranges if r[0] <= value <= r[1]), None)
        if found and found.verdict == "right":
            return f"**Right.**\n\n{solution}"
        if found and found.verdict == "again":
            return found.reply
        self._wrong_tries[name] += 1
        why = found.reply if found else UNKNOWN
        if self._wrong_tries[name] == 1:
            return f"**Not yet.** {why} Try again."
        return f"**Not yet.** {why}\n\n**Solution.**\n\n{solution}"
