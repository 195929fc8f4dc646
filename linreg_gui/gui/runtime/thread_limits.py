"""Keeping background work from starving the GUI thread."""

import sys

from linreg_gui.cores import leave_a_core_free

# How long a worker may keep the interpreter from a waiting GUI thread, which waits many times a frame.
SWITCH_SECONDS = 0.0002


def leave_room_for_the_window() -> None:
    leave_a_core_free()
    sys.setswitchinterval(SWITCH_SECONDS)
