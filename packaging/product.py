"""The names and folders that every part of a build agrees on."""

import platform
import runpy
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
NAME = "Linreg"
VERSION: str = runpy.run_path(str(ROOT / "linreg_gui" / "__init__.py"))["__version__"]
SYSTEM = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
DOWNLOAD = f"{NAME}-{VERSION}-{SYSTEM}-{platform.machine().lower().replace('amd64', 'x86_64')}"
WORK = ROOT / "build" / SYSTEM
DIST = ROOT / "dist"
BUNDLE = DIST / SYSTEM / (f"{NAME}.app" if SYSTEM == "macos" else NAME)
NOTICES = WORK / "third-party-notices.txt"
