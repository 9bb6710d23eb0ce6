"""Say what holds the memory in a run file or a PyTorch memory snapshot, and which line to change."""

import argparse
import sys
from pathlib import Path

from astarscope import _profiler


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a run file or a snapshot")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument(
        "--at",
        choices=("peak", "end"),
        default="peak",
        help="when to list the holders (default: the OOM or the peak)",
    )


def run(options: argparse.Namespace) -> None:
    diagnosis = _profiler.Diagnosis(options.file)
    text = f"{diagnosis.json(options.at)}\n" if options.json else diagnosis.in_full(options.at)
    sys.stdout.buffer.write(text.encode(errors="replace"))
