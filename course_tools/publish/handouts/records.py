"""What a site's pages say of themselves, so that no hidden file has to remember it."""

import html
import re
from dataclasses import dataclass, field
from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from ...files import digest

Record = TypeVar("Record")

_META = re.compile(r'^<meta name="course" content="([^"]*)">$', re.M)
_SEAL = re.compile(r"<!-- (\w+) -->\n\Z")


@dataclass
class Listing:
    """What the index says of a page, and how it was built.

    `files` maps each file that goes with it to a digest, and `downloads` are on offer.
    """

    name: str
    title: str
    summary: str
    minutes: str
    homework: bool
    own: bool
    solutions: bool
    code: bool
    downloads: list[str]
    checks: bool = True
    replaces: str = ""
    needs: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


@dataclass
class Sheet:
    """A page less what depends on other pages. With no `body`, it is left as it is."""

    listing: Listing
    body: str | None = None
    glyphs: str = ""


@dataclass
class Group:
    """A heading of the index, with the names of its pages and of its listed files."""

    title: str
    pages: list[str]
    files: list[str] = field(default_factory=list)


@dataclass
class Outline:
    """The plan, as the index keeps it for later builds. `plan` names an own one."""

    title: str
    summary: str
    address: str
    groups: list[Group]
    plan: str = ""
    withheld: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)


def dump(record: Listing | Outline) -> str:
    return TypeAdapter(type(record)).dump_json(record).decode()


def read(page: str, kind: type[Record]) -> Record | None:
    found = _META.search(page)
    try:
        return TypeAdapter(kind).validate_json(html.unescape(found[1]) if found else "")
    except ValidationError:
        return None


def part(page: str, name: str) -> str:
    """What a template put between the comments <!--name--> and <!--/name-->."""
    return page.partition(f"<!--{name}-->")[2].partition(f"<!--/{name}-->")[0]


def sealed(page: str) -> str:
    """End a page with its own digest, which shows later whether it was edited."""
    page = page.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    return f"{page}<!-- {digest(page)} -->\n"


def is_intact(page: str) -> bool:
    seal = _SEAL.search(page[-100:])
    return seal is not None and digest(page.removesuffix(seal[0])) == seal[1]
