"""Any run of steps, exclusions and edits leaves a document that fits, saves and reloads as it stands."""

import random
from contextlib import suppress

import numpy as np
import pytest

from linreg_gui.document import Document
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.files.second_file.reload import reread
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import Condition, Refusal, fit_spec
from linreg_gui.model.shaping.recipes import Computed, Rename, RollUp
from tests.test_recipes import HEAD, ROWS

EXPRESSIONS = (
    "{0} / {1}",
    "{0} > 3",
    "lag({0}, 1, week, store)",
    "pool({0}, 9)",
    "fill({0})",
    "bands({0}, 4)",
)


def changed(document, pick):
    table = document.table
    a, b, new = pick(table.names), pick(table.names), pick(["p", "q", "r", "ads", pick(table.names)])
    computed = Computed(pick([new, a]), pick(EXPRESSIONS).format(a, b))
    recipe = pick([computed, computed, Rename(new, a), RollUp((a,), pick([(), (b,)]))])
    row, place = pick(range(table.n_rows)), pick(range(len(document.recipes) or 1))
    alike = [i for i, old in enumerate(document.recipes) if isinstance(old, Computed)]
    moves = [
        *[lambda: document.with_recipe(recipe)] * 4,
        lambda: document.without_recipe(place) if document.recipes else document,
        lambda: document.replacing_recipe(pick(alike), computed) if alike else document,
        lambda: document.excluding(table[a].values == table[a].values[row]),
        lambda: document.with_feature(a),
        lambda: document.with_cells(
            [(row, a, "b" if document.editable(a).is_category else pick([2.0, np.nan]))]
        ),
        lambda: document.with_spec(conditions=(Condition(a, "!=", (table[a].text(row),)),)),
    ]
    return pick(moves)()


def outcome(document):
    cells = [
        [column.name, *map(column.text, range(document.table.n_rows))] for column in document.table.columns
    ]
    try:
        fitted = fit_spec(document.table, document.spec).fitted.tolist()
    except Refusal as refusal:
        fitted = str(refusal)
    return cells, document.spec.excluded(document.table.n_rows).tolist(), fitted


@pytest.mark.parametrize("seed", range(10))
def test_a_random_run(seed, tmp_path):
    (tmp_path / "a.csv").write_text(HEAD + "".join(ROWS))
    document, pick = Document.opened(*read_spreadsheet(tmp_path / "a.csv")), random.Random(seed).choice
    for _ in range(25):
        with suppress(Refusal):
            document = changed(document, pick)
        assert set(document.spec.named_columns) <= set(document.table.names)
    write_project(Project(document), tmp_path / "a.linreg")
    assert outcome(read_project(tmp_path / "a.linreg").document) == outcome(document)
    assert outcome(reread(document, document.source)[0])[:2] == outcome(document)[:2]
    assert outcome(document.shareable())[1:] == outcome(document)[1:]
    while document.recipes:
        document = document.without_recipe(len(document.recipes) - 1)
    assert document.table.n_rows == len(ROWS)
