"""The lock, the package, the Makefile, CI and the README name the same Pythons."""

import ast
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name

from support.classes import ROOT


def text(name):
    return (ROOT / name).read_text(encoding="utf-8")


PROJECT = tomllib.loads(text("pyproject.toml"))["project"]
# `make lock` writes this line only once it has found a wheel of everything.
WITH_WHEELS = re.search(r"wheels for Python ([\d. ]+) on", text("requirements.lock"))
assert WITH_WHEELS, "run `make lock`"
PYTHONS = WITH_WHEELS[1].split()
RANGE = f"Python {PYTHONS[0]} to {PYTHONS[-1]}"


def test_every_file_names_the_pythons_that_have_wheels():
    allowed = SpecifierSet(PROJECT["requires-python"])
    assert [f"3.{n}" for n in range(30) if f"3.{n}" in allowed] == PYTHONS
    assert f"PYTHONS := {' '.join(PYTHONS)}\n" in text("Makefile")
    assert RANGE in text("README.md") and RANGE in text("docs/students.md")
    matrix = re.search(r"python: \[(.*)\]", text(".github/workflows/test.yml"))[1]
    assert re.findall(r"[\d.]+", matrix) == PYTHONS
    assert re.search(r"python=([\d.]+)", text("environment.yml"))[1] in PYTHONS


def test_the_lock_has_every_dependency():
    pins = dict(re.findall(r"^([\w-]+)==(\S+)", text("requirements.lock"), re.M))
    for line in PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]:
        wanted = Requirement(line)
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, line


def imported(*folders):
    """Each outside package that the Python files import, with a file that does so."""
    found = {}
    for path in (p for folder in folders for p in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                found |= {alias.name.split(".")[0]: path for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                found[node.module.split(".")[0]] = path
    ours = {"course_lib", "course_tools", "support", *sys.stdlib_module_names}
    return {
        module: path
        for module, path in found.items()
        if module not in ours and not path.with_name(f"{module}.py").exists()
    }


@pytest.mark.parametrize(
    ("folders", "extra"),
    [
        (["course_lib", "course_tools", "notebooks"], []),
        (["tests", "benchmarks"], PROJECT["optional-dependencies"]["dev"]),
    ],
)
def test_every_import_is_declared(folders, extra):
    lines = PROJECT["dependencies"] + extra
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    sources = packages_distributions()  # which lacks those for another system
    assert not {
        module: path
        for module, path in imported(*folders).items()
        if declared.isdisjoint(map(canonicalize_name, sources.get(module, [module])))
    }


def test_pip_sees_the_caps_that_an_intel_mac_needs():
    mac = {"sys_platform": "darwin", "platform_machine": "x86_64"}
    wanted = map(Requirement, PROJECT["dependencies"])
    caps = {
        r.name: r.specifier for r in wanted if not r.marker or r.marker.evaluate(mac)
    }
    assert "26" not in caps["argon2-cffi-bindings"] and "7.18" not in caps["nbconvert"]
    assert "nono-py" not in caps  # it needs cryptography, which has no wheel there


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
@pytest.mark.parametrize("minor", [10, int(PYTHONS[-1].removeprefix("3.")) + 1])
def test_another_python_gets_one_line_and_nothing_is_installed(tmp_path, minor):
    for name in ("Makefile", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, tmp_path)
    other = tmp_path / "other.py"
    other.write_text(
        f"import sys; sys.version_info = (3, {minor}, 0); exec(sys.argv[2])"
    )
    command = ["make", "--no-print-directory", f'PYTHON="{sys.executable}" other.py']
    done = subprocess.run(
        [*command, "lab"], cwd=tmp_path, capture_output=True, text=True
    )
    line, from_make = done.stderr.splitlines()[-2:]
    assert RANGE in line and f"3.{minor}" in line and from_make.startswith("make")
    assert done.stdout == "" and not (tmp_path / ".venv").exists()
