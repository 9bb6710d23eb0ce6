"""Takes censuses as a training goes, and says what its keepers are and why."""

import sys
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice

from torch._C._autograd import _get_sequence_nr as nodes_made

from astarscope._run_file import Record
from astarscope.torch._tracing.keepers import references, statements
from astarscope.torch._tracing.keepers.census import UNNAMED, Holding, Memory, take_census
from astarscope.torch._tracing.keepers.cycles import Cycle, find_cycle
from astarscope.torch._tracing.keepers.growth import Growth, Series
from astarscope.torch._tracing.keepers.line_watch import LineWatch
from astarscope.torch._tracing.keepers.references import Path
from astarscope.torch._tracing.ledger import Ledger
from astarscope.torch._tracing.lines import UNLISTED, Line, frames_behind, line_of
from astarscope.torch._tracing.schedule import Allowance
from astarscope.torch._tracing.storages import Storages

_MOST_KEEPERS = 10
_MOST_WATCHED = 8
_MOST_SEARCHES_FOR_CYCLES = 2
_LEAST_BYTES = 2**20
"""Less is not worth an alarm, unless graphs are kept."""

# These censuses are taken whatever they cost, and so is one each time that the run is half as long again.
_FIRST_BATCHES = 5
_FIRST_EPOCHS = 4


@dataclass
class _Keeper:
    path: str
    cause: str
    bytes: int
    stored: Line
    to_edit: Line
    order: int = 0
    """Of its first use in a batch, among several names for one chain of graphs."""

    def record(self) -> Record:
        return {
            "path": self.path,
            "cause": self.cause,
            "bytes": self.bytes,
            "stored": self.stored.record(),
            "to_edit": self.to_edit.record(),
        }


