"""A run file or a snapshot, for a user's own analysis."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from astarscope import _profiler

Row = dict[str, Any]


class Recording:
    """What `explain` says of a file. Each table is a list of rows, which `pandas.DataFrame` takes.

    In a notebook it shows as the report.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._diagnosis = _profiler.Diagnosis(self.path)
        self.explanation: Row = json.loads(self._diagnosis.json("peak"))
        """All that `explain --json` gives."""
        self.verdict: str = self.explanation["verdict"]
        self.summary: str = self.explanation["summary"]
        self.fix: Row | None = self.explanation["fix"]
        self.holders: list[Row] = self.explanation["holders"]
        self.keepers: list[Row] = self.explanation["keepers"]

    @property
    def epochs(self) -> list[Row]:
        rows: list[Row] = self._report["epochs"]
        return rows

    def __repr__(self) -> str:
        return self._diagnosis.briefly()

    def _repr_html_(self) -> str:
        from astarscope._report.page import inline_page

        return inline_page([self])

    @cached_property
    def _report(self) -> Row:
        report: Row = json.loads(self._diagnosis.report())
        return report


def load(path: str | os.PathLike[str]) -> Recording:
    """Reads a run file or a PyTorch memory snapshot."""
    return Recording(path)
