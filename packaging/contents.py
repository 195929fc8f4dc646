"""What a build keeps of all that PyInstaller finds. Qt's parts and Linux's libraries are allowed by name."""

import re
import sys
from pathlib import Path, PurePath

import PySide6

QT_BINDINGS = ("Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets")
# All of these are under the LGPL. The last four serve Linux's window systems.
QT_LIBRARIES = (*QT_BINDINGS, "DBus", "XcbQpa", "WaylandClient", "WlShellIntegration")
QT_PLUGINS = re.compile(
    r"(lib)?(q(windows|cocoa|xcb|wayland|offscreen|svg|svgicon|jpeg|gtk3|xdgdesktopportal)"
    r"|(compose|ibus)platforminputcontextplugin|xdg-shell|adwaita|bradient)\.\w+"
)
# Desktops often lack these. The rest (glib, fontconfig, X11, the C++ library) must be the system's own,
# since its graphics drivers and fonts depend on them.
LINUX_LIBRARIES = re.compile(
    r"lib(python3[\d.]*|ffi|bz2|lzma|xkbcommon(-x11)?"
    r"|xcb-(cursor|icccm|image|keysyms|render|render-util|shape|util|xkb))\.so.*"
)
UNUSED_FILES = re.compile(
    r"(.*/)?(opengl32sw\.dll|ucrtbase\.dll|api-ms-win-.*|translations/.*|.*\.pyi|pyqtgraph/(colors/maps|icons/peegee)/.*)"
)

_BINDINGS = {path.name.partition(".")[0] for path in Path(PySide6.__file__).parent.glob("Qt*.pyi")}
UNUSED_MODULES = [
    *(f"PySide6.{name}" for name in _BINDINGS if name.removeprefix("Qt") not in QT_BINDINGS),
    *("pyqtgraph.examples", "pyqtgraph.opengl", "pyqtgraph.jupyter", "polars.testing", "numpy.f2py"),
    *("ssl", "_ssl", "_hashlib", "sqlite3", "tkinter", "curses", "readline", "_uuid", "pydoc_data"),
    *("PIL", "setuptools", "pkg_resources", "PyInstaller"),
]


def is_wanted(destination: str, source: str, kind: str) -> bool:
    path = PurePath(destination)
    if UNUSED_FILES.fullmatch(path.as_posix()):
        return False
    # On Linux nothing needs them, and a USB stick cannot hold them.
    if kind == "SYMLINK" and sys.platform == "linux":
        return False
    if "plugins" in path.parts and path.parts[0] == "PySide6":
        return bool(QT_PLUGINS.fullmatch(path.name))
    for part in path.parts:
        if library := re.fullmatch(r"(?:lib)?Qt6?([A-Z]\w*)(\..*)?", part):
            return path.parts[0] == "pyqtgraph" or library[1] in QT_LIBRARIES
    if sys.platform == "linux" and kind == "BINARY" and is_from_system(source):
        return bool(LINUX_LIBRARIES.fullmatch(path.name))
    return True


def is_from_system(source: str) -> bool:
    """Whether a library came from this computer, not from a pinned package."""
    return not Path(source).is_relative_to(sys.prefix)
