"""How often the checks warn, on seeded simulations: python tests/benchmarks/check_rates.py [N ...]"""

import sys

import numpy as np

from linreg_gui.model import fit
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.present.checks.check import Status, Topic
from linreg_gui.present.checks.checks import run_checks

# Rows, and how many data sets of that size.
RUNS = {30: 200, 200: 100, 1_000: 50, 100_000: 10}
# Each kind of data, and the warning it should get. None counts any warning at all.
KINDS = {
    "Well-behaved": None,
    "Trivially curved and fanned": None,
    "Curved": Topic.CURVE,
    "Fanned": Topic.SPREAD,
    "Outlier-driven": Topic.INFLUENCE,
    "Skewed": Topic.NORMALITY,
    "Autocorrelated": Topic.SERIAL,
    "Grouped": Topic.GROUPS,
}


def simulate(kind, n, seed):
    """One to three numeric features, every fourth set with a yes/no too, and unused columns beside them."""
    rng = np.random.default_rng([seed, n])
    draw = rng.standard_normal if seed % 2 else lambda size: rng.uniform(-(3**0.5), 3**0.5, size)
    features = {f"x{j}": draw(n) for j in range(1 + seed % 3)}
    x, noise = features["x0"], rng.standard_normal(n)
    mean = 50 + 2 * sum(features.values())
    if seed % 4 == 0:
        features["g"] = np.arange(n) % 3 == 0
        mean += features["g"]
    if kind == "Trivially curved and fanned":
        noise = noise * np.exp(0.03 * x) + 0.03 * x**2
    elif kind == "Curved":
        noise += 0.5 * x**2
    elif kind == "Fanned":
        noise *= np.exp(0.4 * x)
    elif kind == "Outlier-driven":
        noise[np.argsort(x)[-rng.integers(1, 4) :]] = -8
    elif kind == "Skewed":
        noise = rng.exponential(size=n)
    elif kind == "Autocorrelated":
        noise = np.convolve(noise, 0.6 ** np.arange(30))[:n]
    unused = {"id": np.arange(n), "region": rng.choice(list("abcd"), n), "person": rng.permutation(n) // 5}
    if kind == "Grouped":
        noise += rng.standard_normal(n)[unused["person"]]
    # Every other set is a daily series, and the rest are scattered events.
    days = (
        np.arange(n)
        if kind == "Autocorrelated" or (seed % 2 and kind != "Grouped")
        else rng.integers(0, 900, n)
    )
    unused["date"] = np.datetime64("1900-01-01") + days.astype("m8[D]")
    return {**features, **unused, "y": mean + noise}, f"y ~ {' + '.join(features)}"


def rate(kind, n, runs):
    hits = 0
    for seed in range(runs):
        checks = run_checks(Diagnostics(fit(*simulate(kind, n, seed))))
        # Skew in a long table is reported, but as doing little harm.
        counted = (Status.WARNING, Status.ALLOWED) if kind == "Skewed" else (Status.WARNING,)
        hits += any(check.status in counted and KINDS[kind] in (None, check.topic) for check in checks)
    return hits / runs


if __name__ == "__main__":
    sizes = [int(n) for n in sys.argv[1:]] or list(RUNS)
    print("| Rows |", " | ".join(f"{n:,}" for n in sizes), "|\n|" + " --- |" * (len(sizes) + 1))
    print("| Data sets of each kind |", " | ".join(str(RUNS[n]) for n in sizes), "|")
    for kind in KINDS:
        print(f"| {kind} |", " | ".join(f"{rate(kind, n, RUNS[n]):.0%}" for n in sizes), "|", flush=True)
