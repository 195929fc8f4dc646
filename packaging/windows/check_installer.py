"""Install Linreg into a temporary folder, use it and uninstall it, checking each promise on the way."""

import os
import subprocess
import sys
import tempfile
import time
import winreg
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from build import check
from product import DIST, DOWNLOAD, VERSION

SETUP = DIST / f"{DOWNLOAD}-setup.exe"
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/Linreg.lnk")
UNINSTALL = r"Microsoft\Windows\CurrentVersion\Uninstall\Linreg"


def registry(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, rf"Software\{key}") as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def traces() -> list[object]:
    return [
        SHORTCUT.exists() or None,
        registry(r"Classes\.linreg"),
        registry(r"Classes\Linreg.Project\shell\open\command"),
        registry(r"Classes\.csv\OpenWithProgids", "Linreg.Spreadsheet"),
        registry(r"Classes\Linreg.Spreadsheet\shell\open\command"),
        registry(UNINSTALL, "DisplayVersion"),
    ]


def main(folder: Path) -> None:
    if registry(UNINSTALL, "DisplayVersion"):
        print("The installer was not tried, since that would remove the Linreg that is installed here.")
        return
    csv_program = registry(r"Classes\.csv")
    # NSIS wants the folder last and unquoted.
    subprocess.run(f'"{SETUP}" /S /D={folder}', check=True)
    opens = f'"{folder / "linreg-gui.exe"}" "%1"'
    assert traces() == [True, "Linreg.Project", opens, "", opens, VERSION], traces()
    assert registry(r"Classes\.csv") == csv_program
    check(folder)

    (folder / "my work.linreg").touch()
    subprocess.run([folder / "uninstall.exe", "/S"], check=True)
    # The uninstaller goes on in a copy of itself.
    for _ in range(120):
        time.sleep(0.5 if registry(UNINSTALL, "DisplayVersion") else 0)
    assert set(traces()) == {None}, traces()
    left = [path.name for path in folder.iterdir()]
    assert left == ["my work.linreg"], left
    print(f"{SETUP}: {SETUP.stat().st_size / 1e6:.0f} MB, installs and uninstalls cleanly")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary, "Prográm files"))
