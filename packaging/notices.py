"""One file with the notices and licence texts of everything in a build."""

import json
import re
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from product import HERE, NAME, NOTICES, SYSTEM, VERSION
from PySide6.QtCore import qVersion

LICENCES = HERE / "licences"
# Their wheels carry no licence texts. licences/qt.notice speaks for them.
_QT_PACKAGES = ("PySide6-Essentials", "shiboken6")

Section = tuple[str, str]


def write_notices(system_libraries: list[Path]) -> None:
    sections = [
        (f"Qt, PySide6 and Shiboken6 {qVersion()}", _read(LICENCES / "qt.notice").format(version=qVersion())),
        *_python(),
        *_packages(),
        *_debian_libraries(system_libraries if SYSTEM == "linux" else []),
        *((f"The text of {path.stem}", _read(path)) for path in sorted(LICENCES.glob("*.txt"))),
    ]
    parts = [f"{NAME} {VERSION} includes the work of others, under these terms.\n"]
    parts += [f"  {title}" for title, _ in sections]
    parts += [f"\n\n{'=' * 78}\n{title}\n{'=' * 78}\n\n{text.strip()}" for title, text in sections]
    NOTICES.write_text("\n".join(parts) + "\n", encoding="utf-8")


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")


def _python() -> Iterator[Section]:
    folders = (Path(sys.base_prefix), Path(sysconfig.get_path("stdlib")))
    licence = next(path for folder in folders for path in folder.glob("LICENSE*.txt"))
    yield f"Python {sys.version.split()[0]}", f"{_read(licence)}\n{_read(LICENCES / 'python.notice')}"


def _packages() -> Iterator[Section]:
    pinned = re.findall(r"^([\w-]+)==", _read(HERE / "requirements.txt"), re.MULTILINE)
    # PyInstaller's launcher is the start of each program.
    for name in [*(name for name in pinned if name not in _QT_PACKAGES), "pyinstaller"]:
        package = metadata.distribution(name)
        files = [Path(file.locate()) for file in package.files or () if file.parts[0].endswith(".dist-info")]
        texts = [_read(path) for path in files if re.search("LICEN[CS]E|COPYING|NOTICE", path.name, re.I)]
        if not texts:
            sys.exit(f"{name} has no licence text. Add its notice to {LICENCES}.")
        texts += [_compiled_in(path) for path in files if path.name.endswith(".cyclonedx.json")]
        yield f"{name} {package.version}", "\n\n".join(texts)


def _compiled_in(bill_of_materials: Path) -> str:
    lines = ["It is compiled with these libraries. The texts of their licences end this file.\n"]
    for part in json.loads(_read(bill_of_materials))["components"]:
        terms = ", ".join(entry["expression"] for entry in part.get("licenses", ()) if "expression" in entry)
        authors = re.sub(r"\s*<.*?>", "", part.get("author", f"the authors of {part['name']}"))
        lines.append(f"{part['name']} {part['version']}: {terms}. Copyright {authors}")
    return "\n".join(lines)


def _debian_libraries(libraries: list[Path]) -> Iterator[Section]:
    names = [f"*/{path.resolve().name}" for path in libraries if not path.name.startswith("libpython")]
    if names:
        owners = subprocess.check_output(["dpkg", "--search", *names], text=True)
        for package in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            yield package, _read(Path("/usr/share/doc", package, "copyright"))
