"""Time commands from their start until X shows their window: time_launch.py COMMAND COMMAND...

Run it on an empty screen, such as under xvfb-run. It needs xev. The commands take turns, after a warm-up.
"""

import os
import shlex
import signal
import statistics
import subprocess
import sys
import time

RUNS = 9


def seconds_to_window(command: str) -> float:
    listen = ["stdbuf", "-oL", "xev", "-root", "-event", "substructure"]
    with subprocess.Popen(listen, stdout=subprocess.PIPE, text=True) as events:
        time.sleep(0.5)
        start = time.perf_counter()
        with subprocess.Popen(shlex.split(command), start_new_session=True) as app:
            next(line for line in events.stdout if line.startswith("MapNotify"))
            seconds = time.perf_counter() - start
            os.killpg(app.pid, signal.SIGKILL)
        events.terminate()
    return seconds


if __name__ == "__main__":
    rounds = [[seconds_to_window(command) for command in sys.argv[1:]] for _ in range(RUNS + 1)]
    for command, times in zip(sys.argv[1:], zip(*rounds[1:], strict=True), strict=True):
        print(f"median {statistics.median(times):.2f} s, best {min(times):.2f} s: {command}")
