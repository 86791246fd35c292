r"""Find the formulas in Markdown before it is parsed, by JupyterLab's rules.

A formula runs from `$`, `$$`, `\\(`, `\\[` or `\begin{name}` to its partner, outside
any braces that it opened. It cannot cross a blank line, and there is none in code.
What stands on either side of a delimiter makes no difference.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_CODE = re.compile(
    r"^[ >]*(?P<fence>`{3,}|~{3,})[^`\n]*\n.*?^[ >]*(?P=fence)"
    r"|(?<![\\`])(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
    r"|<!--(?:(?!<!--).)*?-->",
    re.S | re.M,
)
_TOKEN = re.compile(
    r"\$\$?|\\(?:begin|end)\{[A-Za-z]*\*?\}|\\\\[][()]|\\[{}$]|[{}]|\n\s*\n"
)
_PARTNERS = {"$": "$", "$$": "$$", r"\\(": r"\\)", r"\\[": r"\\]"}
_QUOTED = re.compile(" *>")
_REFERENCE = re.compile(r"\\(?:eq)?ref\{[^{}]*\}")


@dataclass(frozen=True)
class Maths:
    """`source` is as it was written, and `tex` is that without its delimiters."""

    source: str
    tex: str
    display: bool


def split(text: str) -> Iterator[str | Maths]:
    """The text and its formulas, in order."""
    prose = _without_code(text)
    tokens = list(_TOKEN.finditer(prose))
    done = 0
    hopeless: dict[str, int] = {}  # so that many unclosed openers cost one search
    for position, opener in enumerate(tokens):
        if opener.start() < max(done, hopeless.get(opener[0], 0)):
            continue
        environment = opener[0].startswith(r"\begin")
        if not environment and opener[0] not in _PARTNERS:
            continue
        partner = _PARTNERS.get(opener[0]) or opener[0].replace("begin", "end", 1)
        last = _last_token(tokens, position, partner)
        if last[0] != partner or last is opener:
            hopeless[opener[0]] = last.end()
            continue
        source = text[opener.start() : last.end()]
        tex = source if environment else text[opener.end() : last.start()]
        if "\n" in tex and _QUOTED.match(text, text.rfind("\n", 0, opener.start()) + 1):
            tex = re.sub(r"\n(?: *>)+", "\n", tex)
        yield from _references(text, prose, done, opener.start())
        yield Maths(source, tex, display=opener[0] not in ("$", r"\\("))
        done = last.end()
    yield from _references(text, prose, done, len(text))


def split_plain(text: str) -> Iterator[str | Maths]:
    """The same for text in which a dollar sign may be data, as in $5 to $6, or R's d$x."""
    read = 0
    for part in split(text):
        source = part if isinstance(part, str) else part.source
        before, after = text[read - 1 : read], text[read + len(source) :][:1]
        read += len(source)
        is_price = after.isdigit() or (before.isdigit() and source[1:2] in " -–")
        is_data = is_price or (before.isalpha() and after.isalpha())
        yield source if is_data and not getattr(part, "display", False) else part


def masked(text: str) -> str:
    """The text with an x for each character of its code, comments and formulas."""
    parts = split(_without_code(text))
    return "".join(p if isinstance(p, str) else "x" * len(p.source) for p in parts)


def _without_code(text: str) -> str:
    return _CODE.sub(lambda code: "x" * len(code[0]), text)


def _last_token(
    tokens: list[re.Match[str]], opener: int, partner: str
) -> re.Match[str]:
    """The partner that closes a formula, or else the end of its paragraph."""
    depth, inside_braces = 0, None
    for position in range(opener + 1, len(tokens)):
        token = tokens[position]
        if token[0] == partner and not depth:
            return token
        if token[0].startswith("\n"):
            return inside_braces or token
        if token[0] == partner:
            inside_braces = token  # it will do if the braces never close
        elif token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth = max(depth - 1, 0)
    return inside_braces or tokens[-1]


def _references(text: str, prose: str, start: int, end: int) -> Iterator[str | Maths]:
    r"""MathJax also takes an `\eqref` that stands bare in the text."""
    for found in _REFERENCE.finditer(prose, start, end):
        yield text[start : found.start()]
        yield Maths(found[0], found[0], display=False)
        start = found.end()
    yield text[start:end]
