"""`linreg-gui --self-check FOLDER`: use every lazily loaded part of a build, where there may be no Python.

It writes result.txt, its files and a screenshot of each tab into the folder, and nothing anywhere else.
"""

import argparse
import importlib
import io
import json
import pkgutil
import sys
import time
import traceback
import zipfile
from contextlib import redirect_stdout
from pathlib import Path

import linreg_gui
from linreg_gui import cli

AREAS = (41, 52, 58, 63, 70, 77, 85, 94, 108, 120, 131, 150)
HEADER = ("Größe", "Pièces", "Prix")
# Pairs of homes lie equally far above and below 7 + 2 area + 5 rooms, so that is the fit.
ROWS = [
    (area, 1 + i % 4, 7 + 2 * area + 5 * (1 + i % 4) + side * (2 + 7 * i % 19))
    for side in (-1, 1)
    for i, area in enumerate(AREAS)
]
FORMULA = "Prix ~ Größe + Pièces"


def expect(holds: object, what: str) -> None:
    if not holds:
        raise RuntimeError(f"Expected {what}")


def command(*arguments: str | Path) -> str:
    with redirect_stdout(io.StringIO()) as printed:
        expect(cli.main(list(map(str, arguments))) == 0, f"linreg {arguments[0]} to succeed")
    return printed.getvalue()


def expect_fit(path: Path) -> None:
    found = json.loads(command("fit", path, "--formula", FORMULA, "--json"))["coefficients"]["estimate"]
    expect([round(value, 8) for value in found] == [7, 2, 5], f"7, 2 and 5, not {found}")


def import_every_module(folder: Path) -> None:
    for module in pkgutil.walk_packages(linreg_gui.__path__, "linreg_gui."):
        if not module.name.endswith("__main__"):
            importlib.import_module(module.name)


def write_samples(folder: Path) -> None:
    lines = [HEADER, *((f"{area},0", rooms, price) for area, rooms, price in ROWS)]
    (folder / "homes.csv").write_text("".join(f"{a};{b};{c}\n" for a, b, c in lines), encoding="cp1252")

    cells = [[f'<c t="inlineStr"><is><t>{name}</t></is></c>' for name in HEADER]]
    cells += [[f"<c><v>{value}</v></c>" for value in row] for row in ROWS]
    rows = "".join(f"<row>{''.join(row)}</row>" for row in cells)
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="a" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'
    with zipfile.ZipFile(folder / "homes.xlsx", "w") as book:
        book.writestr("_rels/.rels", link.format("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", link.format("worksheet", "worksheets/sheet1.xml"))
        sheets = '<sheets><sheet name="Homes" sheetId="1" r:id="a"/></sheets>'
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}">{sheets}</workbook>')
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")


def fit_a_cp1252_file_and_a_workbook(folder: Path) -> None:
    expect_fit(folder / "homes.csv")
    expect_fit(folder / "homes.xlsx")


def write_reports_and_a_project(folder: Path) -> None:
    fit = ("report", folder / "homes.csv", "--formula", FORMULA)
    for option, name, mark in (
        ("-o", "report.docx", b"word/media/"),
        ("-o", "report.pdf", b"/FontDescriptor"),
        ("-o", "report.html", "Pièces".encode()),
        ("--plot", "plot.svg", b"<svg"),
        ("--plot", "plot.png", b"PNG"),
        ("--rows", "rows.csv", "Größe".encode()),
        ("--rows", "rows.xlsx", b"xl/worksheets/"),
        ("--project", "homes.linreg", b"PK"),
    ):
        command(*fit, option, folder / name)
        expect(mark in (folder / name).read_bytes(), f"{mark} in {name}")
    expect_fit(folder / "homes.linreg")


def use_the_window(folder: Path) -> None:
    from linreg_gui.gui import launch
    from linreg_gui.gui.desktop.application import Application
    from linreg_gui.gui.runtime.user_folders import log_file
    from linreg_gui.gui.window.main_window import MainWindow

    def drive(app: Application) -> int:
        (window,) = (widget for widget in app.topLevelWidgets() if isinstance(widget, MainWindow))

        window.opener.may_discard = lambda: True

        def settle() -> None:
            quiet = 0
            while quiet < 10:
                app.processEvents()
                time.sleep(0.01)
                quiet = quiet + 1 if window.state.is_idle else 0

        for name in ("homes.csv", "homes.xlsx") * 4:
            settle()
            equation = window.headline.equation.text()
            expect("Pièces" in equation, f"the equation of the file, not {equation}")
            window.opener.open(folder / name, FORMULA)
        settle()
        expect(not window.windowIcon().pixmap(32).isNull(), "an icon")
        for tab in window.views.titles:
            window.state.set_view(tab=tab)
            settle()
            expect(window.grab().save(str(folder / f"{tab}.png")), "a screenshot")
        for key in ("manual", "about"):
            window.commands.actions[key].trigger()
            settle()
        window.close()
        return 0

    Application.exec = drive
    expect(launch.main([str(folder / "homes.csv"), "--formula", FORMULA]) == 0, "the window to start")
    log = log_file().read_text(encoding="utf-8")
    expect("Traceback" not in log, f"no errors, but:\n{log}")


# The window comes first, so that it loads the libraries as it does for a user.
STEPS = (use_the_window, fit_a_cp1252_file_and_a_workbook, write_reports_and_a_project, import_every_module)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--self-check", metavar="FOLDER", type=Path)
    folder = parser.parse_args().self_check.resolve()
    # As for a portable copy that lives in the folder, the user's own settings stay out of it.
    (folder / "portable").mkdir(parents=True, exist_ok=True)
    sys.executable = str(folder / "linreg-gui")
    write_samples(folder)
    failures = 0
    with (folder / "result.txt").open("w", encoding="utf-8", buffering=1) as result:
        for step in STEPS:
            try:
                step(folder)
                outcome = "ok"
            except Exception:
                failures += 1
                outcome = f"FAILED\n{traceback.format_exc()}"
            for stream in filter(None, (result, sys.stdout)):
                print(f"{step.__name__.replace('_', ' ')}: {outcome}", file=stream)
    return min(failures, 1)
