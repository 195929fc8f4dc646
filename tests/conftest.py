import os
from pathlib import Path

import pytest
from hypothesis import settings

from linreg_gui.gui.runtime.exception_guard import guard_overrides
from linreg_gui.gui.runtime.lazy_qt import import_pyqtgraph

# As at launch, so that an error in painting fails its test and does not crash the run.
guard_overrides()
import_pyqtgraph()
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if "WINDIR" in os.environ:
    # Off screen, Qt does not find Windows' fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(Path(os.environ["WINDIR"], "Fonts")))

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of right answers, which lies beside the checkout and is never committed."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        reason = "the reference answers are not in ../shared/reference"
        if os.environ.get("CI") == "true":
            pytest.fail(reason)
        pytest.skip(reason)
    return folder
