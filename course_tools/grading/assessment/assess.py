"""Turn one student's files into results: verdicts, errors and written work."""

import contextlib
import re
from dataclasses import replace
from functools import cache

from course_lib.homework.judge import Verdict, best, first
from course_lib.homework.questions import Check

from ...homework.source import Homework
from ...notebooks.outputs import Output
from ...sandbox.records import Job, Run
from ...sandbox.runner import Runner
from ..results import Assessment, Automatic, CellError, Result
from ..submissions.uploads import DOCUMENTS, Unusable, Upload
from . import placing, written_work
from .beside import Beside, lay_out
from .notebooks import OtherEdition, Reader
from .pictures import Pictures
from .placing import Passage

MAX_NOTEBOOKS = 10
MAX_PROBLEMS = 10
_TYPED_INTO_LMS = {"text.html", "link.html", "onlinetext.html"}
_CHECK_ONLY = re.compile(r"""check\(["']\w+["'], \w+\)|progress\(\)""")


class Assessor:
    def __init__(self, reader: Reader, runner: Runner) -> None:
        self.homework = reader.homework
        self._reader = reader
        self._runner = runner
        self._terms = cache(_terms)

    def assess(self, uploads: list[Upload], platform: str = "") -> Assessment:
        notebooks, refused = self._notebooks(uploads)
        problems = [
            str(reason)
            for upload, reason in refused
            if not notebooks or upload.is_notebook or upload.suffix in DOCUMENTS
        ]
        if len(notebooks) > MAX_NOTEBOOKS:
            problems.insert(0, f"only the {MAX_NOTEBOOKS} newest notebooks were run")
        results = []
        for upload in sorted(
            notebooks[:MAX_NOTEBOOKS], key=lambda u: u.age, reverse=True
        ):
            beside = lay_out(upload, uploads, self.homework.files, platform)
            result = self._result(upload, beside)
            unplaced = result.unplaced + _documents(uploads)
            documents = sorted(u.digest for u in uploads if u.suffix in DOCUMENTS)
            results.append(
                replace(result, unplaced=unplaced, documents=" ".join(documents))
            )
            problems += beside.problems
        # The sort is stable, so the newest of equals stays first.
        results.sort(key=self._can_earn, reverse=True)
        if not results and not problems:
            problems = ["no notebook was handed in"]
        problems = list(dict.fromkeys(problems))
        if len(problems) > MAX_PROBLEMS:
            problems[MAX_PROBLEMS:] = [f"{len(problems) - MAX_PROBLEMS} more files"]
        held = {r.edition for _, r in refused if isinstance(r, OtherEdition)}
        return Assessment(results, problems, any(u.late for u in uploads), sorted(held))

    def _can_earn(self, result: Result) -> float:
        answered = [name for name, pieces in result.written.items() if pieces]
        return result.score + sum(map(self.homework.points, answered))

    def _notebooks(
        self, uploads: list[Upload]
    ) -> tuple[list[Upload], list[tuple[Upload, Unusable]]]:
        """Those that can be run, the likeliest first, and what is wrong with the rest."""
        named = {}
        refused = []
        for upload in sorted(uploads, key=lambda u: (u.age, u.path), reverse=True):
            try:
                named[upload] = self._reader.read(upload).is_named
            except Unusable as reason:
                refused.append((upload, reason))
        refused.sort(key=lambda pair: not pair[0].is_notebook)
        return sorted(named, key=lambda upload: not named[upload]), refused

    def _result(self, upload: Upload, beside: Beside) -> Result:
        copy = self._reader.read(upload)
        cells = copy.cells
        code = {index: cell.source for index, cell in enumerate(cells) if cell.is_code}
        checks, issued = self._terms(copy.homework)
        calls = {check.name: check.calls for check in checks}
        run = self._runner.run(Job(code, calls, beside.files, beside.folder))
        passages = placing.passages(cells, self.homework)
        in_code = [passage for passage in passages if passage.cell in code]
        hidden = {
            name: question.hidden or name not in copy.checked
            for name, question in copy.homework.questions.items()
        }
        automatic = {
            c.name: _automatic(c, hidden[c.name], run, in_code) for c in checks
        }
        own_files = {
            path: content
            for path, content in beside.files.items()
            if content not in self.homework.files.values()
        }
        pictures = Pictures(beside.folder, own_files)
        written, unplaced = written_work.gather(cells, passages, run, pictures, issued)
        correct = [n for n, a in automatic.items() if a.verdict.status == "correct"]
        return Result(
            file=upload.path,
            late=upload.late,
            score=sum(map(self.homework.points, correct)),
            automatic=automatic,
            written=written,
            unplaced=unplaced,
            errors=[
                CellError(
                    passage.cell + 1, _first_line(passage.text), error, passage.question
                )
                for passage in in_code
                for error in run.errors.get(passage.cell, [])
            ],
            code=list(code.values()),
            edition=copy.edition,
            key_edition=copy.key_edition,
        )


def _terms(homework: Homework) -> tuple[list[Check], placing.Issued]:
    checks = [question.full_check() for question in homework.questions.values()]
    return checks, placing.Issued(homework)


def _automatic(check: Check, hidden: bool, run: Run, code: list[Passage]) -> Automatic:
    """Its code is what stands under the question, and any other cell that sets it."""
    choose = first if hidden else best
    try:
        verdict, attempt = choose(check, run.attempts.get(check.name, []))
    except (
        TypeError,
        KeyError,
        ValueError,
    ):  # a student's process is not to be trusted
        verdict = Verdict("error", "The answer could not be read.")
        attempt = []
    name = check.name
    sets = re.compile(
        rf"^(def {name}\(|([\w, ]*, *)?{name}(, *\w+)* *[-+*/]?=(?!=))", re.M
    )
    theirs = [
        passage.text
        for passage in code
        if (passage.question == name or sets.search(passage.text))
        and passage.text.strip()
        and not _CHECK_ONLY.fullmatch(passage.text)
    ]
    return Automatic(verdict, attempt, "\n\n".join(theirs))


def _first_line(code: str) -> str:
    lines = [line for line in code.split("\n") if line.strip()[:1] not in ("", "#")]
    return lines[0][:80] if lines else ""


def _documents(uploads: list[Upload]) -> list[Output]:
    pieces = []
    for upload in uploads:
        if upload.name in _TYPED_INTO_LMS:
            with contextlib.suppress(Unusable):  # it is among the problems
                typed = Output("html", upload.content().decode(errors="replace"))
                pieces += [Output("note", "Typed in when handing in:"), typed]
        elif upload.suffix in DOCUMENTS:
            note = f"Also handed in, and to be opened from the download: {upload.path}"
            pieces.append(Output("note", note))
    return pieces
