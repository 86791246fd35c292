"""Split a download into the files of each student, under the name that it gives them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import CourseError
from ..roster.students import Student, name_key
from . import lms, plain
from .lms import Claim, Claims, Member
from .uploads import Upload

_DATED = re.compile(r"\D+_20\d\d_(0?[1-9]|1[0-2])_")

#: The time of an LMS's files once they are unpacked, which may have given them new times.
UNKNOWN = -1


@dataclass(frozen=True)
class Delivery:
    """One student's files in a download.

    channel  the LMS that they came from, or else "folder" or, if alone, "file"
    attempt  the LMS's own number or time for them, which only ever grows. 0 if none.
    time     when the newest was saved, by the clock of whichever computer saved it
    """

    student: Student
    uploads: list[Upload]
    channel: str
    attempt: float
    time: float


@dataclass(frozen=True)
class Download:
    """`found` is a few sentences for the instructor."""

    deliveries: list[Delivery]
    found: str


def read(
    source: Path,
    uploads: list[Upload],
    homework: str,
    layout: str | None = None,
    known: Sequence[Student] = (),
) -> Download:
    """`known` are the students so far, whose ids settle where to cut a file's name."""
    source = source.resolve()
    is_lone = source.is_file() and source.suffix.lower() != ".zip"
    root = source.parent.name if is_lone else source.name
    # A lone file's folder counts only if it is a student's, a section's, or `late`.
    telling = layout == "folders" or plain.is_section(root) or lms.is_folder_name(root)
    members = _members(homework if is_lone and not telling else root, uploads)
    claims = _platform_claims(members, homework, layout, known)
    claims |= _plain_claims(members, claims, homework, layout)
    if not claims:
        raise CourseError(f"There are no submissions in {source}: no notebooks.")
    grouped: dict[tuple[str, ...], list[Claim]] = defaultdict(list)
    for claim in claims.values():
        who = claim.student
        facts = (who.lms_id,) if who.lms_id else (who.section, name_key(who.name))
        grouped[who.platform, *facts].append(claim)
    by_hand = "file" if is_lone else "folder"
    deliveries = [_delivery(theirs, by_hand) for theirs in grouped.values()]
    if source.is_dir():
        deliveries = [
            replace(d, time=UNKNOWN) if d.student.platform else d for d in deliveries
        ]
    deliveries.sort(key=lambda d: (name_key(d.student.name), d.student.lms_id))
    unused = [m.upload for m in members if m not in claims and not m.upload.is_folder]
    return Download(deliveries, _describe([d.student for d in deliveries], unused))


def some(names: Iterable[str]) -> str:
    every = list(names)
    more = f" and {len(every) - 5} more" if len(every) > 5 else ""
    return ", ".join(every[:5]) + more


def _members(root: str, uploads: list[Upload]) -> list[Member]:
    root = unicodedata.normalize("NFC", root.encode(errors="replace").decode())
    members = []
    for upload in uploads:
        parts = (root, *upload.path.split("/"))
        late = any(plain.LATE.fullmatch(folder) for folder in parts[:-1])
        members.append(Member(parts, replace(upload, late=late)))
    return members


def _platform_claims(
    members: list[Member], homework: str, layout: str | None, known: Sequence[Student]
) -> Claims:
    if layout in lms.READERS:
        if not (claims := lms.READERS[layout](members, known)):
            raise CourseError(f"No file is named as in a {layout.title()} download.")
        return claims
    found: dict[str, Claims] = {}
    for platform, reader in lms.READERS.items() if layout is None else ():
        claims = reader(members, known)
        if platform == "canvas":
            claims = _really_canvas(claims, members, homework, known)
        if claims:
            found[platform] = claims
            members = [member for member in members if member not in claims]
    if len(found) > 1:
        examples = [
            f"{next(iter(claims)).upload.path} is named as in {platform.title()}"
            for platform, claims in found.items()
        ]
        problem = f"{', and '.join(examples)}. Grade each part by itself, or say which."
        raise plain.ask_layout(problem, *found)
    return next(iter(found.values()), {})


def _really_canvas(
    claims: Claims, members: list[Member], homework: str, known: Sequence[Student]
) -> Claims:
    """Students name files HW_5_20231234_Ann.ipynb too, which has Canvas's form."""
    named = {
        member
        for member, claim in claims.items()
        if plain.own_words(claim.student.name, homework)
        if not _DATED.match(claim.student.handed_in[0])
    }
    claims = {  # Canvas writes names in small letters
        member: claim
        for member, claim in claims.items()
        if member in named
        or (named and claim.student.name == claim.student.name.lower())
    }
    found = {(claim.student.lms_id, claim.student.name) for claim in claims.values()}
    ids, names = {lms_id for lms_id, _ in found}, {name for _, name in found}
    if ids <= {student.lms_id for student in known if student.platform == "canvas"}:
        return claims
    notebooks = [member for member in members if member.upload.is_notebook]
    theirs = sum(member in claims for member in notebooks)
    class_has_no_ids = bool(known) and not any(student.lms_id for student in known)
    one_name = len(names) == 1 and (theirs > 1 or class_has_no_ids)
    if one_name or len(found) > len(ids) or len(notebooks) - theirs >= len(ids):
        example = next(iter(claims.values())).student
        problem = (
            f"{example.handed_in[0]} may be named by Canvas, for its user "
            f"{example.lms_id}, or by a student."
        )
        raise plain.ask_layout(problem, "canvas", "files", "folders")
    return claims


def _plain_claims(
    members: list[Member], claims: Claims, homework: str, layout: str | None
) -> Claims:
    if not claims:
        return plain.read(members, homework, layout)
    # These were added by hand, and the folder that was given is no student's name.
    around = {m.parts[:depth] for m in claims for depth in range(len(m.parts))}
    added = {
        Member((homework, *m.parts[1:]), m.upload): m
        for m in members
        if m not in claims and m.parts[-1] != "index.html"  # which Brightspace adds
        if not (m.upload.is_folder and m.parts[:-1] in around)
    }
    found = plain.read(list(added), homework, "added")
    return {added[member]: claim for member, claim in found.items()}


def _delivery(claims: list[Claim], by_hand: str) -> Delivery:
    claims.sort(
        key=lambda claim: (claim.attempt, claim.upload and claim.upload.age or ())
    )
    names = dict.fromkeys(name for claim in claims for name in claim.student.handed_in)
    student = replace(claims[-1].student, handed_in=tuple(names))
    dated = [(claim.attempt, claim.upload) for claim in claims if claim.upload]
    return Delivery(
        student,
        [replace(u, age=(attempt, *u.age)) if attempt else u for attempt, u in dated],
        student.platform or by_hand,
        claims[-1].attempt,
        max((upload.age[0] for _, upload in dated), default=0),
    )


def _describe(students: list[Student], unused: list[Upload]) -> str:
    platform = max(student.platform for student in students)
    what = f"a {platform.title()} download, with" if platform else "the work of"
    count = f"{len(students)} student{'' if len(students) == 1 else 's'}"
    sentences = [f"Found {what} {count}: {some(s.name for s in students)}."]
    if sections := sorted({student.section for student in students} - {""}):
        sentences.append(f"Sections: {some(sections)}.")
    if paths := [u.path for u in unused if not u.path.endswith("index.html")]:
        sentences.append(f"Left out, as no student's: {some(paths)}.")
    return " ".join(sentences)
