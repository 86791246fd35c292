"""The self-checks as text, in the set-up cell of an issued notebook."""

import base64
import json
import zlib
from dataclasses import asdict, dataclass
from typing import Any

from .answers import Answer
from .questions import Check, SealedCase
from .seal import Seal

#: The format of issued homework. Format 2 is format 1, except that a case may lack
#: its seals. Every later release must go on reading both.
FORMAT = 2
_MOST_BYTES = 20_000_000


@dataclass(frozen=True)
class Checks:
    """`written` gives the points of each question that the instructor marks.

    `edition` tells grading which wording and data the student was given, if known.
    """

    questions: list[Check]
    written: dict[str, float]
    edition: str = ""


def pack(checks: Checks) -> str:
    content = json.dumps(asdict(checks))
    return base64.b64encode(zlib.compress(content.encode(), 9)).decode()


def unpack(text: str) -> Checks:
    """Raises ValueError or zlib.error if the text is damaged."""
    packed = base64.b64decode(text)
    content = json.loads(zlib.decompressobj().decompress(packed, _MOST_BYTES))
    questions = [
        Check(**check | {"cases": [_case(**case) for case in check["cases"]]})
        for check in content["questions"]
    ]
    return Checks(questions, content["written"], content.get("edition", ""))


def _case(
    arguments: Any, unseen: bool, form: Any, right: Any, sorted: Any, mistakes: Any
) -> SealedCase:
    return SealedCase(
        arguments,
        unseen,
        Answer(form["kind"], shape=tuple(form["shape"] or ())),
        right and Seal(*right),
        sorted and Seal(*sorted),
        [(hint, Seal(*seal)) for hint, seal in mistakes],
    )
