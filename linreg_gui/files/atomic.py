"""Writing a file so that it is either complete or untouched."""

from __future__ import annotations

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..model.refusal import Refusal


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block ends without an exception."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        existing = target.exists()
        if existing and not target.is_file():
            raise Refusal(f"{path.name} was not saved: it is not an ordinary file.", code="not_saved")
        if existing and not os.access(target, os.W_OK):
            raise Refusal(f"{path.name} was not saved: it is read-only.", code="not_saved")
        with draft.open("xb") as file:
            if existing:
                # Some drives have no permissions to copy.
                with suppress(OSError):
                    shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        hint = " If it is open in another program, close it there." * isinstance(error, PermissionError)
        raise Refusal(
            f"{path.name} was not saved: {error.strerror or error}.{hint}", code="not_saved"
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink()
