"""Us and the peers on the same work, in one run."""

import shutil
import statistics
import sys

import numpy as np
import pyqtgraph as pg
import statsmodels.api as sm
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from sklearn.linear_model import LinearRegression

from linreg_gui.document import Document
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model import ErrorKind, Errors, fit
from linreg_gui.model.checks.diagnostics import Diagnostics
from linreg_gui.model.teaching.generator import PRESETS, Generator
from linreg_gui.model.teaching.resampling import resample
from linreg_gui.present.tables.all_tables import TABLES
from linreg_gui.view_settings import ViewSettings
from tests.gui.user import spot

from . import inputs, peer_scripts
from .driver import running_app
from .timing import LINREG, median_seconds, milliseconds, output, print_header, print_row, process, seconds

MILLION = 1_000_000
FRAME = 0.016
LEFT, MIDDLE = Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton


def compare(work, ours, peer, theirs, goal, show=milliseconds):
    verdict = "" if theirs / ours >= goal else ", missed"
    print_row(work, show(ours), f"{peer} {show(theirs)}", f"{theirs / ours:.2f}", f"{goal:.2g}{verdict}")


def run(folder):
    if not shutil.which("Rscript"):
        sys.exit("R is needed: apt-get install r-base-core r-cran-data.table")
    path = inputs.plain_csv(folder, MILLION)
    for name in ("R_FIT", "R_DIAGNOSTICS"):
        (folder / name).write_text(getattr(peer_scripts, name))
    print_header("Work", "Ours", "Peer", "Times better", "Goal")
    _whole_process(folder, path)
    _launch()
    _model_api()
    _diagnostics(folder, path)
    with running_app() as driver:
        _opening(driver, folder, path)
        _frames(driver)


def _whole_process(folder, path):
    ours = process(*LINREG, "fit", path, "--formula", "y ~ .", times=5)
    r = process("Rscript", folder / "R_FIT", path)
    compare("`linreg fit`, 1M × 11 CSV, whole process", ours[0], "R", r[0], 1.5)
    python = process(sys.executable, "-c", peer_scripts.STATSMODELS_FIT, path, times=1)
    compare("The same", ours[0], "pandas + statsmodels", python[0], 2)
    compare("The same, peak memory", ours[1], "R", r[1], 1, lambda megabytes: f"{megabytes:.0f} MB")


def _launch():
    ours, bare = (
        process(sys.executable, "-c", script, times=9)[0]
        for script in (peer_scripts.OUR_WINDOW, peer_scripts.BARE_WINDOW)
    )
    compare("Launch to the first fitted plot", ours, "bare pyqtgraph window", bare, 1 / 1.4)


def _model_api():
    for rows, features in ((MILLION, 10), (300_000, 30), (100_000, 100)):
        data = inputs.numbers(rows, features)
        x, y = np.column_stack(list(data.values())[:-1]), data["y"]
        ours = median_seconds(lambda data=data: fit(data, "y ~ .").coefficients)
        work = f"`model.fit` with SE and p, {rows:,} × {features}"
        compare(work, ours, "scikit-learn", median_seconds(lambda x=x, y=y: LinearRegression().fit(x, y)), 2)
        theirs = median_seconds(lambda x=x, y=y: sm.OLS(y, sm.add_constant(x)).fit().pvalues, 3)
        compare("The same", ours, "statsmodels", theirs, 2)
    truth = Generator(n=50)
    result = fit(truth.table(), "y ~ x")
    compare(
        "Draw and fit 1,000 samples of 50",
        median_seconds(lambda: resample(result, truth, 1, 1_000)),
        "budget",
        0.05,
        1,
    )


def _diagnostics(folder, path):
    table, _ = read_spreadsheet(path)

    def everything():
        found = Diagnostics(fit(table, "y ~ ."))
        names = "press rstandard rstudent cooks dffits"
        tables = [TABLES[key](found.result) for key in ("anova1", "anova2", "vif", "tests")]
        robust = [found.result.standard_errors(Errors(ErrorKind(f"HC{i}"))) for i in range(4)]
        return robust, tables, [getattr(found, name) for name in names.split()]

    ours = median_seconds(everything)
    compare(
        "Fit and all diagnostics, 1M × 10",
        ours,
        "R",
        float(output("Rscript", folder / "R_DIAGNOSTICS", path)),
        2,
    )
    theirs = float(output(sys.executable, "-c", peer_scripts.STATSMODELS_DIAGNOSTICS, path))
    compare("The same", ours, "statsmodels", theirs, 2)


