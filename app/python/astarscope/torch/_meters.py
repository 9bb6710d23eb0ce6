"""Reads a device's memory for the recorder, and changes none of the figures that the program can see."""

import re
import threading
from pathlib import Path
from typing import NamedTuple, Protocol

import torch

from astarscope import _engine
from astarscope._run_file import Record
from astarscope.torch._cuda_peaks import shared_peaks


class Reading(NamedTuple):
    peak_allocated_bytes: int
    """Since the reading before."""
    allocated_bytes: int
    reserved_bytes: int
    memory_stats: dict[str, int] | None = None


class Meter(Protocol):
    description: Record
    """The keys of the `run` record."""

    def read(self, *, is_floor: bool = False) -> Reading:
        """At a floor, such as an epoch's end, `allocated_bytes` shows only what is still in use."""

    def close(self) -> None: ...


def is_in_use(device: torch.device) -> bool:
    """Asks nothing that would start CUDA, or make a context on a GPU."""
    return device.type == "cpu" or (torch.cuda.is_initialized() and torch.cuda.memory_reserved(device) > 0)


class CudaMeter:
    """PyTorch's caching allocator."""

    def __init__(self, device: torch.device) -> None:
        self._device = device
        self.description: Record = {
            "device": str(device),
            "device_name": "",
            "memory": "GPU memory",
            "budget_bytes": 0,
            "available_bytes": 0,
        }
        if is_in_use(device):
            self._describe_gpu(self._index())

    def read(self, *, is_floor: bool = False) -> Reading:
        if not torch.cuda.is_initialized():
            return Reading(0, 0, 0)
        peak, stats = shared_peaks().take(self._index()), torch.cuda.memory_stats(self._index())
        allocated, reserved = stats["allocated_bytes.all.current"], stats["reserved_bytes.all.current"]
        return Reading(max(peak, allocated), allocated, max(reserved, allocated), stats)

    def close(self) -> None:
        pass

    def _index(self) -> int:
        if self._device.index is None:
            self._device = torch.device("cuda", torch.cuda.current_device())
        return self._device.index

    def _describe_gpu(self, index: int) -> None:
        properties = torch.cuda.get_device_properties(index)
        free, total = torch.cuda.mem_get_info(index)
        available = free + torch.cuda.memory_reserved(index)
        fraction_of = getattr(torch.cuda, "get_per_process_memory_fraction", lambda _: 1)  # New in 2.6.
        self.description |= {
            "device": f"cuda:{index}",
            "device_name": properties.name,
            "memory": "shared memory" if properties.is_integrated else "GPU memory",
            "budget_bytes": min(available, int(total * fraction_of(index))),
            "available_bytes": available,
        }


class ProcessMeter:
    """The resident memory of the whole process, for PyTorch keeps no statistics on the CPU.

    The system's own peak is the program's to read, so it cannot be reset. If `is_close_watch`, a thread
    samples the peaks that stay below it, and the heap is trimmed at each floor.
    """

    _SECONDS_BETWEEN_SAMPLES = 0.01

    def __init__(self, *, is_close_watch: bool) -> None:
        name, available = _engine.describe_host()
        self._is_close_watch = is_close_watch
        self._sampled, self._highest_ever = _resident_and_peak()
        self._is_closed = threading.Event()
        self.description: Record = {
            "device": "cpu",
            "device_name": name,
            "memory": "host memory",
            "budget_bytes": self._sampled + available,
            "available_bytes": available,
        }
        if is_close_watch:
            threading.Thread(target=self._sample, name="astarscope", daemon=True).start()

    def read(self, *, is_floor: bool = False) -> Reading:
        resident, highest = _resident_and_peak()
        peak = max(highest if highest > self._highest_ever else self._sampled, resident)
        allocated = resident
        if is_floor and self._is_close_watch:  # Freed tensors linger in the heap, and would pass for a leak.
            _engine.trim_heap()
            allocated = min(_resident_and_peak()[0], resident)
        self._sampled, self._highest_ever = 0, highest
        return Reading(peak, allocated, resident)

    def close(self) -> None:
        self._is_closed.set()

    def _sample(self) -> None:
        while not self._is_closed.wait(self._SECONDS_BETWEEN_SAMPLES):
            self._sampled = max(_resident_and_peak()[0], self._sampled)


def _resident_and_peak() -> tuple[int, int]:
    kibibytes = dict(
        re.findall(rb"^Vm(RSS|HWM):\s*(\d+)", Path("/proc/self/status").read_bytes(), re.MULTILINE)
    )
    return 1024 * int(kibibytes[b"RSS"]), 1024 * int(kibibytes.get(b"HWM", 0))
