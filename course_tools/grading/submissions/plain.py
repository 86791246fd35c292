"""Read whose file is whose where no platform named them: a folder or a file each."""

import re
from collections import defaultdict
from dataclasses import replace

from ..roster.students import Student
from .claims import PLAIN_LAYOUTS, Claim, Claims, Member, ask_layout, own_words

#: The layout of files that were added to an LMS's download. They raise no questions.
ADDED_BY_HAND = "added"

LATE = re.compile(r"late([ _-]+(submissions?|work|files?|\d+))?(\.zip)?", re.I)
_SECTION = re.compile(
    r"section\w?|(section|sec|class|lab|tutorial|seminar|cohort)([ _-]+\w{1,3}|\d+)",
    re.I,
)
_WITH_ID = re.compile(r"(?P<name>.+?)[ _]+id=(?P<id>\S+)", re.I)
#: A loose file of these kinds may be all that a student handed in.
_WORK = {".zip", ".py", ".pdf", ".html", ".docx", ".odt"}

#: The path of a student's folder or file, with no suffix on a file or a zip.
Parts = tuple[str, ...]


def is_section(name: str) -> bool:
    """Whether a folder of this name holds several students, as Section A and late do."""
    return bool(_SECTION.fullmatch(name) or LATE.fullmatch(name))


def read(members: list[Member], homework: str, layout: str | None) -> Claims:
    """The notebooks show who the students are. Files that are nobody's are left out.

    A file's *owner* is the path of the folder or file that bears its student's name.
    """
    main_files = _main_files(members)
    if not main_files:
        return {}
    wrappers = _count_wrappers([_parts(m) for m in main_files], homework, layout)
    owners = {m: _owner_of_main_file(_parts(m), wrappers, layout) for m in main_files}
    if layout is None:
        _ask_about_numbered_copies(owners)
        _ask_about_shared_folders(owners, homework)

    students = set(owners.values())
    shared = {owner[:depth] for owner in students for depth in range(len(owner))}
    for member in members:
        if member in owners:
            continue
        if owner := _owner_of_other_file(member, wrappers, students, shared):
            owners[member] = owner
    return {member: _claim(member, owner, wrappers) for member, owner in owners.items()}


def _main_files(members: list[Member]) -> list[Member]:
    """The notebooks. With none, the other kinds of work, or else the only file."""
    files = [member for member in members if not member.upload.is_folder]
    if notebooks := [member for member in files if member.upload.is_notebook]:
        return notebooks
    if work := [member for member in files if member.upload.suffix in _WORK]:
        return work
    return files if len(files) == 1 else []


def _parts(member: Member) -> Parts:
    *folders, file = member.parts
    stem = re.sub(r"(?i)\.ipynb.*|\.\w{1,5}$", "", file)
    return (*(re.sub(r"(?i)\.zip$", "", folder) for folder in folders), stem)


def _count_wrappers(paths: list[Parts], homework: str, layout: str | None) -> int:
    """How many folders wrap the whole class. Ann/hw05.ipynb alone has none."""
    for depth, folder in enumerate(paths[0]):
        below = [path[depth + 1 :] for path in paths]
        holds_them_all = all(below) and all(path[depth] == folder for path in paths)
        if not holds_them_all:
            break
        if layout == "folders" and all(len(rest) == 1 for rest in below):
            break
        # A folder is a student's if it has a name, and most of what it holds has none.
        named = sum(bool(own_words(" ".join(rest), homework, folder)) for rest in below)
        if own_words(folder, homework) and 2 * named <= len(below):
            break
    return depth


def _owner_of_main_file(path: Parts, wrappers: int, layout: str | None) -> Parts:
    """The path as far as its first part that is neither a wrapper nor a section."""
    if layout == "files":
        return path
    first = wrappers + 1 if layout == "sections" else wrappers
    for depth in range(first, len(path)):
        if not is_section(path[depth]):
            return path[: depth + 1]
    return path


def _owner_of_other_file(
    member: Member, wrappers: int, students: set[Parts], shared: set[Parts]
) -> Parts | None:
    """`students` are the owners so far, and `shared` the folders that hold them."""
    path = _parts(member)
    suffix = member.upload.suffix
    starts = [path[: depth + 1] for depth in range(len(path))]
    for start in starts:
        if start in students:
            return start
    # A folder with no notebook in it is still a student's.
    for folder in starts[wrappers:-1]:
        if folder not in shared and not is_section(folder[-1]):
            return folder
    # Beside Ann.ipynb, the file Ann_data.csv is hers. Ann Li.pdf may not be.
    if suffix not in _WORK or suffix == ".py":
        for gap in reversed(list(re.finditer(r"[\W_]", path[-1]))):
            shorter = (*path[:-1], path[-1][: gap.start()])
            if shorter in students:
                return shorter
    return path if suffix in _WORK else None


def _ask_about_numbered_copies(owners: dict[Member, Parts]) -> None:
    """A browser saves a second Ann.ipynb as Ann (1).ipynb, whoever sent it."""
    students = set(owners.values())
    for member, owner in owners.items():
        name = re.sub(r" ?\(\d+\)$", "", owner[-1])
        if name != owner[-1] and (*owner[:-1], name) in students:
            raise ask_layout(
                f"{member.upload.path} may be a second file of {name}'s, or another "
                "student's. If they are one student, put their files in a folder.",
                "files",
            )


def _ask_about_shared_folders(owners: dict[Member, Parts], homework: str) -> None:
    """One folder with several drafts is common, but not half of a class's folders."""
    files_by_name: dict[Parts, dict[frozenset[str], str]] = defaultdict(dict)
    for member, owner in owners.items():
        path = member.upload.path
        below = " ".join(_parts(member)[len(owner) :])
        if other_name := own_words(below, homework, owner[-1]):
            files_by_name[owner][other_name] = path
        elif len(owner) == 1:  # the folder that was given, so perhaps a class
            files_by_name[owner][frozenset([path])] = path
    shared = [list(x.values()) for x in files_by_name.values() if len(x) > 1]
    if shared and 2 * len(shared) >= len(set(owners.values())):
        both = " and ".join(shared[0][:2])
        raise ask_layout(f"{both} may be by one student, or by two.", *PLAIN_LAYOUTS)


def _claim(member: Member, owner: Parts, wrappers: int) -> Claim:
    *folders, name = owner
    sections = [
        folder
        for depth, folder in enumerate(folders)
        if (depth >= wrappers or is_section(folder)) and not LATE.fullmatch(folder)
    ]
    student = Student("", name, section="/".join(sections))
    if typed := _WITH_ID.fullmatch(name):
        student = replace(student, name=typed["name"], lms_id=typed["id"])
    inside = member.parts[len(owner) :]
    if not inside:  # the file is its own owner
        inside = member.parts[-1:]
    return Claim(student, member.renamed(*inside))
