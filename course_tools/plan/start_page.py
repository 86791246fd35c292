"""Make the start page say what its plan says: the outline, the checks and the answers."""

from nbformat import NotebookNode

from ..notebooks import notebook
from ..notebooks.catalogue import REVIEW
from .plan import Plan, PlannedPage

#: Where a working folder keeps the solutions that its plan has released.
ANSWERS = "answers"


def fill(nb: NotebookNode, plan: Plan) -> None:
    """Write the cells that are tagged `outline` and `homework`.

    As they stand in the source, the words on homework are for someone who studies alone.
    """
    for cell in nb.cells:
        tags = cell.metadata.get("tags", [])
        if "outline" in tags:
            cell.source = "\n".join(["## Outline", *_outline(plan)])
        elif "homework" in tags and (
            plan.is_own or not all(p.checks for p in plan.taught)
        ):
            cell.source = _homework([page for page in plan.taught if page.is_homework])


def _outline(plan: Plan) -> list[str]:
    lines = []
    sections = [(s.title, s.entries) for s in plan.sections]
    sections += [("Mock exams", plan.mocks), ("Reference", plan.reference)]
    for heading, pages in sections:
        lines += ["", f"### {heading}", ""] if pages else []
        for page in pages:
            title, summary, _ = notebook.title_of(page.glance().cells)
            link = _link(page, title or page.title)
            if page.is_absent:
                lines.append(f"- {page.name}, which your instructor hands out")
            elif page.is_homework:
                lines.append(f"- {link}")
            else:
                practice = plan.practice_on(page.name)
                extra = f" ({_link(practice, 'practice')})" if practice else ""
                lines.append(
                    f"- **{link}**{extra}  \n  {page.question or summary}".rstrip()
                )
    if plan.practice:
        lines += ["", "### Review", ""]
        lines.append(f"[The review]({REVIEW}.ipynb) has the practice that you missed.")
    return lines


def _homework(sets: list[PlannedPage]) -> str:
    if not sets:
        return ""
    form_only = [page for page in sets if not page.checks]
    confirm = (
        "confirm only the form of an answer. Its value is marked after you hand in."
    )
    if not form_only:
        checks = "A set has checks that tell you at once whether an answer is right."
    elif form_only == sets:
        checks = f"The checks in each set {confirm}"
    else:
        checks = (
            "Most checks tell you at once whether an answer is right. Those in "
            f"{', '.join(map(_link, form_only))} {confirm}"
        )
    answers = "Your instructor decides when to release model answers."
    if released := ", ".join(_link(page) for page in sets if page.solutions):
        answers += (
            f" They are out for {released}. On the course's website, they are on the "
            f"set's own page. In a working folder, they are in the folder `{ANSWERS}`."
        )
    return (
        f"## Homework\n\nThe sets are in [the outline](#Outline). {checks}\n\n"
        f"## Model answers\n\n{answers}"
    )


def _link(page: PlannedPage, words: str = "") -> str:
    return f"[{words or page.name}](<{page.name}.ipynb>)"
