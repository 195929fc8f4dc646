"""The exported rows, and the scripts run on them by statsmodels and by R."""

import csv
import shutil
import subprocess
from functools import cache

import numpy as np
import pytest
import statsmodels.api as sm

from linreg_gui.files.export.code import SCRIPTS
from linreg_gui.files.export.csv_out import write_csv
from linreg_gui.files.export.rows import exported_rows
from linreg_gui.model import Column, Condition, ErrorKind, Errors, Kind, Refusal, Split, Table, fit
from linreg_gui.model.formulas.spec import Exclusion
from tests.every_operator import EVERY_OPERATOR

N = 90
ODD = ("=1+1", "<img src=x>", "R&D", 'a"b', "NA", "it's \\ ü 日本😀", '"); stop("ran', "two\r\nlines")


@cache
def table():
    rng = np.random.default_rng(1)
    a, b, row = rng.uniform(1, 9, N), rng.uniform(1, 5, N), np.arange(N)
    columns = {
        "a": a,
        "b": b,
        "twice": 2 * a,
        "g": [ODD[i % 8] for i in row],
        "h": ["uvw"[i % 3] for i in row],
    }
    columns |= {name: rng.normal(size=N) for name in (*ODD[:4], "if", "価格", "値段", "Row status")}
    columns |= {"one": ["same"] * N, "flag": row % 4 == 1, "w": row % 5 * 0.5, "stamp": 1.7e9 + row * 0.75}
    columns |= {"day": np.datetime64("2024-01-01T06:00") + row**2 * np.timedelta64(5, "h")}
    columns |= {"early": np.datetime64("1500-01-01") + row * np.timedelta64(10**9 + 250, "ms")}
    columns |= {"y": np.where(row == 3, np.nan, 30 + 2 * a - b + row % 8 + rng.normal(size=N))}
    won = a + 2 * rng.logistic(size=N) > 5
    columns |= {"won": np.where(won, "=yes", "no"), "hit": 2.5 * won, "ok": won, "n": 1 + row % 3}
    columns |= {"t": rng.permutation(N), "half": row // 45, "part": np.array(list("qrstu"))[row // 18]}
    dose = Column(
        "dose", Kind.NUMBER, np.where(row % 7, row % 4 / 2, np.nan), unparsed={0: "high", 7: "high"}
    )
    return Table.from_mapping(columns).with_columns([dose, Column("rate", Kind.NUMBER, a * b, unit="%")])


LEFT_OUT = {
    "weights": "w",
    "split": Split(0.2, 3),
    "conditions": (Condition("a", ">", ("1.5",)),),
    "exclusions": (Exclusion(np.array([6, 11]), "=cmd()"),),
}
MODELS = [
    ("y ~ a + g", {"references": (("g", "R&D"),), **LEFT_OUT}),
    ('`=1+1` ~ `<img src=x>` + `R&D`*`a"b` + `if` + 価格 + 値段 + `Row status`', {}),
    ("log(y) ~ sqrt(a) + I(a**2) + I(-(a - b)/(b + 1)) + I(b**-1) + log10(b) + exp(b)", {}),
    ("I(y/a) ~ h*b + flag + years(day) - 1", {}),
    ("y ~ a + twice + one + h:b + day", {}),
    ("y ~ C(dose) + C(flag)", {}),
    ("y ~ a + stamp", {}),
    ("y ~ dose + one:a", {"errors": Errors(ErrorKind.HC3)}),
    ("y ~ a + b", {"errors": Errors(ErrorKind.CLUSTER, "g"), "weights": "w"}),
    ("y ~ a + b", {"errors": Errors(ErrorKind.NEWEY_WEST, lag=3)}),
    ("y ~ years(day) + I(years(day)**2)", {}),
    ("y ~ years(day) + I(years(day)**2)", {"errors": Errors(ErrorKind.CLUSTER, "g"), "weights": "w"}),
    ("y ~ a - 1", {"errors": Errors(ErrorKind.HC1)}),
    ("y ~ 1", {}),
    ("y ~ flag + h + a:flag - 1", {}),
    ("y ~ one + h - 1", {}),
    ("y ~ C(flag) + a:flag", {}),
    ("y ~ early", {}),
    ("log2(y) ~ log2(a) + log1p(b)", {}),
    ("day ~ a", {}),
    ("rate ~ a", {}),
    ("won ~ a + h", {}),
    ("won ~ a", {"logistic": False, "event": "=yes"}),
    ("hit ~ a + b", {"logistic": True, "weights": "w", "errors": Errors(ErrorKind.HC3)}),
    ("ok ~ a + b", {"logistic": True, "errors": Errors(ErrorKind.CLUSTER, "g")}),
    ("won ~ a", {"weights": "w", "weight_kind": "survey"}),
    ("won ~ years(day) + I(years(day)**2)", {"errors": Errors(ErrorKind.HC0)}),
    ("won ~ a", {"weights": "n", "weight_kind": "counts"}),
    ("won ~ a", {"weights": "n", "weight_kind": "counts", "split": Split(0.3)}),
    ("y ~ a", {"weights": "n", "weight_kind": "counts", "errors": Errors(ErrorKind.CLUSTER, "g")}),
    ("y ~ a", {"errors": Errors(ErrorKind.NEWEY_WEST, lag=2, time=("t",))}),
    ("y ~ a", {"errors": Errors(ErrorKind.NEWEY_WEST, lag=2, time=("part", "t"))}),
    ("y ~ a", {"errors": Errors(ErrorKind.NEWEY_WEST, lag=2, time=("t",), panel="g")}),
    *((formula, {}) for formula in EVERY_OPERATOR),
]
CASES = [(*model, *marks) for model in MODELS for marks in ((",", "."), (";", ","))]


def prepared(language, path, formula, options, *marks):
    result = fit(table(), formula, **options)
    write_csv(exported_rows(result), path, *marks)
    return result, SCRIPTS[language](result, path.name, *marks)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0] + case[2])
