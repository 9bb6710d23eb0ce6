"""Writes a run file from a training loop."""

import json
import os
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Literal, SupportsFloat

import torch
import torch.distributed

from astarscope import _profiler
from astarscope._recording import load
from astarscope._run_file import FORMAT, Record, RunFile
from astarscope._signals import before_termination
from astarscope.torch import _watchers
from astarscope.torch._cuda_peaks import shared_peaks
from astarscope.torch._kept_search import KeptSearch
from astarscope.torch._meters import CudaMeter, Meter, ProcessMeter, Reading, is_in_use
from astarscope.torch._oom import count_refusals, is_out_of_memory, message_of, request_in

if TYPE_CHECKING:
    from astarscope.torch._tracing.profiler import Profiler


@dataclass
class _Epoch:
    number: int
    began: float = field(default_factory=time.monotonic)
    seconds: float = 0.0
    steps: int = 0
    losses: list[float] = field(default_factory=list)
    peak: int = 0
    hardest: tuple[KeptSearch, int] | None = None
    """With the number of its batch."""


class Recorder:
    """A context manager that records memory, losses and searches in a run file, which the window follows.

    It sees every search of a `DifferentiableAstar` and every split of a `BatchSplitter` in the process, and
    records an exception that leaves the `with` block. With several ranks, each writes `NAME.rankN.jsonl`.

    Args:
        path: The run file.
        device: Whose memory to record.
        data: What the window calls the training data.
        epochs, batches: How many are planned, and how many steps each has, if that is known.
        first_epoch, first_batch: Counted from 1; higher for a resumed run, whose file keeps what came before.
        engine: A label. Say `dense` while the model still has the published search.
        trace: Also record which source lines hold the memory, in some of the batches.
        budget: Trace every batch, and raise `torch.OutOfMemoryError` where a card of this many bytes, or of a
            size like `"8GiB"`, would.
        force: Replace a file that is not a run file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        device: torch.device | str,
        *,
        data: str = "your data",
        epochs: int = 0,
        batches: int = 0,
        first_epoch: int = 1,
        first_batch: int = 1,
        engine: Literal["sparse", "dense"] = "sparse",
        trace: bool = False,
        budget: int | str | None = None,
        force: bool = False,
    ) -> None:
        if engine not in ("sparse", "dense"):
            raise ValueError(f"engine must be 'sparse' or 'dense', not {engine!r}")
        if min(first_epoch, first_batch) < 1:
            raise ValueError(
                f"epochs and batches count from 1, so the first cannot be {min(first_epoch, first_batch)}"
            )
        if torch.device(device).type not in ("cpu", "cuda"):
            raise ValueError(
                f"only the memory of 'cpu' and 'cuda' devices can be recorded, not of '{device}'"
            )
        self.path = _path_of_rank(Path(path))
        self._device: torch.device | None = torch.device(device)
        self._budget = None if budget is None else _profiler.parse_bytes(str(budget))
        self._is_traced = trace or budget is not None
        self._training: Record = {
            "type": "training",
            "data": str(data),
            "engine": engine,
            "recipe": f"recorded in PyTorch {torch.__version__}",
            "epochs": int(epochs),
        }
        self._batches = int(batches)
        self._first_epoch, self._first_batch = int(first_epoch), int(first_batch)
        self._force = force
        self._profiler: Profiler | None = None
        self._file: RunFile | None = None

    def __enter__(self) -> "Recorder":
        if self._file is not None:
            raise RuntimeError("this recorder is recording already")
        self._undo = ExitStack()
        self._file = RunFile(self.path, self._first_epoch - 1, self._first_batch - 1, self._force)
        self._undo.callback(self._close)
        self._meter: Meter | None = None
        self._profiler = None
        self._began = time.monotonic()
        self._epoch = _Epoch(self._first_epoch, steps=self._first_batch - 1)
        self._in_flight: KeptSearch | None = None
        self._refusals = count_refusals()
        shared_peaks()
        _watchers.watchers.append(self)
        try:
            self._watch_signals()
            if self._is_traced:
                self._start_tracing()
            if self._device is not None and is_in_use(self._device):
                self._open_meter().read()  # Forgets the peak of what came before.
        except BaseException:
            self._undo.close()
            raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._open_file()
        with self._undo:
            ran_out = error is not None and is_out_of_memory(error, self._refusals)
            if error is not None and ran_out:
                self.out_of_memory(error)
            elif error is None and self._epoch.steps > 0:
                self.end_epoch()
            self._record_caught_ooms()
            self._end(
                {"outcome": "out_of_memory"} if ran_out else _outcome_of(error), None if ran_out else error
            )

    def step(self, loss: SupportsFloat | None = None) -> None:
        """Call after each step of the optimiser. Only the loss's value is kept, never its graph."""
        self._record_caught_ooms()
        reading = self._read()
        epoch, value = self._epoch, _plain(loss)
        if value is not None:
            epoch.losses.append(value)
        self._write(
            {
                "type": "batch",
                **self._place(),
                "batches": self._batches or None,
                "loss": value,
                **reading._replace(memory_stats=None)._asdict(),
                "profile": profiler.end_batch() if (profiler := self._working_profiler()) else None,
            }
        )
        epoch.steps += 1
        epoch.seconds = time.monotonic() - epoch.began
        self._in_flight = None
        self._refusals = count_refusals()

    def end_epoch(
        self,
        *,
        validation_loss: SupportsFloat | None = None,
        opt: SupportsFloat | None = None,
        exp: SupportsFloat | None = None,
        hmean: SupportsFloat | None = None,
    ) -> None:
        """Call after each epoch's validation, if it has one. The three scores are percentages."""
        self._record_caught_ooms()
        reading = self._read(is_floor=True)
        epoch = self._epoch
        if epoch.hardest is not None:
            kept, batch = epoch.hardest
            self._write(*_framed(kept, "hardest", {"epoch": epoch.number, "batch": batch}))
        self._write(
            {
                "type": "epoch",
                "epoch": epoch.number,
                "loss": sum(epoch.losses) / len(epoch.losses) if epoch.losses else None,
                "validation_loss": _plain(validation_loss),
                "opt": _plain(opt),
                "exp": _plain(exp),
                "hmean": _plain(hmean),
                "seconds": epoch.seconds,
                **reading._replace(peak_allocated_bytes=epoch.peak)._asdict(),
                "profile": profiler.end_epoch() if (profiler := self._working_profiler()) else None,
            }
        )
        self._epoch = _Epoch(epoch.number + 1)
        self._in_flight = None

    def out_of_memory(self, error: BaseException, *, split_into: int = 0, remedy: str = "") -> None:
        """Call for an OOM that your own code catches. `split_into` is the batch size that it tries next."""
        facts = profiler.claim(error).facts if (profiler := self._working_profiler()) else {}
        self._record_caught_ooms()
        self._record_oom(
            message_of(error), {"split_into": int(split_into) or None, "remedy": remedy, **facts}
        )

    def _repr_html_(self) -> str | None:
        """A notebook shows the report of what has been recorded so far."""
        return load(self.path)._repr_html_() if self.path.is_file() else None

    def _record_caught_ooms(self) -> None:
        """Those that the tracer saw, and that the program got over without a word."""
        while self._profiler and self._profiler.refusals:
            refusal = self._profiler.refusals.pop(0)
            self._record_oom(refusal.message, {"remedy": "", **refusal.facts})

    def _record_oom(self, message: str, facts: Record) -> None:
        reading = self._read()
        kept, self._in_flight = self._in_flight, None
        record = {
            "type": "oom",
            **self._place(),
            "map": kept.name if kept else "",
            **(kept.progress() if kept else {"phase": "encoder_forward", "step": 0}),
            "cause": "fragmentation" if _holes_would_do(message, reading) else "device",
            "allocated_bytes": reading.allocated_bytes,
            "budget_bytes": self._open_meter().description["budget_bytes"],
            "message": message,
            "memory_stats": reading.memory_stats,
            **facts,
        }
        record["reserved_bytes"] = max(reading.reserved_bytes, record["allocated_bytes"])
        if self._profiler:
            self._profiler.trace()
        if kept is None:
            self._write(record)
        elif record["step"] > kept.steps:  # The loop is not that search.
            self._write(*_framed(kept, "oom", self._place()), record)
        else:
            self._write(*_framed(kept, "oom", self._place(), record))

    def _end(self, outcome: Record, failure: BaseException | None = None) -> None:
        self._open_meter()
        profile = profiler.findings(failure) if (profiler := self._working_profiler()) else None
        self._write({"type": "end", **outcome, "seconds": time.monotonic() - self._began, "profile": profile})

    def _close(self) -> None:
        _watchers.watchers.remove(self)
        self._open_file().close()
        self._file = None

    def _watch_signals(self) -> None:
        self._undo.enter_context(before_termination(lambda: self._end({"outcome": "cancelled"})))

    def _start_tracing(self) -> None:
        if torch.__version__ < "2.1":
            self._cannot_trace(f"Tracing needs PyTorch 2.1 or later, and this is {torch.__version__}.")
            return
        try:
            from astarscope.torch._tracing.profiler import Profiler

            profiler = Profiler(self._undo, self._device, self._budget)
            self._watch_loop(profiler)
        except (ImportError, AttributeError) as error:
            self._cannot_trace(
                f"PyTorch {torch.__version__} lacks a private part that tracing needs: {error}."
            )
            return
        self._profiler = profiler
        profiler.trace()

    def _cannot_trace(self, reason: str) -> None:
        raise RuntimeError(reason)

    def _watch_loop(self, profiler: "Profiler") -> None:
        from astarscope.torch._tracing.loop_watcher import LoopWatcher

        LoopWatcher(self._undo, profiler)
        self._watch_searches(profiler, replace=False)

    def _watch_searches(self, profiler: "Profiler", *, replace: bool) -> None:
        from astarscope.torch._tracing.published import watch_searches

        def report(used: str, difference: str) -> None:
            if used != "own" or profiler.search.get("search") != "compact":
                profiler.search = {"search": used, "search_difference": difference}

        watch_searches(self._undo, replace=replace, is_tracing=lambda: profiler.tracer.is_on, report=report)

    def _working_profiler(self) -> "Profiler | None":
        return None if self._profiler is None or self._profiler.has_failed else self._profiler

    def _see_search(self, kept: KeptSearch) -> None:
        self._in_flight = kept
        if self._profiler and not self._profiler.tracer.is_on:
            return  # The search that is kept should have a profile to play beside.
        # Validation often runs plain A* for comparison, which would always be the longest.
        rival = self._epoch.hardest[0] if self._epoch.hardest else None
        if rival is None or (kept.is_trained, kept.steps) > (rival.is_trained, rival.steps):
            self._epoch.hardest = (kept, self._epoch.steps + 1)

    def _place(self) -> Record:
        return {"epoch": self._epoch.number, "batch": self._epoch.steps + 1}

    def _open_meter(self) -> Meter:
        """The file begins here, since only the program may start CUDA or choose a device."""
        if self._meter is not None:
            return self._meter
        device = self._profiler.device() if self._profiler else self._device or _busiest_device()
        self._meter = (
            CudaMeter(device) if device.type == "cuda" else ProcessMeter(is_close_watch=not self._is_traced)
        )
        self._undo.callback(self._meter.close)
        if self._budget is not None:
            self._meter.description["budget_bytes"] = self._budget
        if self._profiler and self._profiler.search:
            self._training["engine"] = "sparse" if self._profiler.search["search"] == "sparse" else "dense"
        start = {"type": "run", **FORMAT, **self._meter.description}
        self._write(start, {**self._training, "traced": self._profiler is not None or None})
        if self._first_batch > 1:
            self._epoch.losses = _losses_in(self.path, self._first_epoch)
        return self._meter

    def _read(self, *, is_floor: bool = False) -> Reading:
        self._open_file()
        meter = self._open_meter()
        reading = meter.read(is_floor=is_floor)
        if self._profiler and self._budget is not None and meter.description["device"] == "cpu":
            # The budget is for tensors, so the figures that are drawn against it leave out Python itself.
            reading = Reading(*self._profiler.tensor_bytes())
        self._epoch.peak = max(self._epoch.peak, reading.peak_allocated_bytes)
        return reading

    def _write(self, *records: Record) -> None:
        self._open_file().write(*records)

    def _open_file(self) -> RunFile:
        if self._file is None:
            raise RuntimeError("a Recorder records only inside its `with` block")
        return self._file


