"""Split a cell into statements, each of which runs as it would in Jupyter."""

import ast
import asyncio
import contextlib
import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from IPython.core.magic_arguments import parse_argstring
from IPython.utils.capture import capture_output

Statement = Callable[[], None]


class Statements:
    def __init__(self, shell: Any) -> None:
        self._shell = shell
        # Jupyter's one loop is always running, so a task can start in any cell. This
        # one runs only for an await, which leaves asyncio.run() working too.
        self._loop = asyncio.new_event_loop()
        asyncio.create_task = self._create_task  # type: ignore[assignment]

    def of(self, source: str, *, quiet: bool = False) -> list[Statement]:
        """A magic that only watches its cell run does not make that one statement."""
        shell = self._shell
        python = shell.transform_cell(source)
        name = shell.compile.cache(python, shell.execution_count)
        body = shell.compile.ast_parse(python, name).body
        match _cell_magic(body):
            case ["time" | "prun", _, inner]:
                return self.of(inner, quiet=quiet)
            case ["capture", options, inner]:
                return self._captured(options, self.of(inner, quiet=quiet))
        shown = body if shell.ast_node_interactivity == "all" else body[-1:]
        if quiet or shell.displayhook.semicolon_at_end_of_expression(python):
            shown = []
        return [partial(self._execute, node, name, node in shown) for node in body]

    def _captured(self, options: str, statements: list[Statement]) -> list[Statement]:
        asked = parse_argstring(self._shell.find_cell_magic("capture"), options)
        capture = capture_output(
            not asked.no_stdout, not asked.no_stderr, not asked.no_display
        )
        stack = contextlib.ExitStack()

        def begin() -> None:
            captured = stack.enter_context(capture)
            if asked.output:
                self._shell.user_ns[asked.output] = captured

        def end() -> None:
            with stack:
                self._shell.events.trigger("post_execute")  # figures are captured too

        return [begin, *statements, end]

    def _execute(self, node: ast.stmt, name: str, show: bool) -> None:
        shell = self._shell
        # The shell's compiler remembers each import from __future__.
        with shell.compile.extra_flags(ast.PyCF_ALLOW_TOP_LEVEL_AWAIT):
            if isinstance(node, ast.Expr):
                code = shell.compile(ast.Expression(node.value), name, "eval")
            else:
                code = shell.compile(ast.Module([node], []), name, "exec")
        asyncio.set_event_loop(self._loop)
        value = eval(code, shell.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            value = self._loop.run_until_complete(value)
        if show and value is not None:
            shell.displayhook.update_user_ns(value)  # which sets _ and Out
            shell.display_pub.publish(shell.display_formatter.format(value)[0])

    def _create_task(self, coroutine: Any, **options: Any) -> asyncio.Task[Any]:
        return asyncio.get_event_loop().create_task(coroutine, **options)


def _cell_magic(body: list[ast.stmt]) -> list[Any]:
    """The name, the options and the cell, if IPython has made this of a cell magic."""
    match body:
        case [ast.Expr(ast.Call(ast.Attribute(attr="run_cell_magic"), arguments))]:
            return [a.value for a in arguments if isinstance(a, ast.Constant)]
    return []