def test_python_reproduces_the_fit(case, tmp_path, monkeypatch):
    result, script = prepared("Python", tmp_path / "it's rows.csv", *case)
    monkeypatch.chdir(tmp_path)
    exec(script, names := {})
    kept, found = result.kept, names["fit"]
    estimates, errors = names["table"].to_numpy().T if "table" in names else (found.params, found.bse)
    assert list(estimates) == pytest.approx(result.coefficients.estimate[kept], rel=1e-6)
    assert list(errors) == pytest.approx(result.coefficients.se[kept], rel=1e-6)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", ErrorKind)
@pytest.mark.parametrize("n", [2, 4, 5, 6])
def test_python_prints_the_coefficients_with_hardly_a_row_to_spare(n, kind, tmp_path, monkeypatch, capsys):
    data = {"y": [3, 1, 4, 1, 5, 9], "x": [2, 7, 1, 8, 2, 8], "g": list("uuvwuv"), "site": list("aaaabb")}
    errors = Errors(kind, "site" if kind is ErrorKind.CLUSTER else None)
    result = fit({name: cells[:n] for name, cells in data.items()}, "y ~ x + g", errors=errors)
    write_csv(exported_rows(result), tmp_path / "rows.csv")
    monkeypatch.chdir(tmp_path)
    exec(SCRIPTS["Python"](result, "rows.csv"), names := {})
    assert list(names["fit"].params) == pytest.approx(result.coefficients.estimate[result.kept])
    assert "Intercept" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
