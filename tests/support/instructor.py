"""An instructor at the command line, with a small quiz that is run in this process."""

import contextlib
import os
import shlex
import sqlite3
import time
import zipfile
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest

from course_lib.homework import answers
from course_tools import cli
from course_tools.grading import grade, runs
from course_tools.homework import source
from course_tools.sandbox import runner as runner_module
from course_tools.sandbox.records import Run
from support import platforms
from support.classes import ROOT, as_bytes, filled_in, grades, replace

QUIZ = ROOT / "tests" / "stored" / "format1" / "quiz.py"
MODEL = "No earlier day was nearly so cold, so it is an extrapolation."
_load = source.load


@cache
def quiz():
    """`odds_ratio` is worth 2, `odds` 1, and the written `cold` 2."""
    return _load(QUIZ)


def reworded(old="a fifth", new="one fifth", name="quiz"):
    homework = deepcopy(quiz())
    homework.path = QUIZ.with_stem(name)
    for cell in homework.nb.cells:
        cell.source = cell.source.replace(old, new)
    return homework


def work(words=MODEL, right=True, homework=None):
    """A copy that earns 3 automatic points if it is `right`, and otherwise 1."""
    nb = replace(filled_in(homework or quiz()), MODEL, words)
    return nb if right else replace(nb, "-1 / 5", "1 / 5")


def moodle(name, number, file="quiz.ipynb"):
    return f"{name}_{number}_assignsubmission_file/{file}"


class InProcess:
    """Runs the tests' own notebooks, which need no sandbox. `limits` is a variable."""

    def __init__(self, limits, confined=True):
        self.limits, self.confined = limits, confined

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        pass

    def run(self, job):
        checked = {}

        def check(name, given):
            checked[name] = [answers.attempt(given, job.calls[name])]

        variables = {"check": check, "limits": self.limits}
        for code in job.code.values():
            with contextlib.suppress(Exception):
                if "start(" not in code:
                    exec(code, variables)
        return Run(
            {
                name: [
                    *checked.get(name, []),
                    answers.attempt(variables.get(name), calls),
                ]
                for name, calls in job.calls.items()
            }
        )


class Instructor:
    """Works in the current folder, and grades into `marks`."""

    def __init__(self, capsys):
        self.homework, self.out, self._capsys = quiz(), Path("marks"), capsys
        self.clock = 0

    def file(self, name, content):
        """Each file and zip is made a minute after the last."""
        path, self.clock = Path(name), self.clock + 1
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        os.utime(path, (self._now(),) * 2)
        return path

    def zip(self, name, members):
        self.clock += 1
        with zipfile.ZipFile(name, "w") as archive:
            for path, content in members.items():
                member = zipfile.ZipInfo(path, time.localtime(self._now())[:6])
                archive.writestr(member, as_bytes(content))
        return Path(name)

    def roster(self, rows):
        return self.file("roster.csv", platforms.as_csv(rows))

    def run(self, *words):
        """The exit status, and all that was printed."""
        status = cli.main([*map(str, words)])
        return status, "".join(self._capsys.readouterr())

    def grade(self, *words):
        status, said = self.run("grade", QUIZ, *words, "--out", self.out)
        assert status == 0, said
        return said

    def is_stopped(self, *words):
        """Require that grading stops and changes nothing, and return what it says."""
        before = self.state()
        status, said = self.run("grade", QUIZ, *words, "--out", self.out)
        assert status == 1 and "unexpected" not in said, said
        assert self.state() == before
        return said

    def answer(self, said, option):
        """Run the command that a stop offered, of those that end with `option`."""
        offered = [x for x in said.splitlines() if x.startswith("    course ")]
        (command,) = (x for x in offered if x.endswith(option))
        status, said = self.run(*shlex.split(command)[1:])
        assert status == 0, said
        return said

    def column(self, name="score"):
        return {row["student"]: row[name] for row in grades(self.out)}

    def state(self):
        if not self.out.exists():
            return None
        with contextlib.closing(sqlite3.connect(self.out / "gradebook.sqlite")) as db:
            return list(db.iterdump()), (self.out / "grades.csv").read_bytes()

    def _now(self):
        return 1_790_000_000 + 60 * self.clock


@pytest.fixture
def instructor(tmp_path, monkeypatch, capsys):
    quiz()
    monkeypatch.chdir(tmp_path)
    person = Instructor(capsys)
    monkeypatch.setattr(source, "load", lambda path: person.homework)
    monkeypatch.setattr(runner_module, "Runner", InProcess)
    monkeypatch.setattr(grade, "prove", lambda *arguments: None)
    monkeypatch.setattr(runs, "environment", lambda: "as installed")
    return person
