"""The templates of a site."""

from functools import cache
from pathlib import Path

import jinja2

TEMPLATES = Path(__file__).parent / "templates"
#: What pages have in common with decks.
_SHARED = Path(__file__).parents[1] / "templates"


@cache
def templates() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader([TEMPLATES, _SHARED])
    return jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
