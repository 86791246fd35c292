"""What the review page knows: each lesson's questions, and the files that hold them."""

from dataclasses import dataclass, field

from ...notebooks import notebook
from ...notebooks.catalogue import MOCKS
from ...plan.plan import Plan
from . import asking
from .notes import PageNote


@dataclass
class Lesson:
    """`page` and `practice` are names, and are empty if those pages are not in the site."""

    title: str
    page: str
    practice: str
    #: For each question, the file that has its draws.
    questions: dict[str, str] = field(default_factory=dict)


def lessons(plan: Plan, notes: dict[str, PageNote]) -> list[Lesson]:
    """Those that have questions in the site, in the plan's order."""
    planned = {name: entry for entry in plan.entries for name in entry.names}
    found: dict[str, Lesson] = {}
    # A practice page has more draws of a question than a mock has, so it comes last.
    for note in sorted(notes.values(), key=lambda n: (n.name not in MOCKS, n.name)):
        for question, taught_in in note.questions.items():
            name = planned[taught_in].name if taught_in in planned else taught_in
            if name not in found:
                found[name] = _lesson(name, plan, notes)
            found[name].questions[question] = asking.file_name(note.name)
    order = [entry.name for entry in plan.entries]
    order += sorted(found.keys() - set(order))
    return [found[name] for name in order if name in found]


def _lesson(name: str, plan: Plan, notes: dict[str, PageNote]) -> Lesson:
    practice = plan.practice_on(name)
    practice_name = practice.name if practice and practice.name in notes else ""
    if name in notes:
        return Lesson(notes[name].title, name, practice_name)
    cells: list = next((e.glance().cells for e in plan.entries if e.name == name), [])
    return Lesson(notebook.title_of(cells)[0] or name, "", practice_name)
