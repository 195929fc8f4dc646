"""Keeping numpy's threads and background work from starving the rest."""

import os
import sys

# How long a worker may keep the interpreter from a waiting GUI thread, which waits many times a frame.
SWITCH_SECONDS = 0.0002


def spare_cores() -> int:
    return max(1, (os.cpu_count() or 1) - 1)


def leave_a_core_free() -> None:
    """Call before numpy is imported. Its BLAS threads spin, and all wait for any that has lost its core."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(spare_cores()))


def leave_room_for_the_window() -> None:
    leave_a_core_free()
    sys.setswitchinterval(SWITCH_SECONDS)
