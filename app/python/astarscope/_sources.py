"""A program's source as it may be sent to others: with no whole paths, strings or comments."""

import ast
import hashlib
import io
import linecache
import os
import sys
import textwrap
import tokenize
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path

_LONGEST_LINE = 200
_LINES_AROUND = 3
_BLANK = '"…"'


class Source:
    def __init__(self, file: str, lines: list[str] | None = None) -> None:
        self._file = file
        self._lines = linecache.getlines(file) if lines is None else lines

    @cached_property
    def name(self) -> str:
        """As an import would find it, like `neural_astar/planner/astar.py`."""
        if self._file.startswith("<"):
            return self._file
        path = Path(self._file).absolute()
        depths = [
            len(path.relative_to(root).parts)
            for root in map(os.path.abspath, sys.path)
            if path.is_relative_to(root)
        ]
        if "site-packages" in path.parts:
            depths.append(path.parts[::-1].index("site-packages"))
        # A folder as high as the root or /home would bring the user's name with it.
        return "/".join(path.parts[-min(min(depths, default=1), max(len(path.parts) - 3, 1)) :])

    @cached_property
    def key(self) -> str | None:
        """Names a link to the file, by which this machine alone finds it: see core/records/source_files.h."""
        path = Path(self._file).absolute()
        if not self._lines or not path.is_file() or "HOME" not in os.environ:
            return None
        key = hashlib.sha256(os.fsencode("".join([str(path), *self._lines]))).hexdigest()[:16]
        with suppress(OSError):
            links = Path(os.environ["HOME"], ".cache/astarscope/sources")
            links.mkdir(parents=True, exist_ok=True)
            (links / key).symlink_to(path)
        return key

    def text_at(self, line: int) -> str:
        return self._public_lines.get(line, "").strip()[:_LONGEST_LINE]

    def excerpt(self, line: int, text: str) -> list[tuple[int, str]]:
        """The numbered lines around one, if that still has this text, and otherwise only the text."""
        if not text or text not in (
            "".join(self._lines[line - 1 : line]).strip()[:_LONGEST_LINE],
            self.text_at(line),
        ):
            return [(line, Source("", [text]).text_at(1))]
        numbers = range(max(line - _LINES_AROUND, 1), min(line + _LINES_AROUND, len(self._lines)) + 1)
        indents = (
            self._lines[number - 1].removesuffix(self._lines[number - 1].lstrip()).rstrip("\r\n")
            for number in numbers
        )
        block = textwrap.dedent(
            "\n".join(indent + self.text_at(number) for indent, number in zip(indents, numbers, strict=True))
        )
        return [
            (number, text)
            for number, text in zip(numbers, block.split("\n"), strict=True)
            if text or number == line
        ]

    @cached_property
    def tree(self) -> ast.Module:
        try:
            return ast.parse("".join(self._lines))
        except (SyntaxError, ValueError):
            return ast.Module([], [])

    def nodes_around(self, line: int) -> list[ast.stmt]:
        """The statements that hold a line, outermost first."""
        statements = (node for node in ast.walk(self.tree) if isinstance(node, ast.stmt))
        return [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)]

    @cached_property
    def _public_lines(self) -> dict[int, str]:
        """Built from the tokens that are safe, so that a file which cannot be read to its end gives less."""
        lines: dict[int, str] = {}
        last_end, open_strings = (0, 0), 0
        with suppress(SyntaxError, tokenize.TokenError):
            for token in tokenize.generate_tokens(io.StringIO("".join(self._lines)).readline):
                kind = tokenize.tok_name[token.type]
                if kind == "ERRORTOKEN" and token.string.strip() in ("'", '"'):
                    break
                is_string = "STRING" in kind  # From Python 3.12 on, an f-string has several tokens.
                if open_strings == 0 and kind != "COMMENT":
                    gap = token.start[1] - last_end[1] if token.start[0] == last_end[0] else 0
                    text = " " * gap + (_BLANK if is_string else token.string)
                    lines[token.start[0]] = lines.get(token.start[0], "") + text
                open_strings += kind.endswith("STRING_START") - kind.endswith("STRING_END")
                last_end = token.end
        return lines


source_of = lru_cache(maxsize=1000)(Source)
