"""Split a download into the files of each student, under the name that it gives them."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ...errors import CourseError
from .. import lms
from ..roster.students import Student, name_key
from . import plain
from .claims import Claim, Claims, Member, ask_layout
from .uploads import Upload

#: The time of an LMS's files once they are unpacked, which may have given them new times.
UNKNOWN_TIME = -1
#: The channels by which work comes without an LMS.
LONE_FILE, FOLDER = "file", "folder"
#: A platform may add a page of this name, which lists the download.
_INDEX = "index.html"


@dataclass(frozen=True)
class Delivery:
    """One student's files in a download.

    channel  the LMS that they came from, or else FOLDER or LONE_FILE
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
    is_lone_file = source.is_file() and source.suffix.lower() != ".zip"
    root = source.name
    if is_lone_file:
        folder = source.parent.name
        root = folder if _is_meaningful(folder, layout) else homework
    members = _members(root, uploads)

    claims = _platform_claims(members, homework, layout, known)
    if claims:
        claims |= _claims_added_by_hand(members, claims, homework)
    else:
        claims = plain.read(members, homework, layout)
    if not claims:
        raise CourseError(f"There are no submissions in {source}: no notebooks.")

    deliveries = []
    for theirs in _by_student(claims.values()):
        delivery = _delivery(theirs, LONE_FILE if is_lone_file else FOLDER)
        if source.is_dir() and delivery.student.platform:
            delivery = replace(delivery, time=UNKNOWN_TIME)
        deliveries.append(delivery)
    deliveries.sort(key=lambda d: (name_key(d.student.name), d.student.lms_id))
    unused = [m.upload for m in members if m not in claims and not m.upload.is_folder]
    return Download(deliveries, _describe([d.student for d in deliveries], unused))


def first_few(names: Iterable[str]) -> str:
    """Up to five names for a message, and how many more there are."""
    every = list(names)
    listed = ", ".join(every[:5])
    if len(every) > 5:
        listed += f" and {len(every) - 5} more"
    return listed


def _is_meaningful(folder: str, layout: str | None) -> bool:
    """A lone file's folder counts only if it is a student's, a section's, or `late`."""
    if layout == "folders" or plain.is_section(folder):
        return True
    return any(platform.is_folder_name(folder) for platform in lms.KNOWN.values())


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
    """The files that one LMS named. If two did, the instructor is asked."""
    if layout in lms.KNOWN:
        claims = lms.KNOWN[layout].claims(members, known)
        if not claims:
            raise CourseError(f"No file is named as in a {layout.title()} download.")
        return claims
    if layout is not None:
        return {}

    by_platform: dict[str, Claims] = {}
    for platform in lms.KNOWN.values():
        claims = platform.claims(members, known)
        claims = platform.confirm(claims, members, homework, known)
        if claims:
            by_platform[platform.name] = claims
            members = [member for member in members if member not in claims]
    if len(by_platform) > 1:
        examples = [
            f"{next(iter(claims)).upload.path} is named as in {name.title()}"
            for name, claims in by_platform.items()
        ]
        problem = f"{', and '.join(examples)}. Grade each part by itself, or say which."
        raise ask_layout(problem, *by_platform)
    return next(iter(by_platform.values()), {})


def _claims_added_by_hand(
    members: list[Member], platform_claims: Claims, homework: str
) -> Claims:
    """Whose the files are that someone added to an LMS's download."""
    platform_folders = {
        member.parts[:depth]
        for member in platform_claims
        for depth in range(len(member.parts))
    }
    originals = {}
    for member in members:
        is_wrapper = member.upload.is_folder and member.parts[:-1] in platform_folders
        if member in platform_claims or is_wrapper or member.parts[-1] == _INDEX:
            continue
        # The folder that was given is the class's, so its name is no student's.
        originals[Member((homework, *member.parts[1:]), member.upload)] = member
    claims = plain.read(list(originals), homework, plain.ADDED_BY_HAND)
    return {originals[member]: claim for member, claim in claims.items()}


def _by_student(claims: Iterable[Claim]) -> list[list[Claim]]:
    grouped: dict[tuple[str, ...], list[Claim]] = defaultdict(list)
    for claim in claims:
        who = claim.student
        if who.lms_id:
            grouped[who.platform, who.lms_id].append(claim)
        else:
            grouped[who.platform, who.section, name_key(who.name)].append(claim)
    return list(grouped.values())


def _delivery(claims: list[Claim], channel_by_hand: str) -> Delivery:
    """One student's claims as one. The newest claim gives their name."""
    claims = sorted(claims, key=lambda c: (c.attempt, c.upload.age if c.upload else ()))
    newest = claims[-1]
    names = [name for claim in claims for name in claim.student.handed_in]
    student = replace(newest.student, handed_in=tuple(dict.fromkeys(names)))
    uploads = []
    times = []
    for claim in claims:
        if upload := claim.upload:
            times.append(upload.age[0])
            if claim.attempt:  # which orders the files better than their times do
                upload = replace(upload, age=(claim.attempt, *upload.age))
            uploads.append(upload)
    channel = student.platform or channel_by_hand
    return Delivery(student, uploads, channel, newest.attempt, max(times, default=0))


def _describe(students: list[Student], unused: list[Upload]) -> str:
    platform = max(student.platform for student in students)
    what = f"a {platform.title()} download, with" if platform else "the work of"
    count = "1 student" if len(students) == 1 else f"{len(students)} students"
    sentences = [f"Found {what} {count}: {first_few(s.name for s in students)}."]
    if sections := sorted({student.section for student in students} - {""}):
        sentences.append(f"Sections: {first_few(sections)}.")
    if paths := [upload.path for upload in unused if not upload.path.endswith(_INDEX)]:
        sentences.append(f"Left out, as no student's: {first_few(paths)}.")
    return " ".join(sentences)
