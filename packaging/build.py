"""Build Linreg for the system this runs on, check it, and put the downloads in dist/."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import tomllib
import venv
from pathlib import Path

from product import BUNDLE, DIST, DOWNLOAD, HERE, NAME, NOTICES, ROOT, SYSTEM, VERSION, WORK

LARGEST_DOWNLOAD = 130e6


def run(*command: str | Path, **environment: str) -> None:
    if status := subprocess.call(command, cwd=ROOT, env=os.environ | environment):
        sys.exit(f"Failed with status {status}: {' '.join(map(str, command))}")


def environment(name: str, *extra: str) -> Path:
    """A Python that has the pinned packages, and `extra` ones."""
    folder = WORK / name
    python = folder / ("Scripts/python.exe" if SYSTEM == "windows" else "bin/python")
    pins = [HERE / "requirements.txt", HERE / "tools.txt"]
    stamp, wanted = folder / "installed", repr([sys.version, extra, *(path.read_bytes() for path in pins)])
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != wanted:
        print(f"Installing the pinned packages into {folder}", flush=True)
        venv.create(folder, clear=True, with_pip=True)
        install = (python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        run(*install, "--no-deps", *(f"--requirement={path}" for path in pins))
        if extra:
            run(*install, f"--constraint={pins[0]}", *extra)
        stamp.write_text(wanted, encoding="utf-8")
    return python


def freeze() -> None:
    folders = ("--distpath", BUNDLE.parent, "--workpath", WORK / "pyinstaller")
    options = ("--noconfirm", "--clean", "--log-level=WARN")
    python = environment("python")
    # A library that is missing here would be missing from the build, without a word.
    advice = "import linreg_gui.gui.runtime.system_libraries as s; exit(s.unloadable_library_advice('xcb'))"
    run(python, "-c", advice)
    run(python, "-m", "PyInstaller", *options, *folders, HERE / "linreg.spec")
    if SYSTEM != "macos":
        shutil.copy(NOTICES, BUNDLE)
        shutil.copy(ROOT / "resources" / "manual" / "installing.md", BUNDLE / "read-me.txt")
    if SYSTEM == "linux":
        shutil.copy(HERE / "linux" / "add-to-menu.sh", BUNDLE)
        shutil.copytree(HERE / "linux" / "share", BUNDLE / "share")
        icons = BUNDLE / "share" / "icons" / "hicolor" / "scalable" / "apps"
        icons.mkdir(parents=True)
        shutil.copy(ROOT / "resources" / "icons" / "app.svg", icons / "linreg-gui.svg")


def check(programs: Path) -> None:
    """Fit a file with the built command, and put the built window through its paces."""
    data = ROOT / "resources" / "examples" / "ten_points.csv"
    fit = [programs / "linreg", "fit", data, "--formula", "y ~ x", "--json"]
    slope = json.loads(subprocess.check_output(fit))["coefficients"]["estimate"][1]
    if abs(slope - 193 / 165) > 1e-12:
        sys.exit(f"The build found the slope {slope}, not 193/165.")
    with tempfile.TemporaryDirectory() as folder:
        headless = {"QT_QPA_PLATFORM": "offscreen"} if SYSTEM == "linux" else {}
        command = [programs / "linreg-gui", "--self-check", folder]
        status = subprocess.call(command, env=os.environ | headless, stdout=subprocess.DEVNULL, timeout=600)
        shutil.rmtree(WORK / "check", ignore_errors=True)
        shutil.copytree(folder, WORK / "check")
    print((WORK / "check" / "result.txt").read_text(encoding="utf-8"), flush=True)
    if status:
        sys.exit(f"The build failed its check. Its files and screenshots are in {WORK / 'check'}")


def archive() -> Path:
    if SYSTEM == "windows":
        return Path(shutil.make_archive(str(DIST / f"{DOWNLOAD}-portable"), "zip", BUNDLE.parent, NAME))
    if SYSTEM == "macos":
        # Unlike zipfile, ditto keeps an app's links and signature.
        run("ditto", "-c", "-k", "--keepParent", BUNDLE, DIST / f"{DOWNLOAD}.zip")
        return DIST / f"{DOWNLOAD}.zip"
    with tarfile.open(DIST / f"{DOWNLOAD}.tar.xz", "w:xz", preset=2) as tar:
        tar.add(
            BUNDLE, NAME, filter=lambda member: member.replace(uid=0, gid=0, uname="", gname="", deep=False)
        )
    return DIST / f"{DOWNLOAD}.tar.xz"


def test(arguments: list[str]) -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    python = environment("tests", *project["optional-dependencies"]["test"])
    run(python, "-m", "pytest", *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-installer", action="store_true", help="on Windows, do not run makensis")
    parser.add_argument("--test", nargs=argparse.REMAINDER, help="run pytest on the pinned packages instead")
    args = parser.parse_args()
    if args.test is not None:
        return test(args.test)
    installer = SYSTEM == "windows" and not args.no_installer
    if installer and not shutil.which("makensis"):
        sys.exit("The installer needs NSIS, with makensis on the PATH. Or pass --no-installer.")
    freeze()
    check(BUNDLE / "Contents" / "MacOS" if SYSTEM == "macos" else BUNDLE)
    download = archive()
    print(f"{download}: {download.stat().st_size / 1e6:.0f} MB", flush=True)
    if download.stat().st_size > LARGEST_DOWNLOAD:
        sys.exit(f"That is over {LARGEST_DOWNLOAD / 1e6:.0f} MB.")
    if SYSTEM == "windows":
        defines = f'!define VERSION "{VERSION}"\n!define DOWNLOAD "{DOWNLOAD}"\n'
        (WORK / "product.nsh").write_text(defines, encoding="utf-8")
    if installer:
        run("makensis", "-V2", HERE / "windows" / "installer.nsi")
        run(sys.executable, HERE / "windows" / "check_installer.py")
    return None


if __name__ == "__main__":
    main()