def _path_of_rank(path: Path) -> Path:
    ranks = torch.distributed
    if ranks.is_available() and ranks.is_initialized() and ranks.get_world_size() > 1:
        return path.with_stem(f"{path.stem}.rank{ranks.get_rank()}")
    return path


def _plain(number: SupportsFloat | None) -> float | None:
    if isinstance(number, torch.Tensor):
        number = number.detach()
    return None if number is None else float(number)


def _framed(kept: KeptSearch, reason: str, place: Record, *events: Record) -> list[Record]:
    start = {"type": "detail", **place, "reason": reason, "maps": kept.maps}
    return [start, *kept.records(), *events, {"type": "detail_end"}]


def _outcome_of(error: BaseException | None) -> Record:
    if error is None:
        return {"outcome": "done"}
    if isinstance(error, KeyboardInterrupt) or (isinstance(error, SystemExit) and error.code in (None, 0)):
        return {"outcome": "cancelled"}
    return {"outcome": "failed", "message": type(error).__name__}  # Its text may hold anything.


def _holes_would_do(message: str, reading: Reading) -> bool:
    request = request_in(message)
    holes = (reading.memory_stats or {}).get("inactive_split_bytes.all.current", 0)
    return request is not None and holes >= _profiler.parse_bytes(request)


def _busiest_device() -> torch.device:
    gpus = range(torch.cuda.device_count() if torch.cuda.is_initialized() else 0)
    busiest = max(gpus, key=torch.cuda.max_memory_allocated, default=None)
    return torch.device("cpu" if busiest is None else f"cuda:{busiest}")


def _losses_in(path: Path, epoch: int) -> list[float]:
    """Those of the batches that a resumed epoch had already run."""
    if not path.is_file():
        return []
    with path.open("rb") as lines:
        batches = [record for record in map(json.loads, lines) if record["type"] == "batch"]
    return [batch["loss"] for batch in batches if batch["epoch"] == epoch and "loss" in batch]
