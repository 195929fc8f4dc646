"""Writing a file so that it is either complete or untouched."""

from __future__ import annotations

import os
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from linreg_gui.model.refusal import Refusal

_TEMP = ".linreg-"
_DEAD_SECONDS = 3_600
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0.5, 1.0)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block ends without an exception."""
    target = Path(os.path.realpath(path))
    prefix = f"{_TEMP}{zlib.crc32(os.fsencode(target.name)):08x}-"
    temp = target.parent / f"{prefix}{secrets.token_hex(4)}.tmp"
    try:
        existing = target.exists()
        if existing and not target.is_file():
            raise Refusal(f"{path.name} was not saved: it is not an ordinary file.")
        if existing and not os.access(target, os.W_OK):
            raise Refusal(f"{path.name} was not saved: it is read-only.")
        _remove_dead_temps(target.parent, prefix)
        with temp.open("xb") as file:
            if existing:
                _copy_access(target, temp)
            yield file
            file.flush()
            os.fsync(file.fileno())
        _replace(temp, target)
    except OSError as error:
        hint = (
            " If it is open in another program, close it there." if isinstance(error, PermissionError) else ""
        )
        raise Refusal(f"{path.name} was not saved: {error.strerror or error}.{hint}") from error
    finally:
        with suppress(OSError):
            temp.unlink()


def _replace(temp: Path, target: Path) -> None:
    """On Windows, a virus scanner or a sync program holds each new file for a moment."""
    for pause in _RETRY_SECONDS:
        with suppress(PermissionError):
            temp.replace(target)
            return
        time.sleep(pause)
    temp.replace(target)


def _remove_dead_temps(folder: Path, own_prefix: str) -> None:
    """Those that a kill left behind. A recent temporary of another file may still be being written."""
    for temp in folder.glob(f"{_TEMP}????????-????????.tmp"):
        with suppress(OSError):
            if temp.name.startswith(own_prefix) or time.time() - temp.stat().st_mtime > _DEAD_SECONDS:
                temp.unlink()


def _copy_access(old: Path, new: Path) -> None:
    """As far as the drive and the user's rights allow, the same people can read the file as before."""
    if sys.platform == "win32":
        import ctypes

        access_list, system, size = 4, ctypes.windll.advapi32, ctypes.c_ulong()
        system.GetFileSecurityW(str(old), access_list, None, 0, ctypes.byref(size))
        security = ctypes.create_string_buffer(size.value)
        if system.GetFileSecurityW(str(old), access_list, security, size, ctypes.byref(size)):
            system.SetFileSecurityW(str(new), access_list, security)
    else:
        status = old.stat()
        for owner in (-1, status.st_uid):
            with suppress(OSError):
                os.chown(new, owner, status.st_gid)
    with suppress(OSError):
        # Unlike copymode, this takes Linux's access lists along.
        shutil.copystat(old, new)
    with suppress(OSError):
        os.utime(new)
