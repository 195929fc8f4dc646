import pytest

from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.source import ImportOptions


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Reads text as a file. ` / ` separates lines."""
    path = tmp_path_factory.mktemp("exports") / "sales[1].csv"

    def read(content, options=None, **settings):
        path.write_bytes(
            content if isinstance(content, bytes) else (content.replace(" / ", "\n") + "\n").encode()
        )
        return read_spreadsheet(path, options or ImportOptions(**settings))

    return read
