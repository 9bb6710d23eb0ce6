"""Turn run files and snapshots into one HTML page that works offline."""

import argparse
import importlib.util
from collections.abc import Sequence
from pathlib import Path

from astarscope._recording import load
from astarscope._whole_file import write_whole

_MOST_FILES = 4
_MARK = b'<meta name="generator" content="AstarScope '


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="run files or snapshots, side by side"
    )
    parser.add_argument(
        "-o", "--output", required=True, type=Path, metavar="FILE.html", help="the page to write"
    )
    parser.add_argument("--force", action="store_true", help="replace a file that is not such a page")


def run(options: argparse.Namespace) -> None:
    if len(options.files) > _MOST_FILES:
        raise ValueError(f"a page has room for {_MOST_FILES} files, not {len(options.files)}")
    check(options.output, force=options.force)
    write(options.files, options.output)


def check(page: Path, *, force: bool) -> None:
    """Raises now what would otherwise stop the page from being written later."""
    if not all(map(importlib.util.find_spec, ("jinja2", "plotly"))):
        raise ValueError("the report needs two more packages: pip install 'astarscope[report]'")
    if page.is_dir() or not page.absolute().parent.is_dir():
        raise ValueError(f"{page} is a folder, or is in none")
    if not force and page.is_file() and page.stat().st_size:
        with page.open("rb") as earlier:
            if _MARK not in earlier.read(200):
                raise ValueError(
                    f"{page} exists and is not a report, so it will not be replaced without --force"
                )


def write(files: Sequence[Path], page: Path) -> None:
    from astarscope._report.page import page_of

    write_whole(page, [page_of([load(file) for file in files]).encode(errors="replace")])
