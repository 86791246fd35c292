"""What a working folder was given, by which to tell the course's files from work."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ... import files
from ...errors import CourseError

FORMAT = 2
#: Format 1 kept only a digest of each file's bytes. These are its pages' fingerprints.
FORMAT_1_PAGES = Path(__file__).with_name("format_1_pages.json")
#: The cell metadata that JupyterLab, VS Code and Colab write without being asked.
AUTOMATIC = {
    *("collapsed", "scrolled", "jupyter", "jp-MarkdownHeadingCollapsed", "trusted"),
    *("editable", "execution", "ExecuteTime", "metadata", "vscode"),
    *("colab", "executionInfo", "id", "outputId"),
}


def fingerprint(name: str, content: bytes) -> str:
    """Changes when someone edits the file, but not when they open, run or save it."""
    if not name.endswith(".ipynb"):
        return files.digest(content)
    try:
        written = [_written(cell) for cell in json.loads(content)["cells"]]
    except (ValueError, LookupError, TypeError, AttributeError):
        return files.digest(content)  # a damaged notebook may still hold work
    # Running the last cell adds an empty one.
    return files.digest(json.dumps([w for w in written if w[1]], sort_keys=True))


def _written(cell: dict) -> list:
    metadata = {
        key: value
        for key, value in cell["metadata"].items()
        if key not in AUTOMATIC and value and value != {"slide_type": ""}
    }
    text = "".join(cell["source"]).strip()
    return [cell["cell_type"], text, cell.get("attachments") or {}, metadata]


@dataclass
class History:
    """What the course has put under one name."""

    #: The digest of the version that was last given, or offered beside an edited copy.
    latest: str = ""
    #: The fingerprint of every version. A file with any other holds someone's work.
    fingerprints: list[str] = field(default_factory=list)
    #: Where the latest version waits, if the student's copy was edited.
    offer: str = ""


@dataclass
class Record:
    folder: Path
    histories: dict[str, History] = field(default_factory=dict)
    #: The path or name of its plan, or "" for the whole course.
    plan: str = ""

    @property
    def path(self) -> Path:
        return self.folder / ".course-init.json"

    def history(self, name: str) -> History:
        return self.histories.setdefault(name, History())

    def holds_work(self, name: str) -> bool:
        path = self.folder / name
        if not path.exists():
            return False
        content, history = path.read_bytes(), self.history(name)
        as_given = files.digest(content) == history.latest
        return not as_given and fingerprint(name, content) not in history.fingerprints

    def expect(self, name: str, content: bytes) -> None:
        """Note a version as the course's own, wherever the student got it from."""
        known = self.history(name).fingerprints
        if (new := fingerprint(name, content)) not in known:
            known.append(new)

    def write(self, name: str, content: bytes) -> None:
        self.expect(name, content)
        files.write(self.folder / name, content)
        self.history(name).latest = files.digest(content)

    def save(self) -> None:
        histories = {name: asdict(history) for name, history in self.histories.items()}
        saved = {"format": FORMAT, "plan": self.plan, "files": histories}
        files.write(self.path, json.dumps(saved, indent=1, sort_keys=True))


def load(folder: Path) -> Record:
    record = Record(folder)
    if not record.path.exists():
        return record
    try:
        saved = json.loads(record.path.read_bytes())
        if "format" not in saved:
            record.histories = _from_format_1(saved)
        elif saved["format"] == FORMAT:
            record.histories = {k: History(**v) for k, v in saved["files"].items()}
            record.plan = saved.get("plan", "")
        else:
            raise CourseError(f"{folder} was made by a newer version of the course.")
    except (json.JSONDecodeError, UnicodeError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{record.path} is damaged. Delete it.") from None
    return record


def _from_format_1(digests: dict[str, str]) -> dict[str, History]:
    pages = json.loads(FORMAT_1_PAGES.read_bytes())
    histories = {}
    for name, digest in digests.items():
        # A data file's fingerprint is its digest.
        known = [pages.get(name.removeprefix("updates/"), digest)]
        histories[name] = History(digest, known)
    for name, history in histories.items():
        if offered := histories.get(f"updates/{name}"):
            history.latest, history.offer = offered.latest, f"updates/{name}"
    return histories