def test_r_reproduces_the_fit(tmp_path):
    results, lines = [], []
    for i, case in enumerate(CASES):
        result, script = prepared("R", tmp_path / f"rows {i}.csv", *case)
        results.append(result)
        errors = "se" if result.spec.errors != Errors() else "sqrt(diag(vcov(fit, complete = FALSE)))"
        lines += ["se <- NULL", script, 'cat("\\n@", sprintf("%.17g", na.omit(coef(fit))), "\\n")']
        lines += [f'cat("@", sprintf("%.17g", {errors}), "\\n")']
    (tmp_path / "all.R").write_text("\n".join(lines), encoding="ascii")
    ran = subprocess.run(["Rscript", "all.R"], cwd=tmp_path, capture_output=True, errors="replace")
    assert ran.returncode == 0, ran.stderr
    printed = [np.array(line.split()[1:], float) for line in ran.stdout.splitlines() if line.startswith("@")]
    for result, estimates, errors in zip(results, printed[::2], printed[1::2], strict=True):
        kept = result.kept
        assert estimates == pytest.approx(result.coefficients.estimate[kept], rel=1e-6)
        # Robust errors need R's sandwich package.
        if len(errors) or result.spec.errors == Errors():
            assert errors == pytest.approx(result.coefficients.se[kept], rel=1e-6)


def test_each_value_is_on_its_own_row(tmp_path):
    result = fit(table(), "y ~ a", **LEFT_OUT)
    write_csv(exported_rows(result), tmp_path / "rows.csv")
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))

    def numbers(name):
        return np.array([float(row[name] or "nan") for row in rows])

    status = np.array([row["Row status (model)"] for row in rows])
    used, x, y, w = status == "fitted", sm.add_constant(numbers("a")), numbers("y"), numbers("w")
    oracle = sm.WLS(y[used], x[used], w[used]).fit()
    frame = oracle.get_prediction(x[w > 0], weights=w[w > 0]).summary_frame()
    assert numbers("Sheet row").tolist() == list(range(2, N + 2))
    assert numbers("Fitted y") == pytest.approx(oracle.predict(x))
    assert numbers("Residual") == pytest.approx(y - oracle.predict(x), nan_ok=True)
    assert numbers("Average 95% low")[w > 0] == pytest.approx(frame["mean_ci_lower"].to_numpy())
    assert numbers("One case 95% high")[w > 0] == pytest.approx(frame["obs_ci_upper"].to_numpy())
    scaled = x[used] * np.sqrt(w[used])[:, None]
    assert numbers("Leverage")[used] == pytest.approx(np.diag(scaled @ np.linalg.pinv(scaled)))
    assert np.isnan(numbers("Leverage")[~used]).all()
    assert [i for i, row in enumerate(rows) if row["Excluded"] == "TRUE"] == [6, 11]
    assert (rows[6]["Reason for exclusion"], status[6], status[3]) == ("'=cmd()", "excluded", "missing value")
    assert (status == "filtered out").tolist() == (numbers("a") <= 1.5).tolist()
    assert {"test", "zero weight"} < set(status)


def test_a_log_model_is_also_given_in_the_original_unit():
    rows = exported_rows(fit(table(), "log(y) ~ a"))
    assert rows["Typical y"].values == pytest.approx(np.exp(rows["Fitted ln(y)"].values))


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("target", ["y", "won"])
def test_thousands_of_levels_go_to_fixest(target, tmp_path):
    rng = np.random.default_rng(0)
    store, x = np.arange(24_000) % 2_400, rng.normal(size=24_000)
    data = {"store": store.astype(str), "x": x, "y": x + store % 7 + rng.normal(size=len(x))}
    data["won"] = np.where(x + rng.logistic(size=len(x)) > 0, "yes", "no")
    result = fit(data, f"{target} ~ x + store", errors=Errors(ErrorKind.CLUSTER, "store"))
    with pytest.raises(Refusal, match="Copy it as R"):
        SCRIPTS["Python"](result, "rows.csv")
    if subprocess.run(["Rscript", "-e", "library(fixest)"], capture_output=True).returncode:
        pytest.skip("fixest is not installed")
    write_csv(exported_rows(result), tmp_path / "rows.csv")
    (tmp_path / "s.R").write_text(SCRIPTS["R"](result, "rows.csv") + "cat(coef(fit), fixest::se(fit))")
    ran = subprocess.run(["Rscript", "s.R"], cwd=tmp_path, capture_output=True, text=True, check=True)
    found = result.coefficients
    assert list(map(float, ran.stdout.split()[-2:])) == pytest.approx([found.estimate[1], found.se[1]], 1e-5)
