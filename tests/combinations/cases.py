"""Seeded models, drawn from every kind of column, term and option, each with statsmodels' answer.

A new feature joins by one entry in TERMS, TARGETS or ERRORS. Every model has the plain feature b.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.model_selection import train_test_split

SHOPS, WEEKS = 6, 44
MONTHS = ("Jan", "Feb", "Mar", "Apr")


def make_frame(rng):
    n = SHOPS * WEEKS
    frame = pd.DataFrame(
        {
            "shop": np.repeat([f"S{i}" for i in range(SHOPS)], WEEKS),
            "week": np.tile(pd.date_range("2023-01-02", periods=WEEKS, freq="7D"), SHOPS),
            "a": rng.uniform(1, 9, n).round(2),
            "b": rng.normal(0, 2, n).round(3),
            "unit cost": rng.uniform(800, 4000, n).round(2),
            "share": rng.uniform(5, 60, n).round(1),
            "g": rng.choice(["R&D", "<b>North</b>", "=East", "Süd"], n),
            "season": rng.choice(MONTHS, n),
            "code": rng.choice([4, 6, 12], n),
            "ok": rng.random(n) < 0.4,
            "w": rng.integers(1, 5, n),
        }
    )
    signal = 0.8 * frame.b + 0.4 * frame.a + 1.5 * (frame.g == "R&D") - frame.ok
    frame["y"] = (25 + signal + rng.normal(size=n) * (1 + frame.a / 6)).round(2)
    frame["paid"] = np.where(rng.logistic(size=n) < (signal - 2) / 2, "yes", "no")
    frame["won"] = (frame.paid == "yes").astype(int)
    for name in ("a", "share", "y"):
        frame.loc[rng.choice(n, 5), name] = np.nan
    frame["Before"] = frame.groupby("shop").a.shift()
    frame["Step"] = frame.share - frame.groupby("shop").share.shift(2)
    return frame.sample(frac=1, random_state=rng).reset_index(drop=True)


def as_csv(frame, european):
    """As a spreadsheet saves it, with money, percents and its country's marks."""
    cells = frame.drop(columns=["Before", "Step"])
    marks = str.maketrans(",.", ".,") if european else {}
    cells["unit cost"] = [f"${cost:,.2f}".translate(marks) for cost in frame["unit cost"]]
    cells["share"] = ["" if np.isnan(share) else f"{share}%".translate(marks) for share in frame.share]
    return cells.to_csv(index=False, sep=";" if european else ",", decimal="," if european else ".")


def dummies(values):
    return pd.get_dummies(values, drop_first=True, dtype=float).to_numpy()


def natural_spline(x, fitted, df):
    knots = np.quantile(x[fitted], np.linspace(0, 1, df + 1))
    cubes = [
        (np.maximum(x - k, 0) ** 3 - np.maximum(x - knots[-1], 0) ** 3) / (knots[-1] - k) for k in knots[:-1]
    ]
    return np.column_stack([x, *(cube - cubes[-1] for cube in cubes[:-1])])


def with_products(x, levels):
    return np.column_stack([x, levels, levels * x.to_numpy()[:, None]])


def days(frame):
    return (frame.week - pd.Timestamp("2023-06-01")).dt.days


