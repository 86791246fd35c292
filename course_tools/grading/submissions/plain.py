"""Read whose file is whose where no platform named them: a folder or a file each."""

import re
from collections import defaultdict
from dataclasses import replace

from ...errors import NeedsAnswer
from ..roster.students import Student, words
from .lms import Claim, Claims, Member

LATE = re.compile(r"late([ _-]+(submissions?|work|files?|\d+))?(\.zip)?", re.I)
_SECTION = re.compile(
    r"section\w?|(section|sec|class|lab|tutorial|seminar|cohort)([ _-]+\w{1,3}|\d+)",
    re.I,
)
_WITH_ID = re.compile(r"(.+?)[ _]+id=(\S+)", re.I)
#: A loose file of these kinds may be all that a student handed in.
_WORK = {".zip", ".py", ".pdf", ".html", ".docx", ".odt"}
_READINGS = {
    "folders": "If each folder is a student",
    "files": "If each file is a student",
    "sections": "If the folders are sections",
}

#: The path of a student's folder or file, with no suffix on a file or a zip.
Parts = tuple[str, ...]


def is_section(name: str) -> bool:
    return bool(_SECTION.fullmatch(name) or LATE.fullmatch(name))


def own_words(name: str, *given: str) -> frozenset[str]:
    """The words that a student added to the `given` names, apart from small numbers."""

    def split(text: str) -> set[str]:
        return set(re.findall(r"\d{3,}|[^\d ]+", " ".join(words(text))))

    return frozenset(split(name) - split(" ".join(given)))


def ask_layout(problem: str, *layouts: str) -> NeedsAnswer:
    ways = {_READINGS.get(x, f"If it is from {x.title()}"): x for x in layouts}
    return NeedsAnswer(problem, {way: ["--layout", x] for way, x in ways.items()})


def read(members: list[Member], homework: str, layout: str | None) -> Claims:
    """The notebooks show who the students are. Files that are nobody's are left out."""
    files = [member for member in members if not member.upload.is_folder]
    leading = [member for member in files if member.upload.is_notebook]
    if not (leading := leading or [m for m in files if m.upload.suffix in _WORK]):
        leading = files if len(files) == 1 else []
    if not leading:
        return {}
    top = _wrappers([_parts(member) for member in leading], homework, layout)
    owners = {member: _owner(_parts(member), top, layout) for member in leading}
    if layout is None:
        _refuse_doubt(owners, homework)
    students = set(owners.values())
    around = {owner[:depth] for owner in students for depth in range(len(owner))}
    for member in members:
        if member not in owners and (owner := _keeper(member, top, students, around)):
            owners[member] = owner
    return {member: _claim(member, owner, top) for member, owner in owners.items()}


def _parts(member: Member) -> Parts:
    *folders, file = member.parts
    stem = re.sub(r"(?i)\.ipynb.*|\.\w{1,5}$", "", file)
    return (*(re.sub(r"(?i)\.zip$", "", folder) for folder in folders), stem)


def _wrappers(paths: list[Parts], homework: str, layout: str | None) -> int:
    """How many folders wrap the whole class. Ann/hw05.ipynb alone has none."""
    for top, folder in enumerate(paths[0]):
        below = [path[top + 1 :] for path in paths]
        if not all(below) or any(path[top] != folder for path in paths):
            break
        if layout == "folders" and all(len(rest) == 1 for rest in below):
            break
        named = sum(bool(own_words(" ".join(x), homework, folder)) for x in below)
        if own_words(folder, homework) and 2 * named <= len(below):
            break
    return top


def _owner(path: Parts, top: int, layout: str | None) -> Parts:
    depths = range(top + (layout == "sections"), len(path))
    named = [depth for depth in depths if not is_section(path[depth])]
    return path[: named[0] + 1] if named and layout != "files" else path


def _keeper(
    member: Member, top: int, students: set[Parts], around: set[Parts]
) -> Parts:
    """Whose a file other than a notebook is. It may be all that they handed in."""
    path, suffix = _parts(member), member.upload.suffix
    starts = [path[: depth + 1] for depth in range(len(path))]
    possible = [start for start in starts if start in students]
    possible += [x for x in starts[top:-1] if x not in around and not is_section(x[-1])]
    # Beside Ann.ipynb, the file Ann_data.csv is hers. Ann Li.pdf may not be.
    if suffix not in _WORK - {".py"}:
        ends = [gap.start() for gap in re.finditer(r"[\W_]", path[-1])]
        shorter = [(*path[:-1], path[-1][:end]) for end in reversed(ends)]
        possible += [start for start in shorter if start in students]
    if suffix in _WORK:
        possible.append(path)
    return possible[0] if possible else ()


def _refuse_doubt(owners: dict[Member, Parts], homework: str) -> None:
    """One folder with several drafts is common, but not half of a class's."""
    students = set(owners.values())
    names: dict[Parts, dict[frozenset[str], str]] = defaultdict(dict)
    for member, owner in owners.items():
        path, first = member.upload.path, re.sub(r" ?\(\d+\)$", "", owner[-1])
        if first != owner[-1] and (*owner[:-1], first) in students:
            raise ask_layout(
                f"{path} may be a second file of {first}'s, or another student's. If "
                "they are one student, put their files in a folder.",
                "files",
            )
        below = " ".join(_parts(member)[len(owner) :])
        if others := own_words(below, homework, owner[-1]):
            names[owner][others] = path
        elif len(owner) == 1:  # the folder that was given, so perhaps a class
            names[owner][frozenset([path])] = path
    shared = [list(paths.values()) for paths in names.values() if len(paths) > 1]
    if shared and 2 * len(shared) >= len(students):
        both = " and ".join(shared[0][:2])
        raise ask_layout(f"{both} may be by one student, or by two.", *_READINGS)


def _claim(member: Member, owner: Parts, top: int) -> Claim:
    *around, name = owner
    sections = [
        folder
        for depth, folder in enumerate(around)
        if (depth >= top or is_section(folder)) and not LATE.fullmatch(folder)
    ]
    student = Student("", name, section="/".join(sections))
    if typed := _WITH_ID.fullmatch(name):
        student = replace(student, name=typed[1], lms_id=typed[2])
    return Claim(
        student, member.renamed(*member.parts[len(owner) :] or member.parts[-1:])
    )
