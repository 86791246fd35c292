"""Read a drawn question as a student would, and guess at it as a student might."""

import re
from collections import Counter, defaultdict

import numpy as np

from course_tools.questions import writing

NUMBER = re.compile(r"(?:(?<![\w)])[-−] ?)?(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
PICTURE = re.compile(r"base64,[\w+/=]+")


def page(draw):
    """All that a paper prints of a draw, with each figure as its alt text."""
    labels, blocks = iter(writing.labels(draw)), []
    for passage in draw.passages:
        blocks += [b if isinstance(b, str) else f"[{b.alt}]" for b in passage.stem]
        for part in passage.parts:
            blocks += [writing.ask(part, next(labels)), writing.options(part)]
    return "\n\n".join(_unwrapped(block) for block in blocks if block)


def _unwrapped(block):
    has_lines = block.startswith(("```", "|", "**A.**", "- "))
    return block if has_lines else re.sub(r"(?<!\n)\n(?![\n|-]) *", " ", block)


def numbers(text):
    """Every number in a text, with its sign."""
    found = NUMBER.findall(text)
    return [float(re.sub("[ ,]", "", x).replace("−", "-")) for x in found]


def after(words, text):
    """The numbers from the first match of a pattern to the end of its line."""
    return numbers(re.search(f"(?:{words})(?P<rest>.*)", text)["rest"])


def rows(text):
    """The numbers in each row of a Markdown table, without its heading or first column."""
    lines = [line for line in text.split("\n") if line.startswith("|")]
    headings = {i - 1 for i, line in enumerate(lines) if line.startswith("| :--")}
    body = [x for i, x in enumerate(lines) if not {i, i - 1} & headings]
    return [numbers(line.split("|", 2)[2]) for line in body]


def keyed_numbers(draw):
    """Each part whose answer is a number, with that number, unrounded."""
    for part in draw.parts:
        right = [o.value for o in part.options if o.is_right]
        if part.kind == "number":
            yield part, part.value
        elif part.kind == "choice" and right[0] is not None:
            yield part, right[0]


def guessing(parts):
    """How far above chance each way of guessing scores, on the draws of one part."""
    if parts[0].kind == "several":
        return {"usual truth": _usual_truth(parts) - 0.5}
    if parts[0].kind != "choice":
        return {}
    scores = {"usual": _usual(parts)}
    if all(option.value is not None for part in parts for option in part.options):
        scores["middle"] = _score(parts, _centrality)
    else:
        scores["longest"] = _score(parts, lambda option, part: len(option.text))
        scores["shortest"] = _score(parts, lambda option, part: -len(option.text))
    return {way: score - 1 / parts[0].offered for way, score in scores.items()}


def _score(parts, merit):
    """The share that is right, if the option of most merit is chosen. Ties are shared."""
    total = 0
    for part in parts:
        merits = np.array([merit(option, part) for option in part.options])
        right = np.array([option.is_right for option in part.options])
        total += right[merits == merits.max()].mean()
    return total / len(parts)


def _centrality(option, part):
    below = sum(other.value < option.value for other in part.options)
    return -abs(2 * below - (part.offered - 1))


def _records(parts):
    """How often each wording was right, in these draws. Its numbers are ignored."""
    seen = defaultdict(Counter)
    for option in (option for part in parts for option in part.options):
        seen[NUMBER.sub("#", option.text)][option.is_right] += 1

    def share(option, prior):
        counts = seen[NUMBER.sub("#", option.text)]
        return (counts[True] + prior) / (counts.total() + 1)

    return share


def _usual(parts):
    """Learn from half of the draws, and sit the other half."""
    share, chance = _records(parts[::2]), 1 / parts[0].offered
    return _score(parts[1::2], lambda option, part: share(option, chance))


def _usual_truth(parts):
    share, options = _records(parts[::2]), [o for p in parts[1::2] for o in p.options]
    return np.mean([(share(o, 0.5) > 0.5) == o.is_right for o in options])
