"""The command line of the Python package."""

import argparse
import sys

from astarscope import __version__
from astarscope._commands import explain, fit, profile, report


def main(arguments: list[str] | None = None) -> int | str | None:
    parser = argparse.ArgumentParser(prog="python -m astarscope")
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in (profile, explain, fit, report):
        summary = command.__doc__ or ""
        own = commands.add_parser(command.__name__.rpartition(".")[2], help=summary, description=summary)
        own.set_defaults(command=command.run, parser=own)
        command.add_options(own)
    options = parser.parse_args(arguments)
    try:
        status: int | str | None = options.command(options)
    except (OSError, ValueError) as error:
        options.parser.error(str(error))
    return status


if __name__ == "__main__":
    sys.exit(main())
