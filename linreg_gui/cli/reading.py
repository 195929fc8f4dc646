"""The file argument and the import flags that every command shares."""

import argparse
from pathlib import Path

from ..files.spreadsheet import read_spreadsheet
from ..model.refusal import Refusal
from ..model.table import Table
from ..source import FileSource


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="a CSV or text export, or a workbook")


def read(args: argparse.Namespace) -> tuple[Table, FileSource]:
    return read_spreadsheet(args.file)


def settling_flag(refusal: Refusal) -> str:
    """A sentence naming the flag that settles the refusal, or empty text if none does."""
    return ""
