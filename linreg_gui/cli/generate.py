"""`linreg generate`: write data with a known truth as CSV."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from linreg_gui.files.export.csv_out import csv_chunks, write_csv
from linreg_gui.model.teaching.generator import FLAWS, Generator

from . import writing


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    usual = Generator()
    parser = subparsers.add_parser(
        "generate",
        help="write data with a known truth as CSV",
        description=Generator.__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--slopes", type=float, nargs="+", default=usual.slopes, help="one for each feature")
    parser.add_argument("--intercept", type=float, default=usual.intercept, help="y where every x is 0")
    parser.add_argument("--noise", type=float, default=usual.noise, help="its standard deviation")
    parser.add_argument("--rows", type=int, default=usual.n, help="the sample size")
    parser.add_argument("--seed", type=int, default=usual.seed, help="the same seed gives the same data")
    parser.add_argument("-o", "--output", type=Path, help="a file, in place of standard output")
    writing.add_arguments(parser)
    flaws = parser.add_argument_group("ways to break an assumption")
    for field, flaw in FLAWS.items():
        flag = "--" + field.replace("_", "-")
        meaning = flaw.meaning[0].lower() + flaw.meaning[1:]
        flaws.add_argument(flag, type=float, default=getattr(usual, field), metavar="N", help=meaning)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    flaws = {field: getattr(args, field) for field in FLAWS}
    table = Generator(tuple(args.slopes), args.intercept, args.noise, args.rows, args.seed, **flaws).table()
    if args.output is None:
        sys.stdout.buffer.writelines(csv_chunks(table))
    else:
        writing.check(args, args.output)
        write_csv(table, args.output)
