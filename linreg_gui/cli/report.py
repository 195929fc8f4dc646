"""`linreg report`: write the report, and anything else that the window can save."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path

from linreg_gui.document import Document
from linreg_gui.files.atomic import replacing
from linreg_gui.files.export.code import SCRIPTS
from linreg_gui.files.export.file_names import (
    PLOT_KINDS,
    PROJECT_SUFFIX,
    REPORT_KINDS,
    TABLE_KINDS,
    file_stem,
    is_project,
    is_workbook,
)
from linreg_gui.files.export.workbook import write_rows
from linreg_gui.files.project import Project, read_project, write_project
from linreg_gui.files.second_file.replace_data import with_new_data
from linreg_gui.model.answers.features import feature_named
from linreg_gui.model.fitting.fit import fit_spec
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.wording import listed
from linreg_gui.present.report.content import ReportDraft
from linreg_gui.present.report.sheets import beside_rows
from linreg_gui.present.results.changes import data_changes, model_changes
from linreg_gui.view_settings import DEFAULT_VIEW, ViewSettings

from . import modelling, writing

_LANGUAGES = {".py": "Python", ".r": "R"}


def add_parser(subparsers: argparse._SubParsersAction) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write a report, a plot, the rows, a script or a project",
        description="Fit a model to FILE and write it up. With nothing named to write, it is a Word report.",
    )
    modelling.add_arguments(parser)
    parser.add_argument("--new-data", metavar="NEW", type=Path, help="run FILE's analysis on this file")
    add = parser.add_argument_group("what to write").add_argument
    add("-o", "--output", metavar="REPORT", type=_ending(REPORT_KINDS), help=", ".join(REPORT_KINDS))
    add("--plot", type=_ending(PLOT_KINDS), help=", ".join(PLOT_KINDS))
    add(
        "--rows",
        type=_ending(TABLE_KINDS),
        help="every row with its fit: a .csv, or an .xlsx with results too",
    )
    add("--script", type=_ending(_LANGUAGES), help="a .py or .R script that fits the model to --rows")
    add("--project", type=_ending([PROJECT_SUFFIX]), help=f"a {PROJECT_SUFFIX} project to open in the window")
    writing.add_marks(add)
    say = parser.add_argument_group(
        "the report (a project has its own choices, which these replace)"
    ).add_argument
    say("--focus", metavar="FEATURE", help="the feature that it is about")
    say("--by", metavar="COLUMN", help="fit each of this column's groups by itself")
    say("--title")
    say("--note", help="a note for page one")
    say("--include", metavar="PART", action="append", default=[], help="such as forecast, furthest or anova2")
    say("--omit", metavar="PART", action="append", default=[], help="such as checks or coefficients")
    writing.add_arguments(parser)
    parser.set_defaults(run=run)


def _ending(suffixes: Collection[str]) -> Callable[[str], Path]:
    def path(text: str) -> Path:
        if Path(text).suffix.lower() not in suffixes:
            raise argparse.ArgumentTypeError(f"{text} must end in {' or '.join(suffixes)}")
        return Path(text)

    return path


def _with_choices(
    args: argparse.Namespace, document: Document, result: Result, view: ViewSettings
) -> ViewSettings:
    focus = args.focus and feature_named(result, args.focus).name
    asked = {
        "focus": focus,
        "by": args.by and result.table[args.by].name,
        "report_title": args.title,
        "report_note": args.note,
    }
    view = view.changed(**{key: value for key, value in asked.items() if value})
    view = view.changed(picture=None) if args.focus or args.by else view
    if not (ticks := dict.fromkeys(args.include, True) | dict.fromkeys(args.omit, False)):
        return view
    known = [part.key for part in ReportDraft(document, result, view).parts]
    if unknown := [key for key in ticks if key not in known]:
        raise Refusal(
            f"This report has no part called {unknown[0]}. It can have {listed(known, len(known))}."
        )
    return view.changed(report_parts={**(view.report_parts or {}), **ticks})


def run(args: argparse.Namespace) -> None:
    if args.script and (not args.rows or is_workbook(args.rows)):
        raise Refusal("A script reads the exported rows, so --script needs --rows with a .csv file.")
    document = first = modelling.read_document(args)
    view = read_project(args.file).view if is_project(args.file) else DEFAULT_VIEW
    if args.new_data:
        document = modelling.with_periods(with_new_data(first, args.new_data), args)
        print(*data_changes(first, document), *model_changes(first, document), sep="\n", file=sys.stderr)
    paths = [path for path in (args.output, args.plot, args.rows, args.script, args.project) if path]
    if not paths:
        args.output = Path(f"{file_stem(document)} report.docx")
        paths = [args.output]
    if len({path.resolve() for path in paths}) < len(paths):
        raise Refusal("The report and the plot need different names.")
    for path in paths:
        writing.check(args, path, [first, document])
    result = fit_spec(document.table, document.spec)
    view = _with_choices(args, document, result, view)
    if args.output or args.plot:
        from linreg_gui.gui.exporting.headless import draw_files

        draw_files(document, result, view, args.output, args.plot)
    if args.rows:
        write_rows(args.rows, result, args.marks, partial(beside_rows, result, view))
    if args.script:
        script = SCRIPTS[_LANGUAGES[args.script.suffix.lower()]](result, args.rows.name, *args.marks)
        with replacing(args.script) as file:
            file.write(script.encode())
    if args.project:
        write_project(Project(document, view), args.project)
    print(*(f"Saved {path}" for path in paths), sep="\n")
