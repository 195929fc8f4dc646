"""An answer key and a class's data sets, for every kind of model."""

import pytest

from linreg_gui.files.project import read_project
from linreg_gui.model import fit_spec
from linreg_gui.model.teaching.class_set import student_fits
from linreg_gui.present.teaching.output import answers
from tests.combinations.cases import draw
from tests.combinations.test_every_output import SEEDS, linreg  # noqa: F401


@pytest.mark.parametrize("seed", SEEDS)
def test_the_answer_key(linreg, tmp_path, seed):  # noqa: F811
    case = draw(seed)
    linreg(case, "report", "--project", "case.linreg")
    document = read_project(tmp_path / "case.linreg").document
    result = fit_spec(document.table, document.spec)
    key = answers(result)
    assert [key["b: Coef"], key["b: SE"]] == pytest.approx(case.slope, rel=1e-6)
    # All but one of the rows, under other names, give all but the same answer.
    names = {name: f"new {name}" for name in result.spec.columns}
    own = answers(next(student_fits(result, None, result.n_used - 1, names, seed)))
    assert own["new b: Coef"] == pytest.approx(key["b: Coef"], abs=key["b: SE"])
