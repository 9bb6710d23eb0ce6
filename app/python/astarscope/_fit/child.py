"""The process of one trial. It ends as soon as it has its answer, so that the script saves nothing."""

import os
import pickle
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from astarscope._imports import when_imported


def main(request: str, descriptor: str) -> int | str | None:
    script, seconds_for_maps = pickle.loads(Path(request).read_bytes())

    def answer(outcome: object) -> NoReturn:
        with os.fdopen(int(descriptor), "wb") as file:
            pickle.dump(outcome, file)
        os._exit(0)

    def start() -> None:
        from astarscope.torch._probe.probe import Probe

        Probe(undo, script, seconds_for_maps, answer)

    with ExitStack() as undo:
        when_imported(undo, "torch", start)
        status: int | str | None = script.exit_status(script.run())
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
