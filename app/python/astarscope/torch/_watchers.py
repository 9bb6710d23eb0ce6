"""Tells the open recorders of searches and splits.

They are listed here, and not in the modules, so that a model can be copied or pickled while it is recorded.
"""

from typing import Protocol

from astarscope import _engine
from astarscope.torch._kept_search import KeptSearch
from astarscope.torch._oom import is_out_of_memory
from astarscope.torch._passes import Search, run_search
from astarscope.torch._problems import Problems


class Watcher(Protocol):
    def _see_search(self, kept: KeptSearch) -> None: ...
    def out_of_memory(self, error: BaseException, *, split_into: int = 0, remedy: str = "") -> None: ...


watchers: list[Watcher] = []


def report_search(search: Search) -> KeptSearch | None:
    if not watchers:
        return None
    kept = KeptSearch(search)
    for watcher in watchers:
        watcher._see_search(kept)
    return kept


def report_failed_search(problems: Problems, options: _engine.Options) -> None:
    """A batch that ran out of memory has no steps to show, so its first map is searched on the host."""
    try:
        if watchers and (kept := report_search(run_search(problems.one_on_host(0), options))):
            kept.stand_for_failed_batch(len(problems.starts))
    except Exception as error:
        if not isinstance(error, ValueError) and not is_out_of_memory(error):
            raise


def report_split(error: BaseException, split_into: int, remedy: str) -> None:
    for watcher in watchers:
        watcher.out_of_memory(error, split_into=split_into, remedy=remedy)
