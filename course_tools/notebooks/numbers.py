"""Rewrite a notebook's marked numbers from its code, and list what a person must reread."""

import re
from collections import defaultdict
from pathlib import Path

from nbformat import NotebookNode

from . import formulas, notebook, own, pairs, prose
from .prose import Finding, Part

#: These are in every formula, and the others number the lessons and exercises.
_NO_FACT = re.compile(r"[-−]? ?[012]")
_COUNTS_PAGES = re.compile(
    r"(?i)(lessons?|sections?|exercise|homework|\*\*|#|time:\*\* about) ?$"
)
_IN_WORDS = re.compile(
    r"\b(?:three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|hundred)\b",
    re.I,
)
#: A hint or a rubric's item in a homework's key, which has no place for a marker.
_KEY_TEXT = re.compile(r'"[^"\n]* [^"\n]*\d[^"\n]*"')


def rewrite(path: Path) -> list[str]:
    """Run the notebook, save it with its numbers corrected, and return the report."""
    run = own.run(pairs.latest_source(path), path)
    nb, changed, false = run.nb, [], []
    loose: dict[tuple[int, Part, int], list[str]] = defaultdict(list)
    edits: dict[tuple[int, Part], list[tuple[int, int, str]]] = defaultdict(list)
    texts = {
        (i, part): text
        for i, cell in enumerate(nb.cells)
        for part, text in prose.parts(cell)
    }
    for index, part, finding in run.findings:
        text = texts[index, part]
        at, old = (
            (index, part, text.count("\n", 0, finding.start)),
            text[finding.start : finding.end],
        )
        if finding.kind == "stale":
            edits[index, part].append(edit := _corrected(text, finding))
            flips = (finding.value < 0) != old.startswith(("-", "−"))
            changed.append(
                (at, f"{old} is now {edit[2]}" + (". Its sign has changed." * flips))
            )
        elif finding.kind == "false":
            false.append((at, finding.problem))
        elif finding.kind != "style" and _is_a_fact(text, finding):
            loose[at].append(" ".join(text[: finding.end].split()[-3:]))
    for (index, part), text in texts.items():
        for found in _IN_WORDS.finditer(formulas.masked(text)):
            loose[index, part, text.count("\n", 0, found.start())].append(found[0])
        for block in prose.FENCE.finditer(text):
            if block[1].lower() == "r":
                loose[index, part, text.count("\n", 0, block.start())].append(
                    "an R block"
                )
    for index, cell in enumerate(nb.cells):
        if "reading" in cell.metadata.get("tags", []):
            loose = defaultdict(
                list, {at: x for at, x in loose.items() if at[0] != index}
            )
        if cell.cell_type == "code" and "key." in cell.source:
            for found in _KEY_TEXT.finditer(cell.source):
                loose[
                    index, ("source", 0), cell.source.count("\n", 0, found.start())
                ].append(found[0])

    for (index, part), found_edits in edits.items():
        _apply(nb.cells[index], part, texts[index, part], found_edits)
    pairs.save(path, notebook.stamped(notebook.assemble(nb.cells)))
    reread = [
        (at, "; ".join(prose.MARKER.sub("", x) for x in found))
        for at, found in loose.items()
    ]
    place, report = own.Places(path, nb), []
    for heading, items in [
        ("Marked numbers that were rewritten", changed),
        ("Claims that no longer hold. Reword each, or the build will stop", false),
        ("Reread these. No marker ties them to the code", reread),
    ]:
        report.append(f"{heading}: {len(items) or 'none'}.")
        report += [f"  {place.name(*at)}: {words}" for at, words in sorted(items)]
    return report


def as_written(number: re.Match[str], value: float) -> str:
    """The size of the value, with the decimals and the notation of `number`."""
    size = abs(value) * (100 if number["percent"] else 1)
    decimals, percent = len(number["digits"].partition(".")[2]), number["percent"] or ""
    if number["e"] or number["power"]:
        digits, power = f"{size:.{decimals}e}".split("e")
        power = str(int(power))
        return (
            digits
            + (f"e{power}" if number["e"] else rf" \times 10^{{{power}}}")
            + percent
        )
    while 1e-12 < size < 0.5 * 10.0**-decimals:  # a small p-value must not become zero
        decimals += 1
    return f"{size:,.{decimals}f}".replace(",", number["comma"] or "") + percent


def _corrected(text: str, finding: Finding) -> tuple[int, int, str]:
    """What to put where. In a sum of terms, the sign between them changes too."""
    start, end, is_negative = finding.start, finding.end, finding.value < -1e-12
    number = prose.NUMBER.match(text[start:end])
    assert number
    size = as_written(number, finding.value)
    minus = "-" if formulas.masked(text)[start] == "x" else "−"
    if (number["sign"] or "").endswith(" "):
        return start, end, f"{minus if is_negative else '+'} {size}"
    if is_negative and (plus := re.search(r"\+( ?)$", text[:start])):
        return plus.start(), end, f"{minus}{plus[1]}{size}"
    return start, end, (number["sign"] or minus) + size if is_negative else size


def _is_a_fact(text: str, finding: Finding) -> bool:
    is_small = _NO_FACT.fullmatch(text[finding.start : finding.end])
    return not is_small and not _COUNTS_PAGES.search(text[: finding.start])


def _apply(
    cell: NotebookNode, part: Part, text: str, edits: list[tuple[int, int, str]]
) -> None:
    for start, end, new in sorted(edits, reverse=True):
        text = text[:start] + new + text[end:]
    key, item = part
    if key == "source":
        cell.source = text
    elif isinstance(cell.metadata[key], list):
        cell.metadata[key][item] = text
    else:
        cell.metadata[key] = text
