"""The glossary is in order, and holds every term that a lesson calls new."""

import re

import pytest

from course_tools.notebooks import catalogue


def plain(term):
    return re.sub(r"[^a-z0-9 ]", "", term.lower().replace("-", " "))


@pytest.fixture(scope="module")
def entries():
    """Each headword, with the other terms that its definition sets in italics."""
    text = (catalogue.NOTEBOOKS / "glossary.py").read_text(encoding="utf-8")
    return {
        plain(head): [plain(term) for term in re.findall(r"\*(.+?)\*", definition)]
        for head, definition in re.findall(r"^# \*\*(.+?)\.\*\* (.+)$", text, re.M)
    }


def test_entries_are_in_alphabetical_order(entries):
    assert len(entries) > 50
    assert list(entries) == sorted(entries)


@pytest.mark.parametrize("script", catalogue.lessons()[1:], ids=lambda path: path.stem)
def test_every_new_term_can_be_looked_up(script, entries):
    line = re.search(r"\*\*New terms\.\*\*(.+)", script.read_text(encoding="utf-8"))[1]
    terms = [
        plain(term)
        for group in re.findall(r"\*([^*]+?):?\*", line)
        for term in group.split(", ")
    ]
    known = [name for head, others in entries.items() for name in (head, *others)]
    assert terms
    assert [term for term in terms if not any(term in name for name in known)] == []
