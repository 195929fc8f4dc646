"""How many cores numpy's BLAS may use."""

import os


def spare_cores() -> int:
    return max(1, (os.cpu_count() or 1) - 1)


def leave_a_core_free() -> None:
    """Call before numpy is imported. Its BLAS threads spin, and all wait for any that has lost its core."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", str(spare_cores()))
