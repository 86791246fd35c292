"""The links and pictures in a notebook's Markdown that lead to files on this computer."""

import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from nbformat import NotebookNode

from .formulas import Maths, split

#: Code and comments, which are left alone, or else one of the ways to write an address.
_LINK = re.compile(
    r"""(?P<ticks>`+).*?(?P=ticks) | <!--.*?-->
    | (?P<words>!?\[(?:[^][]|\[[^][]*\])*\])
      \(\s*(?:<(?P<angled>[^>\n]*)>|(?P<bare>(?:[^\s()]|\([^\s()]*\))+))[^()\n]*\)
    | \b(?:href|src)=(?P<quote>["'])(?P<quoted>[^\n]*?)(?P=quote)
    | ^\[[^]\n]+\]:\ +<?(?P<defined>[^\s>]+)""",
    re.X | re.S | re.M,
)
_ADDRESSES = ("angled", "bare", "quoted", "defined")


def local(address: str) -> Path | None:
    """The relative path that an address names, if it names one."""
    url = urlsplit(address)
    if url.scheme or url.netloc or not url.path or url.path.startswith("/"):
        return None
    return Path(unquote(url.path))


def targets(nb: NotebookNode) -> list[Path]:
    """What the notebook links to or shows, relative to its own folder."""
    found = []
    for cell in nb.cells:
        if cell.cell_type == "markdown":
            prose = ["x" if isinstance(p, Maths) else p for p in split(cell.source)]
            for link in _LINK.finditer("".join(prose)):
                found += [local(link[name]) for name in _ADDRESSES if link[name]]
    return list(dict.fromkeys(path for path in found if path))


def rewrite(text: str, move: Callable[[Path], str | None]) -> str:
    """Give each link to a notebook the address from `move`, or for None only its words."""

    def new(link: re.Match[str]) -> str:
        group = next((name for name in _ADDRESSES if link[name]), None)
        if group is None or (path := local(link[group])) is None:
            return link[0]
        if path.suffix not in (".ipynb", ".py"):
            return link[0]
        address = move(path)
        if address is None:
            return link["words"][1:-1] if link["words"] else link[0]
        _, hash_sign, fragment = link[group].partition("#")
        start, end = (position - link.start() for position in link.span(group))
        return link[0][:start] + address + hash_sign + fragment + link[0][end:]

    return _LINK.sub(new, text)
