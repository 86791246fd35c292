"""Say what is wrong with a wrong answer, and no more than has been recognised."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

import numpy as np

from .answers import Answer, Attempt
from .questions import Check, SealedCase
from .seal import Seal

ROUNDED = (
    "Close, but it needs more digits. Give the value that you computed, without "
    "rounding it."
)
CLOSE = (
    "Close, but outside the tolerance. Rounding on the way can do that, and so can a "
    "slightly different method."
)
PERCENTAGE = "This is 100 times too large, as a percentage would be."
OUT_OF_ORDER = "These are the right numbers out of order. Which order was asked for?"

#: If undoing a slip turns a wrong answer into the right one, the student gets its hint.
#: A hint names the relation that was found. Only a question's own can name a cause.
SLIPS: list[tuple[Callable[[np.ndarray], np.ndarray], str]] = [
    (np.negative, "Check the signs: the size is right, but the direction is not."),
    (
        lambda x: np.where(np.abs(x - 0.5) < 0.501, 1 - x, np.nan),
        "This is the complement of the share or probability that is asked for.",
    ),
    (np.exp, "Check the scale: this is the logarithm of what is asked for."),
    (np.log, "Check the scale: this is the exponential of what is asked for."),
    (np.sqrt, "Check the units: this is the square of what is asked for."),
    (
        lambda x: np.where(x > 0, x**2, np.nan),
        "Check the units: this is the square root of what is asked for.",
    ),
    (np.reciprocal, "This is upside down: it is one over what is asked for."),
]


#: A question's tolerance can be wide, and then it would let unrelated values match. So
#: a hint asks for these relative errors. Two programs agree on a fit to within the first.
SAME, NEARLY_SAME, NEAR = 0.0002, 0.005, 0.02


def narrowed(check: Check, attempt: Attempt) -> Check:
    """The check, without each listed mistake that one of a function's results rules out."""
    if not check.function:
        return check
    ruled_out = set()
    for case, answer in zip(check.cases, attempt, strict=True):
        if answer.form != case.form or not np.isfinite(answer.values).all():
            continue
        fitting = _mistakes(check, case, answer, _loose_margin(check, answer))
        for hint, seal in case.mistakes:
            if hint not in fitting and not check.sealer.matches(answer, seal):
                ruled_out.add(hint)
    cases = [
        replace(case, mistakes=[m for m in case.mistakes if m[0] not in ruled_out])
        for case in check.cases
    ]
    return replace(check, cases=cases)


def agree(first: str, messages: list[str]) -> bool:
    """Whether what is said of a function's first wrong result fits all the wrong ones."""
    if first.startswith((CLOSE, ROUNDED)):
        return all(message.startswith((CLOSE, ROUNDED)) for message in messages)
    relations = [OUT_OF_ORDER, PERCENTAGE, *(hint for _, hint in SLIPS)]
    others = [message for message in messages if message != first]
    # A result that is close to the right one can neither show a relation nor deny it.
    return first not in relations or all(m.startswith((CLOSE, ROUNDED)) for m in others)


def diagnose(check: Check, case: SealedCase, right: Seal, answer: Answer) -> str | None:
    """The hint for a slip that explains this wrong answer, if just one does."""
    if check.exact:  # among counts and choices, a match such as 3 for 9 is only chance
        made = [
            hint for hint, seal in case.mistakes if check.sealer.matches(answer, seal)
        ]
        return made[0] if made else _out_of_order(check, case, answer)

    made = _mistakes(check, case, answer, _margin(check, answer, SAME))
    if made and check.function:  # it fits every call, so it is no accident of rounding
        return made[0]
    if _was_shortened(check, right, answer):
        return f"{ROUNDED} If you did not round it: {made[0]}" if made else ROUNDED
    if made:
        return made[0]
    if len(near := _mistakes(check, case, answer, _loose_margin(check, answer))) == 1:
        return near[0]
    # No tolerance is so wide that a factor of 100 would match by chance.
    share = replace(answer, values=tuple(value / 100 for value in answer.values))
    if any(answer.values) and _was_shortened(check, right, share):
        return PERCENTAGE
    return _out_of_order(check, case, answer) or _slip(check, right, answer)


