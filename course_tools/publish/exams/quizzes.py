"""Write a quiz for Canvas and for Moodle."""

from pathlib import Path

from ...privacy.folders import QUIZ
from ...questions import writing
from ...render.trusted import Trusted
from ..manifest import File
from . import canvas, folder, items, moodle
from .request import Exam

RECORD = "quiz.toml"


def write(exam: Exam, out: Path) -> list[str]:
    """Return what to say."""
    groups: dict[str, list[items.Item]] = {}
    for number, draws in enumerate(exam.draws("quiz"), start=1):
        with exam.questions[number - 1].blamed():
            for name, group in items.groups(draws, number).items():
                # An LMS would show a faulty formula to a student, so typeset one here.
                options = writing.options(group[0].part)
                text = [
                    group[0].question(lambda _: "data:,"),
                    options,
                    group[0].feedback,
                ]
                Trusted(Path()).markdown("\n\n".join(text))
                groups[name] = group
    about = f"{writing.INVENTED}\n\n{writing.formulas(exam.formulas)}"
    wanted = [
        File("canvas.zip", canvas.package(exam.title, about, groups)),
        File("moodle.xml", moodle.document(exam.title, about, groups)),
    ]
    folder.write(out, QUIZ, wanted, File(RECORD, exam.record(out)))
    told = [
        f"Wrote {len(groups)} groups of up to {exam.versions} draws, for {exam.minutes} "
        f"minutes: {out / 'canvas.zip'} and {out / 'moodle.xml'}"
    ]
    if written := sum(group[0].part.kind == "written" for group in groups.values()):
        told.append(f"{written} of the groups ask for writing, which you must mark.")
    return [*exam.notices, *told]
