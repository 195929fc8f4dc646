import pytest

from linreg_gui.document import Document
from linreg_gui.files.second_file.reload import reread
from linreg_gui.files.spreadsheet import read_spreadsheet


@pytest.mark.parametrize(
    ("labels", "ordered"),
    [
        ("Jan Feb Apr Dec", True),
        ("März Mai Oktober", True),
        ("Thur Fri Sat Sun", True),
        ("lundi jeudi dimanche", True),
        ("April Jan Zoe", False),
    ],
)
def test_months_and_days_stand_in_order_even_after_a_reload(tmp_path, labels, ordered):
    cells = labels.split()[::-1] * 4
    (path := tmp_path / "a.csv").write_text(
        "when,y\n" + "".join(f"{c},{i % 5}\n" for i, c in enumerate(cells)), "utf-8"
    )
    document = Document.opened(*read_spreadsheet(path)).with_feature("when")
    for each in (document, reread(document, document.source)[0]):
        column = each.table["when"]
        assert (column.levels, column.ordered) == (tuple(labels.split()), ordered)
        assert [column.text(row) for row in range(len(cells))] == cells
