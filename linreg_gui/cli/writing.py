"""What a command may write over. It cannot ask, so it replaces a file only when told to."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.files.export.file_names import check_not_among, source_files
from linreg_gui.model.refusal import Refusal


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--replace", action="store_true", help="write over files that exist")


def add_marks(add: Callable[..., object]) -> None:
    """`args.marks` are the separator and the decimal mark."""
    about = "write 1,5 and separate with semicolons"
    add(
        "--decimal-comma",
        dest="marks",
        action="store_const",
        const=(";", ","),
        default=(",", "."),
        help=about,
    )


def check(
    args: argparse.Namespace, path: Path, documents: Iterable[Document] = (), inputs: Iterable[Path] = ()
) -> None:
    """`inputs`, and the spreadsheets that `documents` came from, are never replaced."""
    check_not_among(path, set(inputs).union(*map(source_files, documents)))
    # Whatever is wrong with the place is told when the file is written.
    with suppress(OSError):
        if path.is_file() and path.stat().st_size and not args.replace:
            raise Refusal(f"{path} already exists. Choose another name, or add --replace.")
