"""A calculator that is given the printed numbers gets the printed answers."""

import re

import numpy as np
import pytest
from scipy import stats

from linreg_gui.model import Refusal, fit
from linreg_gui.present.teaching.working import working


def read(text):
    return float(text.replace("−", "-").replace(",", "").replace(" ", ""))


def calculator(text):
    sum_ = text.replace("−", "-").replace(",", "").replace("×", "*")
    return eval(re.sub(r"√([\d.e-]+)", r"√(\1)", sum_).replace("√", "sqrt"), {"sqrt": np.sqrt})


def data(seed):
    random = np.random.default_rng(seed)
    x, z, noise = random.normal(size=(3, 12))
    x = 10 ** random.uniform(-2, 3) * (x + random.choice([0, 5, 200]))
    return {"x": x, "z": z, "y": random.normal() * x + (z + noise) * x.std()}


@pytest.mark.parametrize("seed", range(20))
def test_each_line_of_a_straight_fit(seed):
    columns, answers = data(seed), {}
    for stage in working(fit(columns, "y ~ x")):
        for formula, numbers in filter(lambda line: line[1], stage.lines):
            _, sum_, answer = numbers.split("= ")
            assert calculator(sum_) == pytest.approx(read(answer), rel=5.1e-4)
            answers[formula.split(" = ")[0]] = read(answer)
    wanted = stats.linregress(columns["x"], columns["y"])
    found = [answers[name] for name in ("Slope b", "Intercept a", "r", "Classical SE of b")]
    assert found == pytest.approx([wanted.slope, wanted.intercept, wanted.rvalue, wanted.stderr], rel=5.1e-4)


@pytest.mark.parametrize("seed", range(20))
def test_the_normal_equations(seed):
    columns = data(seed)
    (stage,) = working(fit(columns, "y ~ x + z"))
    system = np.array([[read(re.sub("[ab₁₂=]", "", cell)) for cell in row[1:]] for row in stage.table.rows])
    printed = [read(part.split("=")[1]) for part in stage.lines[0][1].split(",   ")]
    design = np.column_stack([np.ones(12), columns["x"], columns["z"]])
    assert np.linalg.solve(system[:, :3], system[:, 3]) == pytest.approx(printed, rel=5.1e-4)
    assert np.linalg.lstsq(design, columns["y"])[0] == pytest.approx(printed, rel=5.1e-4)


def test_equations_that_no_calculator_could_solve_are_not_shown():
    columns = data(0)
    with pytest.raises(Refusal, match="more digits"):
        working(fit(columns | {"z": columns["z"] + 1.7e9}, "y ~ x + z"))


def test_huge_numbers_can_be_worked():
    columns = data(0)
    stages = working(fit({name: values * 1e90 for name, values in columns.items()}, "y ~ x"))
    (line,) = (numbers for stage in stages for formula, numbers in stage.lines if formula.startswith("r = "))
    assert read(line.split("= ")[-1]) == pytest.approx(
        np.corrcoef(columns["x"], columns["y"])[0, 1], rel=1e-3
    )
