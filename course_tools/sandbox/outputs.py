"""Gather what a cell prints and displays, within bounds, and say what was left out."""

import io
from typing import Any

from ..notebooks.outputs import Output, best_form

MAX_TEXT, MAX_OUTPUTS = 20_000, 40
MAX_OUTPUT_MB, MAX_NOTEBOOK_MB = 3, 20


class Outputs(io.TextIOBase):
    """Takes the place of stdout and of display(). Of a flood it keeps both ends."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._outputs: list[Output] = []
        self._text, self._characters_cut, self._outputs_cut = "", 0, 0
        self._room = MAX_NOTEBOOK_MB * 1e6

    def write(self, text: str) -> int:
        self._text += text
        if len(self._text) > 2 * MAX_TEXT:
            self._cut_the_middle()
        return len(text)

    def writable(self) -> bool:
        return True

    def close(self) -> None:
        """Stay open, whatever the student's code does."""

    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        output = best_form(data)
        if output and output.kind == "text":
            self.write(f"{output.content}\n")
        elif output:
            self._end_text()
            self._add(output)

    def take(self) -> list[Output]:
        """The outputs of the cell that has just ended."""
        self._end_text()
        outputs, self._outputs = self._outputs, []
        if self._outputs_cut:
            note = (
                f"{self._outputs_cut:,} output(s) were left out. The limits are "
                f"{MAX_OUTPUTS} from a cell, {MAX_OUTPUT_MB} MB each and "
                f"{MAX_NOTEBOOK_MB} MB in all."
            )
            outputs.append(Output("cut", note))
            self._outputs_cut = 0
        return outputs

    def _cut_the_middle(self) -> None:
        half = MAX_TEXT // 2
        self._characters_cut += len(self._text) - 2 * half
        self._text = self._text[:half] + self._text[-half:]

    def _end_text(self) -> None:
        if len(self._text) > MAX_TEXT:
            self._cut_the_middle()
        if self._characters_cut:
            note = f"{self._characters_cut:,} characters were left out here."
            self._add(Output("text", self._text[: MAX_TEXT // 2]))
            self._add(Output("cut", note))
            self._add(Output("text", self._text[MAX_TEXT // 2 :]))
        elif self._text.strip():
            self._add(Output("text", self._text))
        self._text, self._characters_cut = "", 0

    def _add(self, output: Output) -> None:
        size = len(output.content)
        if len(self._outputs) >= MAX_OUTPUTS or size > min(
            MAX_OUTPUT_MB * 1e6, self._room
        ):
            self._outputs_cut += 1
        else:
            self._outputs.append(output)
            self._room -= size