# By the columns that they use, so that a model takes one at most from each group. Each has its spelling, its
# columns given the frame and the fitted rows, and any --column that it needs.
TERMS = {
    ("a", "g"): [
        ("a + g", lambda f, _: np.column_stack([f.a, dummies(f.g)]), None),
        ("log(a)*g", lambda f, _: with_products(np.log(f.a), dummies(f.g)), None),
        ("a + I(a**2) + g", lambda f, _: np.column_stack([f.a, f.a**2, dummies(f.g)]), None),
        ("spline(a, 3) + g", lambda f, at: np.column_stack([natural_spline(f.a, at, 3), dummies(f.g)]), None),
        (
            "Before + g",
            lambda f, _: np.column_stack([f.Before, dummies(f.g)]),
            "Before = lag(a, 1, week, shop)",
        ),
    ],
    ("share",): [
        ("share", lambda f, _: f.share, None),
        ("sqrt(share)", lambda f, _: np.sqrt(f.share), None),
        ("Step", lambda f, _: f.Step, "Step = change(share, 2, week, shop)"),
        ("High", lambda f, _: (f.share > 30).where(f.share.notna()), "High = IF(share > 30, 1, 0)"),
        ("Band", lambda f, _: (f.share >= 25).where(f.share.notna()), "Band = bands(share, 25)"),
        ("Filled", lambda f, _: f.share.fillna(f.share.median()), "Filled = fill(share)"),
    ],
    ("unit cost", "ok"): [
        ("`unit cost` + ok", lambda f, _: f[["unit cost", "ok"]] / [1000, 1], None),
        ("`unit cost`*ok", lambda f, _: with_products(f["unit cost"] / 1000, dummies(f.ok)), None),
        ("Dear", lambda f, _: f["unit cost"].clip(lower=2000) / 1000, "Dear = max(`unit cost`, 2000)"),
    ],
    ("week",): [
        ("week", lambda f, _: days(f) / 100, None),
        ("years(week)", lambda f, _: days(f) / 100, None),
        ("Quarter", lambda f, _: dummies(f.week.dt.quarter), "Quarter = quarter(week)"),
    ],
    ("code",): [("code", lambda f, _: f.code, None), ("C(code)", lambda f, _: dummies(f.code), None)],
    ("season",): [
        ("season", lambda f, _: dummies(f.season), None),
        ("Time", lambda f, _: dummies(f.season), "Time = rename(season)"),
        (
            "season",
            lambda f, _: dummies(f.season.replace("Feb", "Jan")),
            'season = merge(season, "Jan", "Feb")',
        ),
    ],
    ("shop",): [("shop", lambda f, _: dummies(f.shop), None)],
}
# Each target's values, the way back to its own units, and its flags.
TARGETS = {
    "y": (lambda f: f.y, lambda v: v, ()),
    "log(y)": (lambda f: np.log(f.y), np.exp, ()),
    "sqrt(y)": (lambda f: np.sqrt(f.y), np.square, ()),
    "paid": (lambda f: f.won, lambda v: v, ()),
    "won": (lambda f: f.won, lambda v: v, ("--logistic",)),
}
ERRORS = ("classical", "classical", "hc0", "hc1", "hc3", "cluster", "newey-west")


@dataclass
class Case:
    frame: pd.DataFrame
    csv: str
    flags: list[str]
    target: str
    # The oracle's design for every row, with b in column 1, the rows that it fitted, and its fit.
    x: np.ndarray
    fitted: np.ndarray
    oracle: object
    slope_error: float
    level: float
    is_absorbed: bool

    @property
    def is_logistic(self):
        return self.target in ("paid", "won")

    @property
    def slope(self):
        return self.oracle.params[1], self.slope_error

    def predictions(self):
        """For every row, in the target's own units."""
        return TARGETS[self.target][1](self.oracle.predict(self.x))


