"""Ask the instructor whose some work is, and offer the options that answer."""

from ...errors import NeedsAnswer
from ..roster.directory import Directory
from ..roster.students import Student

_MOST_CANDIDATES = 3


def ask_who(
    doubts: dict[Student, list[Student]], directory: Directory, lone: bool
) -> NeedsAnswer:
    """`doubts` has the candidates for each name in the download, the likeliest first.

    The download is `lone` if it has one student's work only.
    """
    ways = {}
    first_who, first_candidates = next(iter(doubts.items()))
    if not any(doubts.values()):
        ways = _way_to_fill_in(first_who, lone)
    elif len(doubts) == 1:
        for student in first_candidates[:_MOST_CANDIDATES]:
            option = _option(first_who, student, directory, lone)
            ways[f"If it is {_described(student, directory)}"] = option
    else:
        options = []
        for who, candidates in doubts.items():
            if candidates:
                options += _option(who, candidates[0], directory, lone)
        if not all(doubts.values()):
            options.append("--new")
        ways["If each is the first that is named for them"] = options
    if not any(_has_anothers_id(who, candidates) for who, candidates in doubts.items()):
        ways["If they are new to the class"] = ["--new"]
    sentences = [_sentence(who, found, directory) for who, found in doubts.items()]
    return NeedsAnswer(" ".join(sentences), ways)


def _has_anothers_id(who: Student, candidates: list[Student]) -> bool:
    return bool(who.lms_id and candidates and candidates[0].lms_id == who.lms_id)


def _sentence(who: Student, candidates: list[Student], directory: Directory) -> str:
    choices = " or ".join(
        _described(s, directory) for s in candidates[:_MOST_CANDIDATES]
    )
    if _has_anothers_id(who, candidates):
        return f"{who.label} has the id of {choices}."
    if candidates:
        return f"{who.label} may be {choices}."
    return f"{who.label} is not the name of a student so far."


def _way_to_fill_in(who: Student, lone: bool) -> dict[str, list[str]]:
    if who.platform:
        case = "If they are in the roster, put their name there for NAME"
        return {case: ["--student", f"NAME={who.lms_id}"]}
    case = "If you know whose it is, put their id or name for ID"
    return {case: ["--student", "ID" if lone else f"{who.name}=ID"]}


def _option(
    who: Student, student: Student, directory: Directory, lone: bool
) -> list[str]:
    """The option which says that `who` is this student."""
    handle = _handle(student, directory)
    if who.lms_id and not student.lms_id:
        return ["--student", f"{handle}={who.lms_id}"]
    return ["--student", handle if lone else f"{who.name}={handle}"]


def _handle(student: Student, directory: Directory) -> str:
    """Their id, or else a name or an address that no namesake shares."""
    own = [name for name in student.names if len(directory.called(name)) == 1]
    return student.lms_id or next(iter(own), student.name)


def _described(student: Student, directory: Directory) -> str:
    handle = _handle(student, directory)
    return student.name if handle == student.name else f"{student.name} ({handle})"
