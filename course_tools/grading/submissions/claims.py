"""What every reader of a download shares: its files, and a claim about whose each is."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...errors import NeedsAnswer
from ..roster.students import Student, words
from .uploads import Upload

#: The layouts that no platform made, each with the words that offer it to the user.
PLAIN_LAYOUTS = {
    "folders": "If each folder is a student",
    "files": "If each file is a student",
    "sections": "If the folders are sections",
}


class Member(NamedTuple):
    """A file or folder of a download.

    `parts` is its path, starting with the name of the folder or zip that was given.
    """

    parts: tuple[str, ...]
    upload: Upload

    def renamed(self, *names: str | None) -> Upload | None:
        """The upload, under the name that its student gave it. None for a folder."""
        if self.upload.is_folder:
            return None
        return replace(self.upload, name="/".join(name for name in names if name))


@dataclass(frozen=True)
class Claim:
    """Whose a file is. `upload` is None for a folder or a receipt.

    `attempt` is the platform's own number or time for the file, if it gives one.
    """

    student: Student
    upload: Upload | None
    attempt: float = 0


Claims = dict[Member, Claim]


def matching(
    members: list[Member], pattern: re.Pattern[str]
) -> dict[Member, tuple[re.Match[str], str]]:
    """For each member, the outermost part of its path that fits, and the path below it."""
    found = {}
    for member in members:
        for depth, part in enumerate(member.parts):
            if match := pattern.fullmatch(part):
                found[member] = match, "/".join(member.parts[depth + 1 :])
                break
    return found


def own_words(name: str, *given: str) -> frozenset[str]:
    """The words that a student added to the `given` names, apart from small numbers."""

    def split(text: str) -> set[str]:
        return set(re.findall(r"\d{3,}|[^\d ]+", " ".join(words(text))))

    return frozenset(split(name) - split(" ".join(given)))


def ask_layout(problem: str, *layouts: str) -> NeedsAnswer:
    """The question to raise when a download can be read in each of these layouts."""
    ways = {}
    for layout in layouts:
        case = PLAIN_LAYOUTS.get(layout, f"If it is from {layout.title()}")
        ways[case] = ["--layout", layout]
    return NeedsAnswer(problem, ways)
