"""Reads from the source what a line is doing."""

import ast
from collections.abc import Iterable, Iterator

from astarscope._sources import source_of
from astarscope.torch._tracing.lines import Line

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def function_around(line: Line) -> Line:
    """Its `def`, or the line itself if it is in no function."""
    functions = [
        node for node in source_of(line.file).nodes_around(line.line) if isinstance(node, _FUNCTIONS)
    ]
    return Line(line.file, functions[-1].lineno, functions[-1].name) if functions else line


def is_limited(line: Line, name: str) -> bool:
    """Whether the function around a line compares the length of that container with something."""
    source = source_of(line.file)
    scopes = [source.tree, *(node for node in source.nodes_around(line.line) if isinstance(node, _FUNCTIONS))]
    return any(
        _name_in(call.args[0]) == name
        for comparison in ast.walk(scopes[-1])
        if isinstance(comparison, ast.Compare) and not _compares_with_zero(comparison)
        for call in (comparison.left, *comparison.comparators)
        if isinstance(call, ast.Call) and _name_in(call.func) == "len" and call.args
    )


def moves_to_host(line: Line) -> bool:
    return any(
        _name_in(node) in ("cpu", "numpy") for node in _parts_of(line) if isinstance(node, ast.Attribute)
    )


def adds_in_place(line: Line) -> bool:
    return any(isinstance(node, ast.AugAssign) for node in _parts_of(line))


def first_use(lines: Iterable[Line], name: str) -> tuple[int, Line] | None:
    """The first of these lines that computes something from the name, and its place among them."""
    for index, line in enumerate(lines):
        statement = next(_parts_of(line), None)
        value = statement.value if isinstance(statement, ast.Assign | ast.Return) else None
        if value is not None and any(_name_in(node) == name for node in ast.walk(value)):
            return index, line
    return None


def assignment_to(attributes: set[str], files: Iterable[str]) -> Line | None:
    """One that stores another object, and not an empty list or None, in one of these attributes."""
    found = [
        (not isinstance(node.value, ast.Name), file, node.lineno)
        for file in files
        for node in ast.walk(source_of(file).tree)
        if isinstance(node, ast.Assign) and any(isinstance(part, ast.Name) for part in ast.walk(node.value))
        for target in node.targets
        if isinstance(target, ast.Attribute) and target.attr in attributes
    ]
    return Line(*min(found)[1:], "") if found else None


def keeping_of_exception(function: Line) -> Line | None:
    """The first statement of a handler, in that function, that assigns its exception or hands it on."""
    for outer in ast.walk(source_of(function.file).tree):
        if isinstance(outer, _FUNCTIONS) and outer.name == function.function:
            for handler in (node for node in ast.walk(outer) if isinstance(node, ast.ExceptHandler)):
                for statement in handler.body:
                    if any(_name_in(node) == handler.name for node in ast.walk(statement) if handler.name):
                        return function._replace(line=statement.lineno)
    return None


def _parts_of(line: Line) -> Iterator[ast.AST]:
    """The innermost statement that holds the line, and then all that is in it."""
    for statement in source_of(line.file).nodes_around(line.line)[-1:]:
        yield from ast.walk(statement)


def _name_in(node: ast.AST) -> str | None:
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else None


def _compares_with_zero(comparison: ast.Compare) -> bool:
    return any(isinstance(side, ast.Constant) and side.value == 0 for side in comparison.comparators)
