"""Runs a user's program as Python itself would."""

import argparse
import builtins
import importlib.util
import runpy
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import ModuleType, TracebackType

_OUR_FILES = (str(Path(__file__).parent), runpy.run_module.__code__.co_filename)


@dataclass(frozen=True)
class Script:
    command: list[str]
    """The script or the module, and its arguments."""
    is_module: bool = False
    sparse: bool = False
    compact: bool = False

    @staticmethod
    def add_options(parser: argparse.ArgumentParser) -> None:
        parser.add_argument(
            "--sparse",
            action="store_true",
            help="use the sparse search if the script's is the published one, and otherwise the compact tape",
        )
        parser.add_argument(
            "--compact",
            action="store_true",
            help="store only what changes between the tensors that a loop saves",
        )
        parser.add_argument("-m", dest="is_module", action="store_true", help="the program is a module")
        parser.add_argument(
            "program", nargs=argparse.REMAINDER, help="the script or module, and its arguments"
        )

    @staticmethod
    def of(options: argparse.Namespace) -> "Script":
        if not options.program:
            raise ValueError("name the script to run, or -m and a module")
        name = options.program[0]
        if options.is_module and not importlib.util.find_spec(name.partition(".")[0] or name):
            raise ValueError(f"there is no module named '{name}'")
        if not options.is_module and not Path(name).is_file():
            raise ValueError(f"there is no script '{name}'")
        if not importlib.util.find_spec("torch"):
            raise ValueError("PyTorch is not installed")
        return Script(options.program, options.is_module, options.sparse, options.compact)

    @property
    def name(self) -> str:
        return Path(self.command[0]).name

    def run(self) -> BaseException | None:
        """Gives the exception that ended it."""
        sys.argv = list(self.command)
        try:
            if self.is_module:
                runpy.run_module(self.command[0], run_name="__main__", alter_sys=True)
            else:
                self._run_file()
        except BaseException as error:
            return error
        return None

    @staticmethod
    def exit_status(ending: BaseException | None) -> int | str | None:
        """Reports an error as Python would, and gives what to pass to `sys.exit`."""
        if ending is None or isinstance(ending, SystemExit):
            return None if ending is None else ending.code
        if isinstance(ending, KeyboardInterrupt):  # Python then ends by the signal.
            raise ending
        ending.__traceback__ = _from_the_program_on(ending.__traceback__)
        sys.excepthook(type(ending), ending, ending.__traceback__)
        return 1

    def _run_file(self) -> None:
        if not getattr(sys.flags, "safe_path", False):
            sys.path[0] = str(Path(self.command[0]).resolve().parent)
        # Unlike Python itself, `runpy` would leave the file's name relative, or else change `sys.argv[0]`.
        file = Path(self.command[0]).absolute()
        module = sys.modules["__main__"] = ModuleType("__main__")
        loader = SourceFileLoader("__main__", str(file))
        vars(module).update(__file__=str(file), __loader__=loader, __builtins__=builtins, __cached__=None)
        if sys.version_info < (3, 14):
            module.__annotations__ = {}
        exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))


def _from_the_program_on(trace: TracebackType | None) -> TracebackType | None:
    while trace is not None and trace.tb_frame.f_code.co_filename.startswith(_OUR_FILES):
        trace = trace.tb_next
    return trace
