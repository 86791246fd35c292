"""A progress bar that appears after two seconds, and leaves nothing behind."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def with_progress(steps: range, label: str) -> Iterable[int]:
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    line: Any = _NotebookLine() if in_notebook else sys.stderr
    return tqdm(steps, label, leave=False, delay=2, file=line)


class _NotebookLine:
    """A file that shows only its last line. Printed text could not be taken back."""

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        shown = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle is not None:
            self.handle.update(shown, raw=True)
        elif shown:
            self.handle = display(shown, raw=True, display_id=True)

    def flush(self) -> None:
        """Each write is shown at once."""
