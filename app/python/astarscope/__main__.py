"""The command line of the Python package."""

import argparse
import importlib.util
import sys
from pathlib import Path

from astarscope import _engine


def main(arguments: list[str] | None = None) -> int | str | None:
    parser = argparse.ArgumentParser(prog="python -m astarscope")
    command = parser.add_subparsers(required=True, metavar="COMMAND").add_parser(
        "profile",
        help="record a PyTorch program's memory by source line",
        description="Runs a PyTorch program unedited, and records its memory by source line.",
        usage="%(prog)s --run FILE.jsonl [OPTIONS] (SCRIPT | -m MODULE) [ARGUMENTS ...]",
    )
    command.add_argument(
        "--run", required=True, type=Path, metavar="FILE.jsonl", help="the run file to write"
    )
    command.add_argument(
        "--budget", metavar="SIZE", help="raise an OOM where tensors would pass this, like 8GiB"
    )
    command.add_argument(
        "--sparse", action="store_true", help="put the sparse search in the published one's place"
    )
    command.add_argument("--device", help="cpu or cuda:N (default: the GPU, if there is one)")
    command.add_argument("-m", dest="is_module", action="store_true", help="the program is a module")
    command.add_argument("program", nargs=argparse.REMAINDER, help="the script or module, and its arguments")
    options = parser.parse_args(arguments)

    if not options.program:
        command.error("name the script to run, or -m and a module")
    if options.run.suffix != ".jsonl":  # Or a slip would write the run over a script.
        command.error(f"the run file's name must end in .jsonl, unlike '{options.run}'")
    name = options.program[0]
    if options.is_module and not importlib.util.find_spec(name.partition(".")[0] or name):
        command.error(f"there is no module named '{name}'")
    if not options.is_module and not Path(name).is_file():
        command.error(f"there is no script '{name}'")
    if not importlib.util.find_spec("torch"):
        command.error("PyTorch is not installed")
    try:
        budget = None if options.budget is None else _engine.parse_bytes(options.budget)
        from astarscope._profile_command import profile, recorder_for  # PyTorch takes seconds to load.

        recorder = recorder_for(options.run, name, options.device, budget, options.sparse).__enter__()
    except (OSError, RuntimeError, ValueError) as error:
        command.error(str(error))
    return profile(recorder, options.program, is_module=options.is_module, sparse=options.sparse)


if __name__ == "__main__":
    sys.exit(main())
