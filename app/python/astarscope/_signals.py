"""Lets a scheduler stop a recording as Ctrl-C does."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """SIGTERM and SIGHUP raise SystemExit, unless the program handles or ignores them itself."""
    process = os.getpid()

    def leave(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_IGN)  # They often come twice, to the process and to its group.
        if os.getpid() == process:
            raise SystemExit(128 + number)
        signal.signal(number, signal.SIG_DFL)  # A forked worker has nothing to record.
        signal.raise_signal(number)

    may_handle = threading.current_thread() is threading.main_thread()
    stops = (signal.SIGTERM, signal.SIGHUP)
    taken = [number for number in stops if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, leave)
    try:
        yield
    finally:
        for number in taken:
            if signal.getsignal(number) in (leave, signal.SIG_IGN):
                signal.signal(number, signal.SIG_DFL)
