"""The progress of a long bootstrap, as a notebook saves it."""

import nbformat
import pytest
from nbclient import NotebookClient

SLOW_LOOP = """
import time
from course_lib._progress import with_progress

print("before")
for _ in with_progress(range(12), "Resampling"):
    time.sleep(0.2)
"""


@pytest.mark.slow
def test_progress_shows_in_a_notebook_and_leaves_nothing(monkeypatch):
    monkeypatch.delenv("TQDM_DISABLE")
    shown = []

    class Watcher(NotebookClient):
        def process_message(self, msg, cell, cell_index):
            shown.append(msg["content"].get("data", {}).get("text/plain", ""))
            return super().process_message(msg, cell, cell_index)

    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SLOW_LOOP)])
    outputs = Watcher(notebook).execute().cells[0].outputs
    assert any("Resampling" in text for text in shown)
    left = [output.get("text") or output.get("data") for output in outputs]
    assert list(filter(None, left)) == ["before\n"]
