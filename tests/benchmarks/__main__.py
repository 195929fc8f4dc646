"""python -m tests.benchmarks [peers] [fastest] [features] [growth]: see README.md in this folder."""

import argparse
import compileall
import os
import tempfile
from pathlib import Path

from . import fastest_peers, features, growth, peers
from .timing import ROOT

PARTS = {"peers": peers.run, "fastest": fastest_peers.run, "features": features.run, "growth": growth.run}

parser = argparse.ArgumentParser(description="Time the app, beside its peers where it has any.")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)} (default: peers)")
chosen = parser.parse_args().parts or ["peers"]
if unknown := set(chosen) - set(PARTS):
    parser.error(f"there is no part called {unknown.pop()}")
if not os.environ.get("DISPLAY"):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# An installed app has its bytecode, as the peers do.
compileall.compile_dir(ROOT / "linreg_gui", quiet=1)
with tempfile.TemporaryDirectory() as folder:
    for part in chosen:
        PARTS[part](Path(folder))
