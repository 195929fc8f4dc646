"""Every feature, through the window and the command line, at three sizes."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import polars as pl
from PySide6.QtWidgets import QApplication, QFileDialog

from linreg_gui.model import ErrorKind, Errors, Split
from linreg_gui.model.shaping.recipes import RollUp

from . import inputs
from .driver import running_app
from .timing import LINREG, milliseconds, print_header, print_row, process

SIZES = (200, 100_000, 1_000_000)
# 500 columns by a million rows would be a 4 GB file, so the wide files have fewer rows.
WIDE_ROWS = {200: 600, 100_000: 10_000, 1_000_000: 100_000}
STAFF = "log(pay) ~ age + rating + region + years(hired)"
ORDERS = "log(price) + discount + footfall + line"


def run(folder):
    with running_app() as driver:
        # Once unrecorded, so that the table shows the work and not the imports behind first uses.
        list(_in_window(driver, folder, SIZES[0]))
        columns = [dict(_in_window(driver, folder, rows)) for rows in SIZES]
    _print("In the window (longest stall)", columns)
    _print("Command line, whole process (peak memory)", [dict(_commands(folder, rows)) for rows in SIZES])


def _print(title, columns):
    print_header(title, *(f"{rows:,} rows" for rows in SIZES))
    for work in columns[0]:
        print_row(work, *(column[work] for column in columns))


def _in_window(driver, folder, rows):
    for work, action in _steps(driver, folder, rows):
        took = driver.timed(action)
        assert driver.state.result is not None, driver.state.refusal
        if work:
            yield work, f"{milliseconds(took)} ({driver.stall * 1000:.0f})"


def _steps(driver, folder, rows):
    """(name, action) pairs. A step with no name only prepares the next."""
    window, state = driver.window, driver.state
    shaping = state.new_worker()

    def opening(path):
        return lambda: window.opener.open(path)

    def formula(text):
        return lambda: driver.set_formula(text)

    def view(**settings):
        return lambda: state.set_view(**settings)

    def saving(command, name):
        def save():
            with patch.object(QFileDialog, "getSaveFileName", return_value=(str(folder / name), "")):
                window.commands.actions[command].trigger()
                if dialog := QApplication.activeModalWidget():
                    dialog.accept()
                    QApplication.processEvents()

        return save

    def edited(label, change):
        return lambda: state.edit(label, change(state.document))

    def shaped(label, change):
        """The dialogs for steps work out their changes off the GUI thread."""
        return lambda: shaping.run(lambda _: change(state.document), partial(state.edit, label), state.report)

    yield "", view(tab="fit")
    yield "Open 11 number columns", opening(inputs.plain_csv(folder, rows))
    yield "Fit all 10 features", formula("y ~ .")
    yield "Test split", lambda: driver.edit(split=Split())
    yield "Undo", state.history.undo
    yield "Robust errors (HC3)", lambda: driver.edit(errors=Errors(ErrorKind.HC3))
    yield "Newey-West errors", lambda: driver.edit(errors=Errors(ErrorKind.NEWEY_WEST))
    yield "", lambda: driver.edit(errors=Errors())
    yield "Residuals", view(tab="residuals")
    yield "3D plane", view(tab="plane")
    yield "Predict", view(tab="predict")
    yield "Why this prediction", view(question="why")
    yield "Solve for a feature", view(question="solve")
    yield "", edited("Pin", lambda document: replace(document, pinned=(document.spec,)))
    yield "", formula("y ~ . - x10")
    yield "Compare, with cross-validation", view(tab="compare", compare_page="models")
    for page, name in (
        ("help", "Suggest"),
        ("ridge", "Ridge"),
        ("lasso", "Lasso"),
        ("huber", "Huber"),
    ):
        yield name, view(compare_page=page)
    yield "Data view", view(tab="data")
    yield "Sort the table", view(data_sort=["x1", False, False])
    yield "Furthest from the fit", view(data_sort=("Furthest", True, True))
    yield "Edit a cell", edited("Edit", lambda document: document.with_cells([(3, "x2", 1.5)]))
    yield "", view(tab="fit")
    yield "Select half the rows", lambda: state.select(np.arange(rows) % 2 == 0)
    yield "Exclude them", window.status.selection.exclude
    yield "Save the project", saving("save_as", f"{rows}.linreg")
    yield "Open the project", opening(folder / f"{rows}.linreg")
    yield "Word report", saving("report", f"{rows}.docx")
    yield "Export the rows", saving("export_rows", f"{rows}.csv")

    correlated = folder / f"correlated-{rows}.csv"
    pl.DataFrame(inputs.numbers(rows, 10, 0.999999)).write_csv(correlated, float_precision=6)
    yield "", opening(correlated)
    yield "Fit 10 near-identical features", formula("y ~ .")
    yield "Open German cp1252, with € and dates", opening(inputs.german_csv(folder, rows))
    yield "Open IDs, text, dates and gaps", opening(inputs.staff_csv(folder, rows))
    yield "Fit a log, a category and a date", formula(STAFF)
    yield "A category's means", view(focus="region")
    yield "Fit by group", view(focus="age", by="region")
    yield "DFBETAS", view(picture="tables", table="dfbetas")
    yield "", view(focus=None, by=None, picture=None)
    yield "Clustered errors", lambda: driver.edit(errors=Errors(ErrorKind.CLUSTER, "team"))
    yield "", lambda: driver.edit(errors=Errors())
    yield "Add a 200-level category", formula(f"{STAFF} + team")
    yield "Flexible curve", formula("log(pay) ~ spline(age, 4) + rating + region")
    yield "New column: a month", shaped("Add", lambda d: d.with_column("M", "month(hired)").with_feature("M"))
    yield "Roll up by date and team", shaped("Roll up", lambda d: d.with_recipe(RollUp(("hired", "team"))))
    yield "New column: a lag", shaped("Add", lambda d: d.with_column("Before", "lag(pay, 1, hired, team)"))
    yield "", opening(inputs.orders_csv(folder, rows))
    yield "Orders, with a store for every 50 rows", formula(f"log(units) ~ {ORDERS} + store")
    yield "The stores' means", view(focus="store")
    yield "", view(focus=None)
    yield "Logistic on the orders, with the stores", formula(f"returned ~ {ORDERS} + store")
    yield "The same without them", formula(f"returned ~ {ORDERS}")
    yield "Compare by log loss", view(tab="compare", compare_page="models")
    yield "What would help a logistic fit?", view(compare_page="help")
    yield "", view(tab="fit")
    yield (
        "Open 500 columns (600, 10,000 and 100,000 rows)",
        opening(inputs.plain_csv(folder, WIDE_ROWS[rows], 499)),
    )
    yield "Fit all 499", formula("y ~ .")
    yield "", opening(inputs.plain_csv(folder, rows))
    yield "", formula("y ~ x1")
    yield "Correlation as rectangles", view(activity="products")
    yield "Show the working", view(activity="working")
    yield "Shuffle 10 times", view(activity="shuffle", samples=10)
    yield "", view(activity=None, samples=None)
    yield "", window.opener.generate


def _commands(folder, rows):
    plain, staff = inputs.plain_csv(folder, rows), inputs.staff_csv(folder, rows)
    every = ("--formula", "y ~ .")
    for work, arguments in {
        "`inspect`": ("inspect", plain),
        "`fit`": ("fit", plain, *every),
        "`fit --full`": ("fit", plain, *every, "--full"),
        "`fit`, German cp1252": ("fit", inputs.german_csv(folder, rows), "--formula", STAFF),
        "`fit`, 200 levels, HC3": ("fit", staff, "--formula", f"{STAFF} + team", "--errors", "hc3"),
        "`fit`, 500 columns (600, 10,000 and 100,000 rows)": (
            "fit",
            inputs.plain_csv(folder, WIDE_ROWS[rows], 499),
            *every,
        ),
        "`fit`, rolled up with a lag": (
            *("fit", staff, "--roll-up", "hired", "--column", "Before = lag(pay, 1, hired)"),
            *("--formula", "pay ~ Before"),
        ),
        "`predict`": ("predict", plain, plain, *every),
        "`predict --ahead 12`": ("predict", staff, "--formula", STAFF, "--ahead", 12),
        "`report`": ("report", plain, *every, "-o", folder / "report.docx", "--replace"),
        "`generate`": ("generate", "--rows", rows),
    }.items():
        took, megabytes = process(*LINREG, *arguments, times=1)
        yield work, f"{milliseconds(took)} ({megabytes:,.0f} MB)"
