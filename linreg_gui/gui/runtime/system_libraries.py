"""Naming the Linux package that Qt lacks, where Qt itself would abort."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import re
import sys
from pathlib import Path

# Debian and Ubuntu package names.
DRAWING = "libgl1 libegl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon0 fonts-dejavu-core"
X11 = (
    "libxcb-cursor0 libxcb-icccm4 libxcb-image0 libxcb-keysyms1 libxcb-render-util0 libxcb-shape0 "
    "libxcb-xkb1 libxkbcommon-x11-0"
)


def missing_library_advice() -> str | None:
    """What to do before Qt can start here, or None if it can."""
    platform = os.environ.get("QT_QPA_PLATFORM") or (
        "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    )
    if sys.platform == "linux" and platform == "xcb" and not os.environ.get("DISPLAY"):
        return "There is no display to open a window on. The linreg command works without one."
    return unloadable_library_advice(platform)


def unloadable_library_advice(platform: str) -> str | None:
    package = importlib.util.find_spec("PySide6")
    if sys.platform != "linux" or package is None or package.origin is None:
        return None
    qt = Path(package.origin).parent / "Qt"
    needed = [qt / "lib" / "libQt6Widgets.so.6", qt / "lib" / "libQt6OpenGL.so.6"]
    needed += [qt / "plugins" / "platforms" / "libqxcb.so"] if platform == "xcb" else []
    for library in filter(Path.exists, needed):
        try:
            ctypes.CDLL(str(library))
        except OSError as error:
            name = re.match(r"[^:]*", str(error))
            packages = f"{DRAWING} {X11}" if platform == "xcb" else DRAWING
            return (
                f"Qt needs the system library {name and name[0]}. On Debian or Ubuntu, install it with:\n"
                f"  sudo apt-get install {packages}"
            )
    return None
