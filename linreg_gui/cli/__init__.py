"""`linreg`: the same analysis without a window."""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from linreg_gui import __version__
from linreg_gui.cores import leave_a_core_free

# Each is a module of this package.
COMMANDS = ("fit", "inspect", "predict", "report", "generate")
REFUSED = 2
_OBJECTS_BEFORE_COLLECTING = 200_000


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Refuse a flag in one line, where argparse would bury it under the whole usage."""
        self.exit(REFUSED, f"linreg: {message}. See `{self.prog} --help`.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    # Searching numpy and polars for garbage, as they load and again at the exit, is a quarter of a small fit.
    gc.set_threshold(_OBJECTS_BEFORE_COLLECTING)
    atexit.register(gc.freeze)
    # Idle BLAS threads spin for 2 to this power of cycles, on cores that reading needs. Numpy reads it once.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "21")
    leave_a_core_free()
    # Polars would keep the memory of the text that it has read for a second, while the fit takes its own.
    os.environ["_RJEM_MALLOC_CONF"] = "dirty_decay_ms:50,muzzy_decay_ms:0"
    from linreg_gui.model.refusal import Refusal

    from . import reading

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    parser = _Parser(prog="linreg", description="Linear regression on a spreadsheet.")
    parser.add_argument("--version", action="version", version=f"linreg {__version__}")
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    arguments = sys.argv[1:] if arguments is None else arguments
    # A command starts sooner if the others are never imported.
    for command in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        import_module(f".{command}", __name__).add_parser(subparsers)
    args = parser.parse_args(arguments)
    try:
        args.run(args)
        sys.stdout.flush()
    except Refusal as refusal:
        print(f"linreg: {refusal} {reading.settling_flag(refusal)}".rstrip(), file=sys.stderr)
        return REFUSED
    except BrokenPipeError:
        # The reader, such as head, has had enough. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
