"""A decision that the user reverses stays reversed, whatever the later steps would make of its rows."""

import pytest

from tests.files.spreadsheet.test_downloads import note_of
from tests.files.spreadsheet.test_exports import EXPORTS, content

BODY = "a,1.5,20,7 / b,2.5,31,4 / c,7.1,18,9 / d,3.3,44,2 / e,5.2,27,6"


@pytest.mark.parametrize(
    ("text", "code", "n_rows"),
    [
        (f"g,x,y,z / {BODY} / Source: the office / Figures are rounded", "footnotes", 7),
        (f"g,x,y,z / {BODY} / # made on Monday", "footnotes", 6),
        (f"g,x,y,z / {BODY} /  / Source: the office", "empty_rows", 6),
        (f"g,x,y,z / ,kg,cm,s / {BODY}", "header_rows", 6),
        (f"g,x,y,z / # in metric units / {BODY}", "header_rows", 6),
        (f"g,x,y,z / North / {BODY} / South / {BODY}", "group_headings", 12),
        (f"g,x,y,z / {BODY} / g,x,y,z / {BODY}", "repeated_header", 11),
        (content("excel_whole_rows_in_quotes"), "packed_rows", 4),
        (content("total_mid_table_per_year"), "total_row", 9),
        (content("bracketed_column_numbers"), "header_rows", 5),
    ],
)
def test_rows_that_are_kept_are_in_the_table(read, text, code, n_rows):
    _, source = read(text)
    table, _ = read(text, source.options.choose(note_of(source, code).choices[0]))
    assert table.n_rows == n_rows


def cells(table):
    return [(c.name, c.kind, [c.text(row) for row in range(table.n_rows)], c.unparsed) for c in table.columns]


@pytest.mark.parametrize("name", EXPORTS)
def test_each_reversal_changes_the_table_and_can_be_taken_back(read, name):
    table, source = read(content(name))
    for note in source.notes:
        for choice in (choice for choice in note.choices[:1] if choice.setting == "undone"):
            changed, after = read(content(name), source.options.choose(choice))
            assert cells(changed) != cells(table), choice
            back = after.options.choose(note_of(after, "reversed").choices[0])
            assert cells(read(content(name), back)[0]) == cells(table)
