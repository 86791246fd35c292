"""What to reply to each number that a student may give.

A browser and a notebook both take the first range that holds the number, so neither
needs any statistics, and they always agree.
"""

from collections.abc import Iterator

from course_lib.checkpoints import Range

from .form import Part

MORE_DIGITS = "That may be right, but it has too few decimal places."
TIMES_100 = "That is 100 times the answer. If you mean a percentage, add the % sign."
OVER_100 = "That is a hundredth of the answer. Look at the units that are asked for."
WRONG_SIGN = "The size is right, but the sign is not."
CLOSE = (
    "That is close, but not close enough. Keep more digits while you work, and round "
    "only at the end."
)


def ranges(part: Part) -> list[Range]:
    """The right answer, the question's own mistakes, and then those of any question."""
    found = [_around(part, part.value, "right", "")]
    for option in part.options:
        found.append(_around(part, option.value or 0, "wrong", option.why))
    found += _too_few_digits(part)
    right = found[0]
    if part.value:
        found.append(Range(100 * right.low, 100 * right.high, "wrong", TIMES_100))
        found.append(Range(right.low / 100, right.high / 100, "wrong", OVER_100))
        found.append(Range(-right.high, -right.low, "wrong", WRONG_SIGN))
    if part.digits:
        margin = min(2 * part.tolerance, 0.05 * abs(part.value))
        found.append(Range(right.low - margin, right.high + margin, "wrong", CLOSE))
    return found


def _around(part: Part, value: float, verdict: str, reply: str) -> Range:
    """Any number that would round to within the tolerance of this value."""
    shown = round(value, part.digits)
    margin = part.tolerance + 0.4999 * 10.0**-part.digits
    return Range(shown - margin, shown + margin, verdict, reply)


def _too_few_digits(part: Part) -> Iterator[Range]:
    """The answer, rounded too far. A number that has lost a tenth of itself is a guess."""
    for digits in range(part.digits):
        rounded = round(part.value, digits)
        if abs(rounded - part.value) <= 0.1 * abs(part.value):
            yield Range(rounded - 1e-9, rounded + 1e-9, "again", MORE_DIGITS)
