"""Writes a run file from a training loop."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import TracebackType
from typing import Literal, SupportsFloat

import torch
import torch.distributed

from astarscope._run_file import FORMAT, Record, RunFile
from astarscope._signals import exit_on_termination
from astarscope.torch import _watchers
from astarscope.torch._detail import Detail
from astarscope.torch._meters import Reading, meter_for
from astarscope.torch._oom import is_out_of_memory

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
    ) -> None:
        if engine not in ("sparse", "dense"):
            raise ValueError(f"engine must be 'sparse' or 'dense', not {engine!r}")
        if first_epoch < 1:
            raise ValueError(f"epochs count from 1, so first_epoch cannot be {first_epoch}")
        self.path = _path_of_rank(Path(path))
        self._meter = meter_for(torch.device(device))
        self._training = {
            "type": "training",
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
        self._signals = ExitStack()
        self._signals.enter_context(exit_on_termination())
        self._meter.read()  # Forgets the peak of what came before.
        self._began = time.monotonic()
        self._epoch = _Epoch(self._first_epoch)
        self._in_flight: Detail | None = None
        _watchers.watchers.append(self)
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
            file.write({"type": "end", **_outcome_of(error), "seconds": time.monotonic() - self._began})
        finally:
            file.close()
            self._signals.close()
            self._file = None

    def step(self, loss: SupportsFloat | None = None) -> None:
        """Call after each step of the optimiser. Only the loss's value is kept, never its graph."""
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
            }
        )
        self._epoch = _Epoch(epoch.number + 1)
        self._in_flight = None

    def out_of_memory(self, error: BaseException, *, split_into: int = 0, remedy: str = "") -> None:
        """Call for an OOM that your own code catches. `split_into` is the batch size that it tries next."""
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
            "message": str(error) or "Out of memory.",
            "remedy": remedy or _REMEDY,
            "memory_stats": reading.memory_stats,
        }
        self._write(*(_framed(detail, "oom", self._place(), record) if detail else [record]))

    def _see_search(self, detail: Detail) -> None:
        self._in_flight = detail
        # Validation often runs plain A* for comparison, which would always be the longest.
        rival = self._epoch.hardest[0] if self._epoch.hardest else None
        if rival is None or (detail.is_trained, detail.steps) > (rival.is_trained, rival.steps):
            self._epoch.hardest = (detail, self._epoch.steps + 1)

    def _place(self) -> Record:
        return {"epoch": self._epoch.number, "batch": self._epoch.steps + 1}

    def _read(self, read: Callable[[], Reading]) -> Reading:
        self._open_file()
        reading = read()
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
