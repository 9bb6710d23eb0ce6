"""Lets a recording note that a scheduler has stopped it."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def before_termination(act: Callable[[], None]) -> Iterator[None]:
    """Where SIGTERM or SIGHUP would end the process, calls `act` and then lets them."""
    process = os.getpid()

    def terminate(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # They often come twice, to the process and to its group.
        try:
            if os.getpid() == process:  # A forked worker has nothing to record.
                act()
        finally:
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGTERM, signal.SIGHUP)
    taken = [number for number in stops if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, terminate)
    try:
        yield
    finally:
        for number in taken:
            if signal.getsignal(number) is terminate:
                signal.signal(number, signal.SIG_DFL)
