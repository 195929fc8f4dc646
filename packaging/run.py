"""Set up what is needed in .venv, then start the app or run the tests.

python packaging/run.py app [FILE]
python packaging/run.py test [pytest arguments]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(requirement: str, name: str) -> None:
    """Install the project, unless that was done since pyproject.toml last changed."""
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = ENVIRONMENT / f"installed-{name}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing what is needed into .venv. This happens once.", flush=True)
    if subprocess.call([sys.executable, "-c", "import ensurepip"], stderr=subprocess.DEVNULL):
        sys.exit("This Python cannot make a .venv. On Debian or Ubuntu: sudo apt-get install python3-venv")
    venv.create(ENVIRONMENT, with_pip=True)
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", requirement], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Python 3.11 or later is needed.")
    command, arguments = sys.argv[1:2], sys.argv[2:]
    if command == ["app"]:
        set_up(".", "app")
        return subprocess.call([PYTHON, "-m", "linreg_gui", *arguments])
    if command == ["test"]:
        set_up(".[test]", "test")
        headless = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
        check = (
            "import sys, linreg_gui.gui.runtime.system_libraries as s; sys.exit(s.missing_library_advice())"
        )
        return subprocess.call([PYTHON, "-c", check], env=headless) or subprocess.call(
            [PYTHON, "-m", "pytest", *arguments], cwd=ROOT, env=headless
        )
    sys.exit(__doc__)


if __name__ == "__main__":
    sys.exit(main())
