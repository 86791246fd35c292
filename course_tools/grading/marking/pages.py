"""The marking page's addresses. All of them lie under a secret token."""

import re
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

import flask
import jinja2
from flask import abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from ...errors import CourseError
from ...files import digest
from ...notebooks.outputs import Output
from ..gradebook import store
from ..gradebook.assignment import Task
from ..gradebook.record import StudentRecord
from ..reports.rendering import templates
from ..results import Result, value_text
from ..submissions.uploads import Unusable
from . import actions
from .queue import Group, Queue

_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; "
    "style-src 'self' 'unsafe-inline'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'"
)
_MARKING = TypeAdapter(actions.Marking)

pages = flask.Blueprint("pages", __name__, static_folder="static")


@dataclass
class MarkingSession:
    """`changed` is called after each save. `trouble` is why the reports lag, if they do."""

    folder: Path
    marker: str
    changed: Callable[[], None] = lambda: None
    trouble: str = ""
    token: str = field(default_factory=lambda: secrets.token_urlsafe(24))


def create_app(session: MarkingSession) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None)
    app.config.update(
        MARKING=session,
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        SEND_FILE_MAX_AGE_DEFAULT=86_400,  # the next run has another token
        MAX_CONTENT_LENGTH=2_000_000,
    )
    # In the path, not in a cookie, which other servers on this machine would be sent.
    app.register_blueprint(pages, url_prefix=f"/{session.token}")
    return app


@pages.before_request
def _connect() -> None:
    g.session = flask.current_app.config["MARKING"]
    g.stack = ExitStack()
    g.book = g.stack.enter_context(store.connect(g.session.folder))


@pages.teardown_request
def _disconnect(_: BaseException | None) -> None:
    g.get("stack", ExitStack()).close()


@pages.errorhandler(sqlite3.Error)
def _report(error: sqlite3.Error) -> ResponseReturnValue:
    return {"problem": f"{store.NAME}: {error}."}, 500


@pages.after_request
def _protect(response: flask.Response) -> flask.Response:
    response.headers["Content-Security-Policy"] = _POLICY
    response.headers["Referrer-Policy"] = "no-referrer"
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "no-store")
    return response


@pages.get("/styles.css")
def styles() -> ResponseReturnValue:
    headers = {"Content-Type": "text/css", "Cache-Control": "max-age=86400"}
    return _template("styles.css").render(), headers


@pages.route("/", methods=["GET", "POST"])
def overview() -> ResponseReturnValue:
    records = _records(withdrawn=True)
    present = [record for record in records if not record.withdrawn]
    queues = [Queue(task, present) for task in g.book.assignment.tasks.values()]
    return _deciding(
        store.ALL_LATE,
        "overview.html",
        records=records,
        present=present,
        queues=queues,
        stuck=[r for r in present if r.is_stuck],
    )


@pages.get("/question/<name>")
def question(name: str) -> ResponseReturnValue:
    queue = Queue(_task(name), _records())
    key = request.args.get("student")
    if not queue.records:
        return redirect(url_for(".overview"))
    place = queue.place_of(key)
    group = queue.groups[place]
    if key is None:  # so that a reload stays on this answer once it is marked
        return redirect(url_for(".question", name=name, student=group[0].student.key))
    if request.args.get("alone"):
        group = [record for record in group if record.student.key == key] or group
    value = ""
    codes = dict[str, Group]()
    if not queue.task.written:
        value, codes = _value_and_code(name, group)
    return _render(
        "question.html",
        queue=queue,
        place=place,
        group=group,
        following=queue.after(place),
        comments=queue.comments(),
        answers={r.student.key: actions.state(r, queue.task) for r in group},
        value=value,
        codes=codes,
        wrong_before=_wrong_before,
    )


@pages.post("/question/<name>")
def save(name: str) -> ResponseReturnValue:
    task = _task(name)
    try:
        marking = _MARKING.validate_python(request.get_json())
        with g.book.transaction():
            actions.give(g.book, task, marking, g.session.marker)
            queue = Queue(task, g.book.records())
    except ValidationError:
        abort(400)
    except CourseError as problem:
        return {"problem": str(problem)}, 409
    g.session.changed()
    saved = [
        record for record in queue.records if record.student.key in marking.answers
    ]
    answers = {record.student.key: actions.state(record, task) for record in saved}
    return {"answers": answers, "marked": queue.marked}


@pages.route("/student/<key>", methods=["GET", "POST"])
def student(key: str) -> ResponseReturnValue:
    records = {record.student.key: record for record in g.book.records(withdrawn=True)}
    record = records.get(key) or abort(404)
    history = actions.history(g.book, record)
    values = {"record": record, "uploads": g.book.uploads, "history": history}
    return _deciding(key, "student.html", **values)


