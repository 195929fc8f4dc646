"""Keeping background work from starving the GUI thread."""

import os
import sys

# How long a worker may keep the interpreter from a waiting GUI thread, which waits many times a frame.
SWITCH_SECONDS = 0.0002


def spare_cores() -> int:
    return max(1, (os.cpu_count() or 1) - 1)


def leave_room_for_the_window() -> None:
    """Call before numpy is imported. Its idle BLAS threads spin, and would take the GUI thread's core."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(spare_cores()))
    sys.setswitchinterval(SWITCH_SECONDS)
