"""Build sites from small notebooks and plans, and look into them."""

import shutil

from bs4 import BeautifulSoup

from course_tools.plan import plan
from course_tools.publish.site import build as site

SECRET = b"I would publish that"  # from a model answer of hw05


def build(names, out, command=site.handouts, **options):
    """Return what the command says. Pages have no sliders unless `quick` is False."""
    told = []
    if command is site.handouts:
        options.setdefault("quick", True)
    command(list(map(str, names)), out, told.extend, **options)
    return told


def slides(names, out, **options):
    return build(names, out, site.slides, **options)


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def everything(folder):
    return b"".join(snapshot(folder).values())


def notes(path, text):
    lines = "".join(f"# {line}\n" for line in text.splitlines())
    path.write_text(f"# %% [markdown]\n{lines}", encoding="utf-8")
    return path


def unit(folder, *weeks, head='start = ""'):
    text = f'title = "Stat <301>"\nreference = []\n{head}\n'
    text += "".join(f"[[week]]\npages = [{pages}]\n" for pages in weeks)
    (folder / "unit.toml").write_text(text, encoding="utf-8")
    return plan.load(folder / "unit.toml")


def copy_without_hidden_files(folder, to):
    return shutil.copytree(folder, to, ignore=shutil.ignore_patterns(".*"))
