"""`linreg`: the same analysis without a window."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence

from .. import __version__
from ..model.refusal import Refusal
from . import fit, generate, inspect, predict, reading, report

COMMANDS = (fit, inspect, predict, report, generate)
REFUSED = 2


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    parser = argparse.ArgumentParser(prog="linreg", description="Linear regression on a spreadsheet.")
    parser.add_argument("--version", action="version", version=f"linreg {__version__}")
    subparsers = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for command in COMMANDS:
        command.add_parser(subparsers)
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