class KeeperFinder:
    def __init__(self, undo: ExitStack, storages: Storages, *, adopts: bool) -> None:
        self._storages = storages
        self._adopts = adopts
        self._allowance = Allowance(0.1, 0.02)
        self._seconds = 0.0
        self._batches = self._epochs = 0
        self._batches_before_epoch = self._next_in_epoch = self._latest_census = 0
        self._training = Growth(), Memory()
        self._validation: tuple[Growth, Memory] | None = None
        self._validations_peaks = 0
        self._validation_began = UNLISTED
        self._nodes_before_validation = 0
        self._in_validation: list[_Keeper] = []
        """Those of the validation that is going on. They stand once it has ended without a backward pass."""
        self._of_validations: list[_Keeper] = []
        self._watch = LineWatch()
        self._cycle: _Keeper | None = None
        self._searches_for_cycles = 0
        undo.callback(self._watch.stop)

    def end_batch(self, ledger: Ledger) -> None:
        """Censuses thin out along an epoch, and start over with the next, which may have emptied a list."""
        self._batches += 1
        in_epoch = self._batches - self._batches_before_epoch
        is_needed = self._batches <= _FIRST_BATCHES or self._batches >= 1.5 * self._latest_census
        if is_needed or (in_epoch >= self._next_in_epoch and self._allowance.covers(self._seconds)):
            self._latest_census, self._next_in_epoch = self._batches, in_epoch + in_epoch // 4 + 1
            self._see(*self._training, self._batches, ledger)

    def end_epoch(self, ledger: Ledger) -> None:
        self._epochs += 1
        self._batches_before_epoch, self._next_in_epoch = self._batches, 0
        if self._epochs <= _FIRST_EPOCHS or self._allowance.covers(self._seconds):
            self._see(*self._training, self._batches + 0.5, ledger)

    def begin_validation(self) -> None:
        self._validation, self._validations_peaks = (Growth(), Memory(modules=self._training[1].modules)), 0
        self._nodes_before_validation = nodes_made()
        self._validation_began = line_of(frames_behind(sys._getframe())[1])

    def see_validation_peak(self, ledger: Ledger) -> None:
        if self._validation is None or not (
            self._epochs < _FIRST_EPOCHS or self._allowance.covers(self._seconds)
        ):
            return
        growth, memory = self._validation
        self._validations_peaks += 1
        census = self._see(growth, memory, self._validations_peaks, ledger)
        least = max(ledger.held // 4, _LEAST_BYTES)
        found = [
            self._keeper_of(path, series.largest, is_in_validation=True)
            for path, series in growth.growing()
            if series.largest.bytes >= least and not self._is_intended(path, series, is_released=True)
        ]
        # A validation's graphs are a waste even if each one is let go.
        in_graphs = [(path, holding) for path, holding in census.items() if len(path) == 1 and holding.graphs]
        if not found and self._graph_bytes(ledger) >= max(ledger.held // 2, _LEAST_BYTES) and in_graphs:
            path, holding = max(in_graphs, key=lambda entry: entry[1].bytes)
            found = [
                self._keeper_of(
                    path, replace(holding, bytes=self._graph_bytes(ledger)), is_in_validation=True
                )
            ]
        self._in_validation = found or self._in_validation

    def end_validation(self, *, was_training: bool) -> None:
        if self._in_validation and not was_training:
            self._of_validations = self._in_validation
        self._validation, self._in_validation = None, []

    def see_refusal(self, ledger: Ledger) -> None:
        if self._validation is not None:
            self.see_validation_peak(ledger)
        else:
            take_census(self._storages, ledger, Memory(), adopts=self._adopts)  # For the roles.

    def records(self, training_peak: int) -> list[Record]:
        """Those that stand now, largest first."""
        keepers = [*(self._in_validation or self._of_validations)]
        if self._cycle and self._cycle.bytes >= training_peak // 10:
            keepers.append(self._cycle)
        for path, series in self._training[0].growing():
            if path[0].kind == UNNAMED and self._cycle:
                continue
            holding, is_released = series.largest, series.is_released()
            is_large = holding.bytes >= max(_LEAST_BYTES, training_peak // 10 if is_released else 0)
            is_named = path[0].kind != UNNAMED
            if (
                is_large or (holding.graphs >= 3 and is_named) or holding.is_chained
            ) and not self._is_intended(path, series, is_released=is_released):
                keepers.append(self._keeper_of(path, holding, is_in_validation=False))
        return [keeper.record() for keeper in _distinct(keepers)[:_MOST_KEEPERS]]

    def _see(self, growth: Growth, memory: Memory, now: float, ledger: Ledger) -> dict[Path, Holding]:
        began = time.thread_time()
        self._watch.stop()
        census = take_census(self._storages, ledger, memory, adopts=self._adopts)
        growth.see(now, census)
        if growth is self._training[0]:
            self._look_for_cycles(census)
        self._watch_suspects()
        self._seconds += time.thread_time() - began
        return census

    def _look_for_cycles(self, census: dict[Path, Holding]) -> None:
        """The collector may free a cycle at any time, so it is not left to grow first."""
        large = [
            (path, census[path].bytes)
            for path, series in self._training[0].suspects()
            if path[0].kind == UNNAMED and path in census and census[path].bytes >= _LEAST_BYTES
        ]
        if not large:
            return
        if self._cycle is None and self._searches_for_cycles < _MOST_SEARCHES_FOR_CYCLES:
            self._searches_for_cycles += 1
            cycle = find_cycle(
                self._storages, {block for each in census.values() for block in each.unnamed_blocks}
            )
            self._cycle = cycle and _keeper_of_cycle(cycle, max(large, key=lambda entry: entry[1])[0][0].name)
        if self._cycle:
            self._cycle.bytes = max(self._cycle.bytes, sum(size for _, size in large))

    def _watch_suspects(self) -> None:
        suspects = [
            (path, series.largest)
            for growth, _ in filter(None, (self._validation, self._training))
            for path, series in growth.suspects()
            if path not in self._watch.sightings and path[0].kind != UNNAMED and not series.largest.cache
        ]
        # A container that only holds another suspect would never be seen to grow.
        outer = {
            path[:length]
            for path in (*dict(suspects), *self._watch.sightings)
            for length in range(1, len(path))
        }
        chosen = list(
            islice(((path, holding) for path, holding in suspects if path not in outer), _MOST_WATCHED)
        )
        self._watch.watch(
            [path for path, _ in chosen], needs_lines=any(holding.is_chained for _, holding in chosen)
        )

    def _graph_bytes(self, ledger: Ledger) -> int:
        """Of the graphs that the validation has built."""
        return sum(
            block.size
            for block in list(ledger.blocks.values())
            if block.first_node >= self._nodes_before_validation
        )

    def _is_intended(self, path: Path, series: Series, *, is_released: bool) -> bool:
        """A buffer with a limit may still be filling, and what is moved to the host costs a GPU nothing."""
        sighting = self._watch.sightings.get(path)
        if sighting is None:
            return False
        is_off_device = is_released and not series.largest.graphs and statements.moves_to_host(sighting.line)
        return is_off_device or statements.is_limited(sighting.line, _last_name_in(path))

    def _keeper_of(self, path: Path, holding: Holding, *, is_in_validation: bool) -> _Keeper:
        if path[0].kind == UNNAMED:
            keeper = _Keeper("an unnamed object", "unknown", holding.bytes, path[0].name, path[0].name)
        else:
            keeper = self._named_keeper(path, holding)
        if (
            is_in_validation
            and holding.graphs
            and keeper.cause in ("kept_graph", "running_sum", "hidden_state", "unknown")
        ):
            keeper.cause, keeper.to_edit = (
                "validation_with_grad",
                statements.function_around(self._validation_began),
            )
        elif (
            is_in_validation and keeper.cause == "unknown"
        ):  # Such as a list that a comprehension is building.
            keeper.cause = "collected_outputs"
            keeper.stored = keeper.to_edit = self._validation_began
        return keeper

    def _named_keeper(self, path: Path, holding: Holding) -> _Keeper:
        # A dictionary with a list for each epoch is seen to grow through those lists.
        inner = (seen for other, seen in self._watch.sightings.items() if other[: len(path)] == path)
        sighting = self._watch.sightings.get(path) or next(inner, None)
        stored = holding.cache or (sighting.line if sighting else holding.made_at)
        keeper = _Keeper(references.describe(path), "collected_outputs", holding.bytes, stored, stored)
        if holding.exceptions:
            keeper.cause = "kept_exception"
        elif (sighting and sighting.is_in_hook) or any(str(step.name).endswith("_hooks") for step in path):
            keeper.cause = "hook"
        elif holding.cache or (holding.is_mapping and not holding.graphs and path in self._watch.sightings):
            keeper.cause = "cache"
        elif holding.is_chained and (holding.is_scalar or statements.adds_in_place(stored)):
            keeper.cause = "running_sum"
        elif holding.is_chained:
            keeper.cause = "hidden_state"
            keeper.order, keeper.to_edit = statements.first_use(self._watch.lines, _last_name_in(path)) or (
                sys.maxsize,
                stored,
            )
        elif holding.graphs:
            keeper.cause = "kept_graph"
        return keeper


def _keeper_of_cycle(cycle: Cycle, made_at: Line) -> _Keeper:
    name = f"a cycle of {' and '.join(sorted({kind.__name__ for kind in cycle.kinds}))}"
    if cycle.frame and any(issubclass(kind, BaseException) for kind in cycle.kinds):
        line = statements.keeping_of_exception(cycle.frame) or made_at
        return _Keeper(name, "kept_exception", 0, line, line)
    modules = (references.namespace_of(sys.modules.get(kind.__module__)) for kind in cycle.kinds)
    files = {made_at.file, *(names["__file__"] for names in modules if names.get("__file__"))}
    line = statements.assignment_to(cycle.attributes, sorted(files)) or made_at
    return _Keeper(name, "reference_cycle", 0, line, line)


def _last_name_in(path: Path) -> str:
    return next(str(step.name) for step in reversed(path) if step.kind != "item")


def _distinct(keepers: list[_Keeper]) -> list[_Keeper]:
    """Largest first, with one for each line to edit, and one for all the names of a hidden state."""
    states = [keeper for keeper in keepers if keeper.cause == "hidden_state"]
    first_used = min(states, key=lambda keeper: keeper.order, default=None)
    by_line: dict[Line, _Keeper] = {}
    for keeper in sorted(keepers, key=lambda keeper: -keeper.bytes):
        if keeper.cause != "hidden_state" or keeper is first_used:
            by_line.setdefault(keeper.to_edit, keeper)
    return list(by_line.values())