def _mistakes(
    check: Check, case: SealedCase, answer: Answer, margin: np.ndarray
) -> list[str]:
    ends = answer.values - margin, answer.values + margin
    return [h for h, seal in case.mistakes if check.sealer.lies_between(*ends, seal)]


def _was_shortened(check: Check, right: Seal, answer: Answer) -> bool:
    """Whether the right answer gives this one, if it is rounded or its end is cut off."""
    x, rounding = np.array(answer.values), _rounding(answer)
    cut = np.maximum(rounding, 2 * _fine_rounding(answer, 0.051))
    inwards, outwards = np.maximum([rounding, cut], _tolerances(check, answer))
    sign = np.where(x < 0, -1, 1)
    return check.sealer.lies_between(x - sign * inwards, x + sign * outwards, right)


def _slip(check: Check, right: Seal, answer: Answer) -> str | None:
    if is_close(check, right, answer):  # near 1, a number is close to its own square
        return None
    three_digits = _fine_rounding(answer, 0.0051)
    margin = np.maximum(SAME * _sizes(answer), three_digits)
    low, high = answer.values - margin, answer.values + margin
    with np.errstate(all="ignore"):
        found = [
            h for f, h in SLIPS if check.sealer.lies_between(f(low), f(high), right)
        ]
    return found[0] if len(found) == 1 else None


def is_close(check: Check, right: Seal, answer: Answer) -> bool:
    """Whether each number misses by little, both in tolerances and for its size."""
    x, tolerances = np.array(answer.values), _tolerances(check, answer)
    margin = np.clip(NEAR * np.abs(x), tolerances, 4 * tolerances)
    return not check.exact and check.sealer.lies_between(x - margin, x + margin, right)


def is_coarse(check: Check, answer: Answer) -> bool:
    """Whether an answer shows too few digits to meet the tolerance, if it was rounded."""
    return not check.exact and any(_rounding(answer) > _tolerances(check, answer))


def _out_of_order(check: Check, case: SealedCase, answer: Answer) -> str | None:
    in_order = replace(answer, values=tuple(sorted(answer.values)))
    found = case.sorted and check.sealer.matches(in_order, case.sorted)
    return OUT_OF_ORDER if found else None


def _margin(check: Check, answer: Answer, share: float) -> np.ndarray:
    """This share of each number, but no more than its tolerance, and not quite 0."""
    tolerances = _tolerances(check, answer)
    return np.clip(share * _sizes(answer), share * tolerances, tolerances)


def _loose_margin(check: Check, answer: Answer) -> np.ndarray:
    two_digits = _fine_rounding(answer, 0.051)
    return np.maximum(_margin(check, answer, NEARLY_SAME), two_digits)


def _tolerances(check: Check, answer: Answer) -> np.ndarray:
    return np.maximum(check.rtol * _sizes(answer), check.atol)


def _sizes(answer: Answer) -> np.ndarray:
    return np.abs(np.nan_to_num(answer.values, posinf=0, neginf=0))


def _rounding(answer: Answer) -> np.ndarray:
    """How far each number may have moved, if it was rounded to the digits it shows."""
    margins = []
    for value in _sizes(answer):
        last_place = int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent)
        # A round number such as 0 or 1 is more often a guess than a rounding.
        most = max(0.05, 0.1 * value) if value else 0.005
        margins.append(min(0.5 * 10.0**last_place, most))
    return np.array(margins)


def _fine_rounding(answer: Answer, share: float) -> np.ndarray:
    """The same, but 0 where it is over this share of the number: too few digits to tell."""
    rounding = _rounding(answer)
    return np.where(rounding < share * _sizes(answer), rounding, 0)