@pages.get("/file/<int:submission>/<int:index>")
def handed_in(submission: int, index: int) -> ResponseReturnValue:
    """Always as a download, so that a student's HTML never shows as a page of ours."""
    uploads = g.book.uploads(submission)
    upload = uploads[index] if index < len(uploads) else abort(404)
    try:
        content = BytesIO(upload.content())
    except Unusable as reason:
        abort(404, str(reason))
    name = f"file{upload.suffix}" if _hidden() else upload.name.rpartition("/")[2]
    name = "".join(letter for letter in name if letter.isprintable())
    kind = "application/octet-stream"
    return flask.send_file(
        content, kind, as_attachment=True, download_name=name, max_age=0
    )


@pages.post("/names")
def hide_names() -> ResponseReturnValue:
    g.book.set("hide_names", bool(request.form["hide"]))
    home = url_for(".overview")
    back = request.form["back"]
    return redirect(back if back.startswith(home) else home, 303)


def _deciding(key: str, template: str, **values: Any) -> ResponseReturnValue:
    """A page whose forms make decisions. After a refusal, it keeps what was typed."""
    problem = ""
    if request.method == "POST":
        try:
            actions.decide(g.book, key, request.form, g.session.marker)
        except CourseError as error:
            problem = str(error)
        else:
            g.session.changed()
            return redirect(request.path, 303)
    values |= {"decision": g.book.decisions(key)[-1], "typed": request.form}
    return _render(template, problem=problem, **values), 409 if problem else 200


def _render(template: str, **values: Any) -> str:
    hidden = _hidden()
    private_notes = g.book.private_notes
    return _template(template).render(
        assignment=g.book.assignment,
        url_for=url_for,
        here=request.full_path,
        hidden=hidden,
        label=_alias if hidden else _name,
        remarks=lambda record: _remarks(record, hidden, private_notes),
        when=lambda at: f"{datetime.fromisoformat(at).astimezone():%d %b %Y, %H:%M}",
        result_of=_without_file_names if hidden else g.book.result,
        trouble=g.session.trouble,
        **values,
    )


def _without_file_names(record: StudentRecord) -> Result:
    """The grader's notes name files, and a file's name may give its student away."""
    result: Result = g.book.result(record)

    def hide(piece: Output) -> Output:
        if piece.kind != "note":
            return piece
        named = r"(?<=download: ).*|(?<=Handed in as ).*(?=:)"
        return Output(
            "note", re.sub(named, lambda x: f"file {digest(x[0])[:4]}", piece.content)
        )

    return replace(result, unplaced=list(map(hide, result.unplaced)))


def _template(name: str) -> jinja2.Template:
    return templates(g.session.folder).get_template(f"marking/{name}")


def _hidden() -> bool:
    return bool(g.book.get("hide_names"))


def _records(*, withdrawn: bool = False) -> list[StudentRecord]:
    records: list[StudentRecord] = g.book.records(withdrawn=withdrawn)
    return sorted(records, key=_alias) if _hidden() else records


def _task(name: str) -> Task:
    task: Task = g.book.assignment.tasks.get(name) or abort(404)
    return task


def _name(record: StudentRecord) -> str:
    student = record.student
    which = student.lms_id or student.section
    return f"{student.name} ({which})" if which else student.name


def _alias(record: StudentRecord) -> str:
    return f"Student {digest(record.student.key)[:6]}"


def _remarks(
    record: StudentRecord, hidden: bool, private: dict[str, list[str]]
) -> list[str]:
    """A file's name may give its student away, and most notes have one."""
    remarks = ["late"] if record.late else []
    if record.lateness_doubt:
        remarks.append(record.lateness_doubt)
    if record.has_stored_work and not record.graded:
        remarks.append(record.status.partition(":")[0] if hidden else record.status)
    if hidden:
        return remarks + [s.doubt for s in record.standings.values() if s.doubt]
    return remarks + record.notes + private.get(record.student.key, [])


def _value_and_code(name: str, group: Group) -> tuple[str, dict[str, Group]]:
    value = ""
    codes = defaultdict(list)
    for record in group:
        answer = g.book.result(record).automatic.get(name)
        codes[answer.code if answer else ""].append(record)
        if answer and not value:
            value = value_text(answer.attempt)
    return value, codes


def _wrong_before(record: StudentRecord, task: Task) -> list[str]:
    """Where an error that was carried forward may have begun."""
    earlier = [t.name for t in record.assignment.automatic if t.number < task.number]
    return [name for name in earlier if not record.standings[name].earned]
