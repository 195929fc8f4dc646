"""The bytes of a long file, fetched a piece at a time, so that they are never all in memory."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linreg_gui.model.refusal import Refusal

# A file has only been added to if this many bytes at its old end are as they were.
_ENDING = 4096


@contextmanager
def refusing_unreadable(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        message = f"There is no file at {path}. It may have been moved, renamed or deleted."
        raise Refusal(message, code="missing_file") from error
    except PermissionError as error:
        message = f"{path.name} is locked or may not be read. Close it in any other program and try again."
        raise Refusal(message, code="locked_file") from error
    except OSError as error:
        raise Refusal(f"{path.name} cannot be read: {error.strerror}.", code="unreadable_file") from error


class LongFile:
    """Sliced like `bytes`. It is not kept open, which on Windows would stop other programs from saving it."""

    def __init__(self, path: Path) -> None:
        self._path, self._status = path, path.stat()
        self._ending = self._read(slice(-_ENDING, None))

    def __len__(self) -> int:
        return self._status.st_size

    def __getitem__(self, span: slice) -> bytes:
        with refusing_unreadable(self._path):
            piece = self._read(span)
            if not self._is_intact():
                message = f"{self._path.name} was changed while it was being read. Try again."
                raise Refusal(message, code="unreadable_file")
        return piece

    def _read(self, span: slice) -> bytes:
        start, stop, _ = span.indices(len(self))
        with self._path.open("rb") as file:
            file.seek(start)
            return file.read(stop - start)

    def _is_intact(self) -> bool:
        """A logger may go on adding rows, which are left for a reload."""
        now = self._path.stat()
        if now.st_size > len(self):
            return self._read(slice(-_ENDING, None)) == self._ending
        return (now.st_size, now.st_mtime_ns) == (len(self), self._status.st_mtime_ns)


Data = bytes | LongFile
