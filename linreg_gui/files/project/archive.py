"""A frozen dataclass as a zip: one versioned JSON file, and beside it the arrays that it names."""

from __future__ import annotations

import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import numpy as np

from linreg_gui import __version__
from linreg_gui.files.atomic import replacing
from linreg_gui.files.spreadsheet import file_bytes, limits
from linreg_gui.model.progress import Progress, unwatched
from linreg_gui.model.refusal import Refusal

from .codec import Invalid, decode, encode, texts
from .migrations import VERSION, upgrade

T = TypeVar("T")

JSON_BYTES = limits.Limit(100_000_000, "bytes of settings and notes")
# Each takes far more memory than its few bytes.
JSON_GROUPS = limits.Limit(200_000, "lists and groups of settings")
JSON_VALUES = limits.Limit(5_000_000, "settings and notes")
LABEL_BYTES = limits.Limit(1_000_000_000, "bytes of labels")

_QUOTED = re.compile(rb'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_NUMBER_TYPES = ("<f8", "<i4", "<i8")
# Work is done in pieces, between which it can be cancelled and the window can draw.
_PIECE_BYTES = 1 << 22
_LABELS_A_LINE = 10_000
_SPARE_LABELS = 1_000_000
# Compressing more numbers than this takes long and gains little.
_MOST_COMPRESSED = 2_000_000


def write_archive(path: Path, kind: str, content: object, progress: Progress = unwatched) -> None:
    """Write a `kind` of file, such as "project". What is too large to be opened again is refused."""
    parts = _Parts()
    head = {"version": VERSION, "saved_by": f"linreg_gui {__version__}"}
    text = _json_bytes(head | encode(content, parts), indent=1)
    _check_json(text)
    total = sum(array.nbytes for array in parts.arrays.values())
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        with _entry(archive, f"{kind}.json") as entry:
            entry.write(text)
        done = 0
        for name, array in parts.arrays.items():
            with _entry(archive, name, compressed=total <= _MOST_COMPRESSED) as entry:
                np.lib.format.write_array_header_1_0(entry, np.lib.format.header_data_from_array_1_0(array))
                for piece in _pieces(array):
                    progress(done / total)
                    done += entry.write(piece)
        for name, labels in parts.labels.items():
            with _entry(archive, name) as entry:
                for start in range(0, len(labels), _LABELS_A_LINE):
                    progress(1.0)
                    entry.write(_json_bytes(labels[start : start + _LABELS_A_LINE]) + b"\n")
        _check_sizes(archive, kind)


def read_archive(path: Path, kind: str, shape: type[T], progress: Progress = unwatched) -> T:
    """The dataclass `shape` that the file holds, or a Refusal that says what is wrong with the file."""
    with _as_damage(path), zipfile.ZipFile(io.BytesIO(file_bytes(path))) as archive:
        if f"{kind}.json" not in archive.namelist():
            raise Refusal(f"{path.name} is not a Linreg {kind}.")
        _check_sizes(archive, kind)
        with archive.open(f"{kind}.json") as entry:
            text = entry.read(archive.getinfo(f"{kind}.json").file_size)
        _check_json(text)
        content = json.loads(text)
        version = content.pop("version", None) if isinstance(content, dict) else None
        if type(version) is not int or version < 1:
            raise Invalid("it has no version number")
        if version > VERSION:
            raise Refusal(f"{path.name} was saved by a newer version of Linreg. Update the app to open it.")
        content.pop("saved_by", None)
        upgrade(content, version)
        return decode(shape, content, _Entries(archive, progress))


class _Parts:
    """What is too long for JSON, by entry name."""

    def __init__(self) -> None:
        self.arrays: dict[str, np.ndarray] = {}
        self.labels: dict[str, Sequence[str]] = {}
        self._names: dict[int, str] = {}

    def add_array(self, array: np.ndarray) -> str:
        name = self._names.setdefault(id(array), f"arrays/{len(self._names)}.npy")
        stored = "<f8" if array.dtype.kind == "f" else "<i4" if array.dtype == np.int32 else "<i8"
        self.arrays[name] = np.ascontiguousarray(array, stored)
        return name

    def add_labels(self, labels: Sequence[str]) -> str:
        name = f"labels/{len(self.labels)}.jsonl"
        self.labels[name] = labels
        return name


class _Entries:
    """Each entry is unpacked once, however often it is named."""

    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self._archive, self._progress = archive, progress
        self._arrays: dict[str, np.ndarray] = {}
        self._labels: dict[str, tuple[str, ...]] = {}
        # A cell takes four bytes or more, and a few labels may have lost their cells to edits.
        cells = sum(info.file_size for info in archive.infolist() if info.filename.endswith(".npy")) // 4
        self._most_labels = cells + _SPARE_LABELS
        self._done, self._total = 0, sum(info.file_size for info in archive.infolist())

    def array(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            info = self._info(name, ".npy")
            with self._archive.open(info) as entry:
                np.lib.format.read_magic(entry)
                try:
                    shape, _, dtype = np.lib.format.read_array_header_1_0(entry)
                except Exception as error:
                    # NumPy reads the header as a Python literal, which can fail in any number of ways.
                    raise Invalid(f"{name} has no readable header") from error
                if dtype.str not in _NUMBER_TYPES or len(shape) != 1:
                    raise Invalid(f"{name} is not a list of numbers")
                if shape[0] * dtype.itemsize != info.file_size - entry.tell():
                    raise Invalid(f"{name} is not as long as it says")
                array = self._arrays[name] = np.empty(shape, dtype)
                for piece in _pieces(array):
                    piece[:] = entry.read(len(piece))
                    self._advance(len(piece))
        return self._arrays[name]

    def labels(self, name: str) -> tuple[str, ...]:
        if name not in self._labels:
            labels: list[str] = []
            with io.BufferedReader(self._archive.open(self._info(name, ".jsonl"))) as entry:  # type: ignore[type-var]
                while line := entry.readline(JSON_BYTES.most):
                    _check_json(line)
                    labels += texts(json.loads(line))
                    limits.ROWS.check(len(labels))
                    if len(labels) > self._most_labels:
                        raise Invalid(f"{name} has far more labels than the data has cells")
                    self._advance(len(line))
            self._labels[name] = tuple(labels)
        return self._labels[name]

    def _info(self, name: str, suffix: str) -> zipfile.ZipInfo:
        if not name.endswith(suffix) or name not in self._archive.NameToInfo:
            raise Invalid(f"{name[:60]} is missing")
        return self._archive.getinfo(name)

    def _advance(self, size: int) -> None:
        self._done += size
        self._progress(self._done / self._total)


def _entry(archive: zipfile.ZipFile, name: str, compressed: bool = True) -> IO[bytes]:
    archive.compression = zipfile.ZIP_DEFLATED if compressed else zipfile.ZIP_STORED
    archive.compresslevel = 1
    return archive.open(name, "w")


def _pieces(array: np.ndarray) -> Iterator[memoryview]:
    data = array.view(np.uint8).data
    return (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))


def _json_bytes(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, allow_nan=False, indent=indent).encode(errors="replace")


def _check_json(text: bytes) -> None:
    """Count the signs that stand outside quotes, if there are enough in all to matter."""

    def counts(text: bytes) -> list[tuple[limits.Limit, int]]:
        return [(JSON_GROUPS, text.count(b"[") + text.count(b"{")), (JSON_VALUES, text.count(b","))]

    if any(count > limit.most for limit, count in counts(text)):
        for limit, count in counts(_QUOTED.sub(b"", text, JSON_VALUES.most)):
            limit.check(count)


def _check_sizes(archive: zipfile.ZipFile, kind: str) -> None:
    """zipfile gives no more of an entry than its stated size, so the stated sizes can be trusted."""
    entries = archive.infolist()
    limits.UNPACKED_BYTES.check(sum(info.file_size for info in entries))
    LABEL_BYTES.check(sum(info.file_size for info in entries if info.filename.endswith(".jsonl")))
    JSON_BYTES.check(archive.getinfo(f"{kind}.json").file_size)
    if any(info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for info in entries):
        raise Invalid("it is compressed in an unknown way")


@contextmanager
def _as_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except Refusal:
        raise
    except Invalid as error:
        raise Refusal(f"{path.name} is damaged and was not opened: {error}.") from error
    except json.JSONDecodeError as error:
        raise Refusal(
            f"{path.name} is damaged and was not opened: line {error.lineno} of its JSON is not valid."
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        message = f"{path.name} is damaged or incomplete, or was not saved by Linreg. Try another copy of it."
        raise Refusal(message) from error
