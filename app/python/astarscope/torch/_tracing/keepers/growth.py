"""Tells from a series of censuses which paths hold more and more."""

from collections.abc import Iterator
from dataclasses import dataclass

from astarscope.torch._tracing.keepers.census import Holding
from astarscope.torch._tracing.keepers.references import Path

_FEWEST_RISES = 3
"""A warm-up has one or two."""


@dataclass
class _Climb:
    """From one emptying of a path to the next. Its times are counted in batches."""

    began: float
    extent: int = 0
    rises: int = 0
    risen_at: float = 0
    seen_at: float = 0
    longest_pause: float = 0

    def see(self, time: float, extent: int) -> None:
        if extent > self.extent:
            self.longest_pause = max(self.longest_pause, self.seen_at - self.risen_at)
            self.extent, self.risen_at = extent, time
            self.rises += 1
        self.seen_at = time

    def has_levelled_off(self) -> bool:
        return self.seen_at - self.risen_at > 2 * self.longest_pause + 1

    def is_growth(self) -> bool:
        return self.rises >= _FEWEST_RISES and not self.has_levelled_off()


@dataclass
class Series:
    """One path through the censuses."""

    climb: _Climb
    largest: Holding
    """As it was when it held most."""
    ended: _Climb | None = None
    """The last one that was growth until the path was emptied."""
    has_recurred: bool = False

    def see(self, time: float, holding: Holding | None) -> None:
        extent = holding.extent if holding else 0
        if extent < self.climb.extent / 2:
            self.ended = self.climb if self.climb.is_growth() else self.ended
            self.climb = _Climb(time, risen_at=time, seen_at=time)
        self.climb.see(time, extent)
        self.has_recurred |= self.ended is not None and extent >= self.ended.extent / 2
        if holding and holding.extent >= self.largest.extent:
            self.largest = holding

    def is_suspect(self) -> bool:
        return self.climb.rises >= _FEWEST_RISES - 1 and not self.climb.has_levelled_off()

    def is_released(self) -> bool:
        """Whether it grows only until the next epoch, say."""
        return self.ended is not None

    def grows(self) -> bool:
        # One climb that ended long ago was a calibration or the like.
        ended = self.ended
        is_recent = ended is not None and self.climb.seen_at - ended.seen_at <= ended.seen_at - ended.began
        return self.climb.is_growth() or self.has_recurred or is_recent


class Growth:
    def __init__(self) -> None:
        self._series: dict[Path, Series] = {}

    def see(self, time: float, census: dict[Path, Holding]) -> None:
        for path, holding in census.items():
            if holding.can_grow and path not in self._series:
                self._series[path] = Series(_Climb(time, risen_at=time, seen_at=time), holding)
        for path, series in list(self._series.items()):
            series.see(time, census.get(path))
            if series.climb.extent == 0 and not series.ended:
                del self._series[path]

    def suspects(self) -> Iterator[tuple[Path, Series]]:
        return (
            (path, series)
            for path, series in self._series.items()
            if series.is_suspect() and not series.largest.is_bounded
        )

    def growing(self) -> Iterator[tuple[Path, Series]]:
        """The deepest paths that explain the growth. A dictionary of lists does not grow itself."""
        below: dict[Path, int] = {}
        for path in sorted(self._series, key=len, reverse=True):
            series = self._series[path]
            extent = series.largest.extent
            is_explained = below.get(path, 0) >= extent / 2
            if is_explained or not (series.grows() or series.largest.is_bounded):
                continue
            for length in range(1, len(path)):
                below[path[:length]] = below.get(path[:length], 0) + extent
            if not series.largest.is_bounded:
                yield path, series
