"""How time and memory grow: from one to ten million rows, and over a long run of edits."""

import gc
from pathlib import Path

import numpy as np

from . import inputs
from .driver import running_app
from .timing import LINREG, milliseconds, print_header, print_row, process

EDITS = 3_600


def run(folder):
    paths = [inputs.plain_csv(folder, rows) for rows in (1_000_000, 10_000_000)]
    print_header("Work", "1M rows", "10M rows", "Ratio")
    small, large = (process(*LINREG, "fit", path, "--formula", "y ~ .", times=1) for path in paths)
    print_row(
        "`linreg fit`, time", milliseconds(small[0]), milliseconds(large[0]), f"{large[0] / small[0]:.1f}"
    )
    print_row(
        "`linreg fit`, peak memory",
        f"{small[1]:,.0f} MB",
        f"{large[1]:,.0f} MB",
        f"{large[1] / small[1]:.1f}",
    )
    with running_app() as driver:
        driver.timed(lambda: driver.window.opener.open(inputs.plain_csv(folder, 200)))
        times = [driver.timed(lambda path=path: driver.window.opener.open(path)) for path in paths]
        print_row(
            "Open in the window, checks included", *map(milliseconds, times), f"{times[1] / times[0]:.1f}"
        )
        _edits(driver, inputs.plain_csv(folder, 100_000))


def _edits(driver, path):
    """One edit a second for an hour, without the waiting."""
    state, rng = driver.state, np.random.default_rng(0)
    driver.timed(lambda: driver.window.opener.open(path))
    gc.collect()
    print_header("Edits at 100,000 rows", "Memory in use")
    for i in range(1, EDITS + 1):
        name, document = f"x{rng.integers(1, 4)}", state.document
        if i % 2:
            edited = document.with_cells([(int(rng.integers(100_000)), name, rng.normal(50, 15))])
        else:
            edited = document.with_feature(name, name not in document.spec.formula.features)
        driver.timed(lambda edited=edited: state.edit("Edit", edited))
        if i % (EDITS // 4) == 0:
            print_row(f"{i:,}", f"{_resident_megabytes():,.0f} MB")


def _resident_megabytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 2**20
