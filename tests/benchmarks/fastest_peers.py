"""Us beside fixest and polars-ols, the fastest peers, on the same files in one run."""

import os
import sys
from functools import partial

import polars as pl

from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import ErrorKind, Errors, fit

from . import inputs
from .peers import MILLION, compare
from .timing import LINREG, median_seconds, output, print_header, process

RSCRIPT = os.environ.get("FIXEST_RSCRIPT", "Rscript")
NUMBERS = "log(price) + discount + footfall"
# Each model's formula, and fixest's call for it. That absorbs both categories, which is its quickest way.
MODELS = {
    "10 features": ("y ~ .", f"feols(y ~ {' + '.join(f'x{j + 1}' for j in range(10))}, d)"),
    "Orders with 20,000 stores, clustered": (
        f"log(units) ~ {NUMBERS} + line + store",
        f"feols(log(units) ~ {NUMBERS} | line + store, d, cluster = ~store)",
    ),
    "Logistic on the orders, with 20,000 stores, clustered": (
        f"returned ~ {NUMBERS} + line + store",
        f"feglm(returned == 'yes' ~ {NUMBERS} | line + store, d, 'logit', cluster = ~store)",
    ),
    "Logistic on the orders, without the stores": (
        f"returned ~ {NUMBERS} + line",
        f"feglm(returned == 'yes' ~ {NUMBERS} | line, d, 'logit', vcov = 'iid')",
    ),
}
# Given a number of runs, a script prints the median seconds of the fit alone, then its first slope and SE.
FIXEST = """
suppressMessages({{library(data.table); library(fixest)}}); setDTthreads(0); setFixest_nthreads(0)
arguments <- commandArgs(TRUE); d <- fread(arguments[1])
work <- function() coeftable({call})
if (length(arguments) == 1) print(work()) else {{
  times <- replicate(as.integer(arguments[2]), system.time(work())[["elapsed"]])
  found <- work(); first <- match(TRUE, rownames(found) != "(Intercept)")
  cat(median(times), sprintf("%.12g", unlist(found[first, 1:2])))
}}
"""
POLARS_OLS = """
import statistics, sys, timeit, polars as pl, polars_ols
d = pl.read_csv(sys.argv[1])
model = pl.col("y").least_squares.ols(*map(pl.col, d.columns[:-1]), add_intercept=True, mode="statistics")
if len(sys.argv) == 2:
    print(d.select(model))
else:
    print(statistics.median(timeit.repeat(lambda: d.select(model), number=1, repeat=int(sys.argv[2]))))
"""


def _to_arrays(path):
    """What a fit needs, by polars alone: an array for each column, with codes for text."""
    frame = pl.read_csv(path).with_columns(pl.col(pl.String).cast(pl.Categorical).to_physical())
    return [column.to_numpy() for column in frame]


def _reading(folder):
    for work, make, most in (
        ("11 number columns", inputs.plain_csv, 1.5),
        ("the orders", inputs.orders_csv, 2),
    ):
        path = make(folder, MILLION)
        ours, theirs = (median_seconds(partial(read, path)) for read in (read_spreadsheet, pl.read_csv))
        compare(f"Reading {work}", ours, "polars' parse", theirs, round(1 / most, 2))
        compare("The same", ours, "its parse, codes and arrays", median_seconds(partial(_to_arrays, path)), 1)


def run(folder):
    print_header("Work, on a million rows", "Ours", "Peer", "Times better", "Goal")
    _reading(folder)
    for i, (work, (formula, call)) in enumerate(MODELS.items()):
        path = inputs.orders_csv(folder, MILLION) if i else inputs.plain_csv(folder, MILLION)
        script, peer = folder / "fixest.R", call.partition("(")[0]
        script.write_text(FIXEST.format(call=call))
        clustered = "cluster" in call
        errors = Errors(ErrorKind.CLUSTER, "store") if clustered else Errors()
        table, _ = read_spreadsheet(path)

        def ours(table=table, formula=formula, errors=errors):
            return fit(table, formula, errors=errors).coefficients

        alone = median_seconds(ours)
        theirs, slope, se = map(float, output(RSCRIPT, script, path, 5).split())
        # fixest leaves levels that lie within a cluster out of its degrees of freedom, so its SE is 1% less.
        assert abs(ours().estimate[1] - slope) < se / 1_000 and abs(ours().se[1] / se - 1) < 0.015
        compare(f"{work}: the fit alone", alone, peer, theirs, 2)
        if not i:
            compare(
                "The same", alone, "polars-ols", float(output(sys.executable, "-c", POLARS_OLS, path, 5)), 2
            )
        flags = ("--cluster", "store") if clustered else ()
        whole = process(*LINREG, "fit", path, "--formula", formula, *flags, times=5)
        peers = {f"fread + {peer}": (RSCRIPT, script)} | (
            {} if i else {"polars-ols": (sys.executable, "-c", POLARS_OLS)}
        )
        for name, command in peers.items():
            seconds, megabytes = process(*command, path, times=5)
            compare("Its whole process", whole[0], name, seconds, 1.3)
            compare("Its peak memory", whole[1], name, megabytes, 1, lambda size: f"{size:.0f} MB")
