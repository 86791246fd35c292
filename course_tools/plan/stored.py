"""A plan as a public site keeps it, with no path of the computer that built the site."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..notebooks import catalogue
from .plan import Plan, PlannedPage

#: Stands for the folder of an instructor's plan, which a site does not know.
UNKNOWN = Path("<plan>")
_PLAN = TypeAdapter(Plan)


def dump(plan: Plan) -> dict[str, Any]:
    def inside(files: tuple[Path, ...]) -> tuple[Path, ...]:
        return tuple(UNKNOWN / plan.name_of(file) for file in files)

    def page(page: PlannedPage) -> PlannedPage:
        path = UNKNOWN / page.path.name if page.is_own else Path(page.name)
        return replace(page, path=path, files=inside(page.files))

    public = plan.with_pages(page)
    sections = tuple(replace(s, files=inside(s.files)) for s in public.sections)
    public = replace(
        public,
        sections=sections,
        files=inside(plan.files),
        path=UNKNOWN / plan.path.name,
    )
    saved = _PLAN.dump_python(public, exclude_defaults=True)
    return dict(json.loads(json.dumps(saved, default=Path.as_posix)))


def load(saved: dict[str, Any]) -> Plan:
    """The course's pages are found again. The instructor's own files are not."""
    shipped = {
        Path(path.stem): path
        for path in [*catalogue.everything(), *catalogue.practice().values()]
    }
    return _PLAN.validate_python(saved).with_pages(
        lambda page: replace(page, path=shipped.get(page.path, page.path))
    )
