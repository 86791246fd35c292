"""Run each submission whose stored result is missing or out of date."""

from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import astuple

from tqdm import tqdm

from ..errors import CourseError
from ..files import digest
from ..notebooks.software import environment
from ..sandbox.limits import Limits
from ..sandbox.records import Cancelled, RunAborted
from ..sandbox.runner import Runner
from .assessment.assess import Assessor
from .assessment.notebooks import Reader
from .gradebook import store
from .gradebook.record import StudentRecord
from .gradebook.summary import Summary, summarise


def terms(key: str, limits: dict[str, float], files: str) -> str:
    """A digest of what the instructor and the student decide, of all a result rests on."""
    return digest(repr([key, *map(float, astuple(Limits(**limits))), files]))


class Runs:
    """A mark may fall because its terms changed, but not because the software did."""

    def __init__(
        self, book: store.Gradebook, reader: Reader, runner: Runner, rerun: bool
    ) -> None:
        self._folder = book.folder
        self._runner = runner
        self._rerun = rerun
        self._assessor = Assessor(reader, runner)
        self._key = book.assignment.digest
        self._limits = book.get("limits")
        self._stored_conditions = book.conditions()
        self._markable_editions = {*reader.editions, *reader.shipped}
        self._kept: list[str] = []
        self.software = digest(f"{environment()} {runner.confined}")
        self.due = [record for record in book.records() if self._is_due(record)]

    def _is_due(self, record: StudentRecord) -> bool:
        if not record.due.files:
            return False
        stored = self._stored_conditions.get(record.due.id)
        is_no_longer_held = bool(self._markable_editions & set(record.summary.held))
        return self._rerun or stored != self._conditions(record) or is_no_longer_held

    def run(self, jobs: int) -> tuple[list[str], list[str]]:
        """Return what to say of results that were kept, and why any run did not count."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                finished = as_completed([pool.submit(self._run, r) for r in self.due])
                if self.due:
                    finished = iter(
                        tqdm(finished, "Grading", len(self.due), unit="student")
                    )
                failures = sorted(
                    filter(None, (future.result() for future in finished))
                )
            except BaseException:
                self._runner.cancel()
                pool.shutdown(cancel_futures=True)
                raise
        return sorted(self._kept), failures

    def _conditions(self, record: StudentRecord) -> str:
        return f"{terms(self._key, self._limits, record.due.files)} {self.software}"

    def _run(self, record: StudentRecord) -> str:
        """Each result is stored as soon as it is known."""
        due = record.due
        label = record.student.label
        with store.connect(self._folder) as book:
            try:
                uploads = book.uploads(due.id)
                assessment = self._assessor.assess(uploads, record.student.platform)
            except (Cancelled, CourseError):
                raise
            except RunAborted as reason:
                return f"{label}: {reason}"
            except Exception as error:  # one odd notebook must not stop the class
                return f"{label}: grading failed ({error!r:.200})"
            summary = summarise(assessment, due.files, self._key)
            conditions = self._conditions(record)
            old = self._stored_conditions.get(due.id, "")
            same_terms = old.split()[:1] == conditions.split()[:1] and not self._rerun
            if same_terms and _score(summary) < _score(due.summary):
                book.set_conditions(due.id, conditions)
                self._kept.append(
                    f"{label}: the same work now earns {_score(summary):g} automatic "
                    f"points, not {_score(due.summary):g}, although the key is unchanged. "
                    "The earlier result stands, unless you add --rerun."
                )
            else:
                book.store_result(due.id, assessment, summary, conditions)
        return ""


def _score(summary: Summary | None) -> float:
    return summary.notebooks[0].score if summary and summary.notebooks else 0
