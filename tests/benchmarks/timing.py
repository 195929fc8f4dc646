"""Clocks, and printing what they read."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LINREG = [sys.executable, "-m", "linreg_gui.cli"]

# A small process stands in between, since a child's peak memory starts from its parent's.
_WATCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(work, times=5):
    return statistics.median(seconds(work) for _ in range(times))


def output(*command):
    return subprocess.run(
        list(map(str, command)), cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


def process(*command, times=3):
    """The median seconds and peak megabytes of a whole process."""
    runs = [output(sys.executable, "-S", "-c", _WATCHER, *command).split() for _ in range(times)]
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return tuple(
        statistics.median(float(run[i]) for run in runs) / unit for i, unit in enumerate((1, per_megabyte))
    )


def milliseconds(value):
    return f"{value * 1000:,.0f} ms" if value >= 0.01 else f"{value * 1000:.1f} ms"


def print_header(*titles):
    print()
    print_row(*titles)
    print_row(*["---"] * len(titles))


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)
