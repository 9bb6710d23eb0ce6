"""Writes a run file from a training loop."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import TYPE_CHECKING, Any, Literal, SupportsFloat

import torch
import torch.distributed

from astarscope import _engine
from astarscope._run_file import FORMAT, Record, RunFile
from astarscope._signals import exit_on_termination
from astarscope.torch import _watchers
from astarscope.torch._detail import Detail
from astarscope.torch._meters import Reading, meter_for
from astarscope.torch._oom import is_out_of_memory

if TYPE_CHECKING:
    from astarscope.torch._tracing.profiler import Profiler, Refusal

_GROWTH_REMEDY = (
    "A loop keeps tensors at each step. If it is Neural A*'s search, use the sparse engine. "
    "Otherwise checkpoint it, detach its state now and then, or take fewer steps."
)
_DENSE_REMEDY = "The published search keeps several maps at each step. Use the sparse engine."
_REMEDY = (
    "Use smaller batches or a BatchSplitter. If memory rises from epoch to epoch, look for kept tensors."
)


@dataclass
class _Epoch:
    number: int
    began: float = field(default_factory=time.monotonic)
    seconds: float = 0.0
    steps: int = 0
    losses: list[float] = field(default_factory=list)
    peak: int = 0
    hardest: tuple[Detail, int] | None = None
    """With the number of its batch."""


class Recorder:
    """A context manager that records memory, losses and searches in a run file, which the window follows.

    It sees every search of a `DifferentiableAstar` and every split of a `BatchSplitter` in the process, and
    records an exception that leaves the `with` block. With several ranks, each writes `NAME.rankN.jsonl`.

    Args:
        path: The run file.
        device: Whose memory to record. The recorder resets that device's peak statistics at each step.
        data: What the window calls the training data.
        epochs, batches: How many are planned, and how many steps each has, if that is known.
        first_epoch: Counted from 1; higher for a resumed run, whose file keeps the epochs before it.
        engine: A label. Say `dense` while the model still has the published search.
        trace: Also record which source lines hold the memory, in some of the batches.
        budget: Trace every batch, and raise `torch.OutOfMemoryError` where the tensors that were made inside
            the `with` block would pass this many bytes, or a size like `"8GiB"`.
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
        engine: Literal["sparse", "dense"] = "sparse",
        trace: bool = False,
        budget: int | str | None = None,
    ) -> None:
        if engine not in ("sparse", "dense"):
            raise ValueError(f"engine must be 'sparse' or 'dense', not {engine!r}")
        if first_epoch < 1:
            raise ValueError(f"epochs count from 1, so first_epoch cannot be {first_epoch}")
        self.path = _path_of_rank(Path(path))
        self._meter = meter_for(torch.device(device))
        self._budget = None if budget is None else _engine.parse_bytes(str(budget))
        self._is_traced = trace or budget is not None
        self._profiler: Profiler | None = None
        if self._budget is not None:
            self._meter.description["budget_bytes"] = self._budget
        self._training = {
            "type": "training",
            "traced": self._is_traced or None,
            "data": str(data),
            "engine": engine,
            "recipe": f"recorded in PyTorch {torch.__version__}",
            "epochs": int(epochs),
        }
        self._batches = int(batches)
        self._first_epoch = int(first_epoch)
        self._file: RunFile | None = None

    def __enter__(self) -> "Recorder":
        if self._file is not None:
            raise RuntimeError("this recorder is recording already")
        start = {"type": "run", **FORMAT, **self._meter.description}
        self._file = RunFile(self.path, self._first_epoch - 1, start, self._training)
        self._undo = ExitStack()
        self._undo.enter_context(exit_on_termination())
        self._meter.read()  # Forgets the peak of what came before.
        self._began = time.monotonic()
        self._epoch = _Epoch(self._first_epoch)
        self._in_flight: Detail | None = None
        _watchers.watchers.append(self)
        if self._is_traced:
            try:
                self._start_tracing()
            except BaseException as error:
                self.__exit__(type(error), error, None)
                raise
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        file = self._open_file()
        _watchers.watchers.remove(self)
        try:
            if error is not None and is_out_of_memory(error):
                self.out_of_memory(error)
            elif error is None and self._epoch.steps > 0:
                self.end_epoch()
            self._record_caught_ooms()
            file.write({"type": "end", **_outcome_of(error), "seconds": time.monotonic() - self._began})
        finally:
            file.close()
            self._undo.close()
            self._file = None

    def step(self, loss: SupportsFloat | None = None) -> None:
        """Call after each step of the optimiser. Only the loss's value is kept, never its graph."""
        self._record_caught_ooms()
        reading = self._read(self._meter.read)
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
                "profile": self._profiler and self._profiler.end_batch(),
            }
        )
        epoch.steps += 1
        epoch.seconds = time.monotonic() - epoch.began
        self._in_flight = None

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
        reading = self._read(self._meter.read_floor)
        epoch = self._epoch
        if epoch.hardest is not None:
            detail, batch = epoch.hardest
            self._write(*_framed(detail, "hardest", {"epoch": epoch.number, "batch": batch}))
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
                "profile": self._profiler and self._profiler.end_epoch(),
            }
        )
        self._epoch = _Epoch(epoch.number + 1)
        self._in_flight = None

    def out_of_memory(self, error: BaseException, *, split_into: int = 0, remedy: str = "") -> None:
        """Call for an OOM that your own code catches. `split_into` is the batch size that it tries next."""
        refusal = self._profiler.claim(error) if self._profiler else None
        self._record_caught_ooms()
        self._record_oom(str(error), refusal, split_into, remedy)

    def _record_caught_ooms(self) -> None:
        """Those that the tracer saw, and that the program got over without a word."""
        while self._profiler and self._profiler.refusals:
            refusal = self._profiler.refusals.pop(0)
            self._record_oom(refusal.message, refusal)

    def _record_oom(
        self, message: str, refusal: "Refusal | None", split_into: int = 0, remedy: str = ""
    ) -> None:
        reading = self._read(self._meter.read)
        detail, self._in_flight = self._in_flight, None
        record = {
            "type": "oom",
            **self._place(),
            "map": detail.name if detail else "",
            **(detail.progress() if detail else {"phase": "encoder_forward", "step": 0}),
            "cause": "device",
            "allocated_bytes": reading.allocated_bytes,
            "reserved_bytes": reading.reserved_bytes,
            "budget_bytes": self._meter.description["budget_bytes"],
            "split_into": int(split_into) or None,
            "message": message or "Out of memory.",
            "remedy": remedy or self._remedy_for(refusal),
            "memory_stats": reading.memory_stats,
        }
        if refusal and self._profiler:
            if detail and detail.engine == "dense":  # Its steps were foreseen, and not all taken.
                record["step"] = 0
            record |= {**refusal.facts, "profile": refusal.profile}
            record["reserved_bytes"] = max(record["reserved_bytes"], record["allocated_bytes"])
            self._profiler.trace()
        if detail is None:
            self._write(record)
        elif record["step"] > detail.steps:  # The loop is not that search.
            self._write(*_framed(detail, "oom", self._place()), record)
        else:
            self._write(*_framed(detail, "oom", self._place(), record))

    def _remedy_for(self, refusal: "Refusal | None") -> str:
        if refusal:
            return _GROWTH_REMEDY if refusal.comes_from_growth else _REMEDY
        return _DENSE_REMEDY if self._training["engine"] == "dense" else _REMEDY

    def _start_tracing(self) -> None:
        # These rest on parts of PyTorch that its older versions lack.
        from astarscope.torch._tracing.patches import watch_inductor, watch_losses
        from astarscope.torch._tracing.profiler import Profiler
        from astarscope.torch._tracing.published import report_steps, wrap_searches

        def watch_search(forward: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
            if profiler.tracer.is_on:
                report_steps(forward, *args, **kwargs)
            return forward(*args, **kwargs)

        profiler = self._profiler = Profiler(torch.device(self._meter.description["device"]), self._budget)
        self._undo.callback(profiler.tracer.close)
        watch_losses(self._undo, profiler.see_loss)
        watch_inductor(self._undo, profiler.tracer.on_direct_allocation)
        wrap_searches(self._undo, watch_search)
        profiler.trace()

    def _see_search(self, detail: Detail) -> None:
        self._in_flight = detail
        if self._profiler and not self._profiler.tracer.is_on:
            return  # The search that is kept should have a profile to play beside.
        # Validation often runs plain A* for comparison, which would always be the longest.
        rival = self._epoch.hardest[0] if self._epoch.hardest else None
        if rival is None or (detail.is_trained, detail.steps) > (rival.is_trained, rival.steps):
            self._epoch.hardest = (detail, self._epoch.steps + 1)

    def _place(self) -> Record:
        return {"epoch": self._epoch.number, "batch": self._epoch.steps + 1}

    def _read(self, read: Callable[[], Reading]) -> Reading:
        self._open_file()
        reading = read()
        if self._profiler and self._budget is not None and self._meter.description["device"] == "cpu":
            # The budget is for tensors, so the figures that are drawn against it leave out Python itself.
            held = self._profiler.kept_bytes()
            reading = Reading(self._profiler.peak_bytes(), held, held)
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


def _framed(detail: Detail, reason: str, place: Record, *events: Record) -> list[Record]:
    start = {"type": "detail", **place, "reason": reason, "maps": detail.maps}
    return [start, *detail.records(), *events, {"type": "detail_end"}]


def _outcome_of(error: BaseException | None) -> Record:
    if error is None:
        return {"outcome": "done"}
    if is_out_of_memory(error):
        return {"outcome": "out_of_memory"}
    if not isinstance(error, Exception):  # Ctrl-C, or an exit.
        return {"outcome": "cancelled"}
    return {"outcome": "failed", "message": f"{type(error).__name__}: {error}"}