@cache
def draw(seed):
    rng = np.random.default_rng(seed)
    frame = make_frame(rng)
    target = list(TARGETS)[seed % len(TARGETS)]
    values, _, flags = TARGETS[target]
    errors, logistic = ERRORS[seed % len(ERRORS)], target in ("paid", "won")
    groups = [key for key in TERMS if key == ("a", "g") or rng.random() < 0.45]
    terms = [TERMS[key][rng.integers(len(TERMS[key]))] for key in groups]
    level = float(rng.choice([0.9, 0.95]))
    flags = [*flags, "--formula", " + ".join([f"{target} ~ b", *(term[0] for term in terms)])]
    flags += [part for _, _, column in terms if column for part in ("--column", column)] + [
        "--level",
        str(level),
    ]

    def design(rows):
        parts = (np.asarray(columns(frame, rows), float) for _, columns, _ in terms)
        return np.column_stack([np.ones(len(frame)), frame.b, *parts])

    y = values(frame).to_numpy(float)
    fitted = np.isfinite(design(frame.a.notna()).sum(axis=1) + y)
    # As in R, rows with a gap count towards a spline's knots, up to the last that has a target.
    incomplete = ~fitted & frame.a.notna().to_numpy() & (np.arange(len(y)) <= np.flatnonzero(y == y)[-1])
    if rng.random() < 0.4:
        fitted &= (frame.b > -3).to_numpy()
        incomplete &= (frame.b > -3).to_numpy()
        flags += ["--where", "b>-3"]
    if rng.random() < 0.3:
        fitted[train_test_split(np.flatnonzero(fitted), test_size=0.2, random_state=3)[1]] = False
        flags += ["--test-size", "0.2", "--seed", "3"]
    elif seed % 4 == 1 and ("week",) not in groups:
        fitted &= (frame.week < frame.week[fitted].nlargest(-(-fitted.sum() // 8)).min()).to_numpy()
        flags += ["--test-size", "0.125", "--test-last", "week"]
    if rng.random() < 0.4:
        fitted[[2, 10, 11, 12]] = incomplete[[2, 10, 11, 12]] = False
        flags += ["--exclude", "4,12-14"]
    flags += ["--reference", "g=R&D"] if rng.random() < 0.3 else []
    weights = rng.choice(["", "", "precisions", "survey", "counts"])
    # A split of counts goes case by case, so it has no whole rows to hand to the oracle.
    if weights == "counts" and (errors != "classical" or "--test-size" in flags):
        weights = ""
    flags += ["--weights", "w", "--weights-are", weights] if weights else []
    flags += ["--cluster", "shop"] if errors == "cluster" else ["--errors", errors]
    flags += ["--lag", "2"] if errors == "newey-west" else []
    errors = "hc1" if (weights, errors) == ("survey", "classical") else errors
    x = design(fitted if "--test-size" in flags else fitted | incomplete)
    oracle = _fit(frame[fitted], x[fitted], y[fitted], logistic, weights, errors)
    return Case(frame, as_csv(frame, seed % 3 == 0), flags, target, x, fitted, *oracle, level, seed % 2 == 1)


def _fit(rows, x, y, logistic, weights, errors):
    w = rows.w.to_numpy(float) if weights else np.ones(len(y))
    if weights == "counts":
        x, y, w = np.repeat(x, rows.w, axis=0), np.repeat(y, rows.w), np.ones(rows.w.sum())
    model = sm.GLM(y, x, sm.families.Binomial(), var_weights=w) if logistic else sm.WLS(y, x, w)
    found = model.fit(tol=1e-13) if logistic else model.fit()
    if errors == "classical":
        return found, found.bse[1]
    mean = found.predict(x)
    working = w * mean * (1 - mean) if logistic else w
    bread = np.linalg.inv(x.T @ (x * working[:, None]))
    leverage = working * np.einsum("ij,jk,ik->i", x, bread, x)
    meat = _meat(rows, x * (w * (y - mean))[:, None], leverage, errors)
    return found, np.sqrt((bread @ meat @ bread)[1, 1])


def _meat(rows, scores, leverage, errors):
    """The middle of each sandwich, by its definition."""
    n, k = scores.shape
    same_shop = rows.shop.to_numpy()[:, None] == rows.shop.to_numpy()
    turn = rows.groupby("shop").week.rank().to_numpy()
    linked = {
        "hc0": np.eye(n),
        "hc1": np.eye(n) * n / (n - k),
        "hc3": np.diag(1 / (1 - leverage) ** 2),
        "cluster": same_shop * SHOPS / (SHOPS - 1) * (n - 1) / (n - k),
        "newey-west": same_shop * np.maximum(1 - np.abs(turn[:, None] - turn) / 3, 0),
    }[errors]
    return scores.T @ linked @ scores