def _opening(driver, folder, path):
    def plotted():
        plots = driver.window.views.page("fit").canvas.plots
        return any(plot.cloud is not None and len(plot.cloud.x) == MILLION for plot in plots)

    r = statistics.median(float(output("Rscript", folder / "R_FIT", path)) for _ in range(3))
    for work, formula in (
        ("Open that CSV in the app, to a fitted plot", None),
        ("The same with all 10 features, to their overview", "y ~ ."),
    ):
        times = []
        for _ in range(3):
            driver.timed(driver.window.opener.generate)
            times.append(
                driver.timed(lambda formula=formula: driver.window.opener.open(path, formula), plotted)
            )
        compare(work, statistics.median(times), "R fread + lm + summary", r, 2)
    driver.timed(lambda: None)


def _frames(driver):
    state, views = driver.state, driver.window.views
    theirs = _pyqtgraph_pan()
    driver.timed(lambda: state.replace_document(Document.generated(Generator(n=MILLION))))
    canvas = views.page("fit").canvas
    view = canvas.viewport()
    middle = view.rect().center()

    def pan_closer():
        driver.timed(lambda: (canvas.reset_view(), canvas.plots[0].zoom(1.5)))
        return driver.drag(view, MIDDLE)

    for work, frame in (
        ("Pan", lambda: driver.drag(view, MIDDLE)),
        ("Pan, zoomed in,", pan_closer),
        ("Zoom", lambda: driver.frames(lambda i: canvas.plots[0].zoom(1.03 if i % 2 else 0.98))),
        ("Hover", lambda: driver.frames(lambda i: QTest.mouseMove(view, middle + QPoint(i, -40)))),
        ("Select", lambda: driver.drag(view, LEFT)),
    ):
        compare(f"{work} at 1M points, a frame", frame(), "pyqtgraph's pan", theirs, 15)
    cloud = Document.generated(Generator((10, 5), noise=100, n=MILLION))
    driver.timed(lambda: state.replace_document(cloud, ViewSettings(tab="plane")))
    orbit = driver.drag(views.page("plane").canvas.viewport(), LEFT)
    compare("Orbit at 1M points, a frame", orbit, "pyqtgraph's pan", theirs, 12)

    slider = driver.window.data_panel.generator.noise.slider
    for work, generator, tab in (("Fit", Generator(n=200), "fit"), ("3D", PRESETS["Two features"], "plane")):
        driver.timed(
            lambda g=generator, tab=tab: state.replace_document(Document.generated(g), ViewSettings(tab=tab))
        )
        handle = QPoint(
            7 + round((slider.width() - 14) * slider.value() / slider.maximum()), slider.height() // 2
        )
        frame = driver.drag(slider, LEFT, handle, (1, 0))
        compare(f"Drag a slider at n = 200, {work} view", frame, "one frame", FRAME, 1)
    driver.timed(
        lambda: state.replace_document(Document.generated(Generator(n=200)), ViewSettings(activity="move"))
    )
    table = state.document.table
    frame = driver.drag(view, LEFT, spot(canvas, table["x"].values[1], table["y"].values[1]), (-1, 1))
    assert state.document.table is not table
    compare("Drag a point at n = 200", frame, "one frame", FRAME, 1)


def _pyqtgraph_pan():
    table = Generator(n=MILLION).table()
    plot = pg.PlotWidget()
    plot.addItem(pg.ScatterPlotItem(table["x"].values, table["y"].values, size=3, pen=None))
    plot.resize(670, 500)
    plot.show()
    QTest.qWait(100)

    def pan():
        plot.getViewBox().translateBy(x=0.2)
        QApplication.processEvents()
        QApplication.processEvents()

    frame = statistics.median(seconds(pan) for _ in range(7))
    plot.close()
    return frame
