"""The tables of a gradebook. A column that is named for a class holds one, as JSON."""

import sqlite3

FORMAT = 4

_TABLES = {
    # Facts about the whole folder: the set, the roster, the limits and so on.
    "settings": "name TEXT PRIMARY KEY, value TEXT NOT NULL",
    # `latest` is the id of a submission. The `student` of any other table is a `key`.
    "students": "key TEXT PRIMARY KEY, student TEXT NOT NULL, latest INTEGER",
    "submissions": "id INTEGER PRIMARY KEY, student, digest, at",
    "arrivals": "student TEXT, channel TEXT, attempt, time, submission INTEGER",
    # A submission's files. `content` is a digest in the next table.
    "uploads": "submission INTEGER, path, name, age, late, content, problem",
    "contents": "digest TEXT PRIMARY KEY, content BLOB NOT NULL",
    "results": "submission INTEGER PRIMARY KEY, conditions, summary, assessment",
    # Every mark ever given. An answer's last one is its mark, and the rest its history.
    "marks": "id INTEGER PRIMARY KEY, student TEXT, question TEXT, mark TEXT NOT NULL",
    "decisions": "id INTEGER PRIMARY KEY, student TEXT, decision TEXT NOT NULL",
    # Each sheet that was handed out, and each file of one that has been seen.
    "sheets": "id TEXT PRIMARY KEY, sheet TEXT NOT NULL",
    "sheet_files": "digest TEXT PRIMARY KEY, sheet TEXT NOT NULL",
    # Rows of sheets that could not be applied. Those that are not `open` are history.
    "waiting": "id INTEGER PRIMARY KEY, student, question, sheet, mark, open INTEGER",
}
_INDEXES = [
    "INDEX IF NOT EXISTS by_student ON submissions (student)",
    "INDEX IF NOT EXISTS arrivals_by_student ON arrivals (student)",
    "UNIQUE INDEX IF NOT EXISTS one_upload ON uploads (submission, path)",
    "INDEX IF NOT EXISTS marks_by_answer ON marks (student, question)",
    "INDEX IF NOT EXISTS waiting_by_answer ON waiting (student, question)",
]


def create(db: sqlite3.Connection) -> None:
    """Add whatever is missing, and record today's format."""
    for name, columns in _TABLES.items():
        db.execute(f"CREATE TABLE IF NOT EXISTS {name} ({columns})")
    for index in _INDEXES:
        db.execute(f"CREATE {index}")
    db.execute(f"PRAGMA user_version = {FORMAT}")
