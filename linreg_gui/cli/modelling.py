"""The flags that say which model to fit, shared by every command that fits one."""

from __future__ import annotations

import argparse
from dataclasses import replace
from functools import reduce

import numpy as np

from linreg_gui.document import Document
from linreg_gui.files.export.file_names import is_project
from linreg_gui.model.fitting.event import has_event
from linreg_gui.model.fitting.fit import newey_west, read_formula
from linreg_gui.model.fitting.row_selection import level_position
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.row_filter import read_condition
from linreg_gui.model.formulas.spec import ErrorKind, Errors, Spec, Split, WeightKind
from linreg_gui.model.notices import Notice, notice
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping import shaped_table
from linreg_gui.model.shaping.following import part_period_mask
from linreg_gui.model.table import Table

from . import reading, shaping

_ERROR_KINDS = {kind.lower().replace("_", "-"): kind for kind in ErrorKind if kind is not ErrorKind.CLUSTER}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_arguments(parser)
    model = parser.add_argument_group("the model")
    which = model.add_mutually_exclusive_group()
    which.add_argument("--formula", metavar="F", help='such as "price ~ area + region"')
    which.add_argument("--target", metavar="Y", help="the column to explain")
    model.add_argument(
        "--feature",
        metavar="X",
        action="append",
        default=[],
        help="repeat for more (default: all the others)",
    )
    family = model.add_mutually_exclusive_group()
    family.add_argument(
        "--logistic", action="store_true", help="fit the chance of a two-valued target (the default for text)"
    )
    family.add_argument(
        "--linear", action="store_true", help="fit a straight line to a two-valued text target"
    )
    model.add_argument(
        "--event", metavar="LEVEL", help="the value whose chance is fitted (default: the later)"
    )
    model.add_argument("--weights", metavar="W", help="a column of weights")
    model.add_argument(
        "--weights-are",
        choices=[kind.value for kind in WeightKind],
        help="inverse variances (the default), survey weights, or numbers of identical cases",
    )
    model.add_argument("--reference", metavar="COLUMN=LEVEL", action="append", default=[])
    model.add_argument(
        "--where",
        metavar="RULE",
        action="append",
        default=[],
        help='such as "age>=30" or "region=North|South"',
    )
    model.add_argument("--exclude", metavar="ROWS", help="leave out these sheet rows, such as 4,9,12-15")
    model.add_argument(
        "--keep-part-periods",
        action="store_true",
        help="fit the totals of a first or last period that the data only partly covers",
    )
    errors = model.add_mutually_exclusive_group()
    errors.add_argument("--errors", type=str.lower, choices=_ERROR_KINDS)
    errors.add_argument("--cluster", metavar="COLUMN", help="cluster standard errors by this column")
    model.add_argument("--lag", type=int, help="the lag for --errors newey-west")
    model.add_argument(
        "--time",
        metavar="COLUMN",
        action="append",
        default=[],
        help='the order for --errors newey-west (default: the time column; "" for the order of the file)',
    )
    model.add_argument(
        "--panel", metavar="COLUMN", help="with --time, the column that tells the series apart"
    )
    model.add_argument("--level", type=float, help="the confidence level (default: 0.95)")
    model.add_argument("--test-size", metavar="SHARE", type=float, help="hold out this share of the rows")
    model.add_argument(
        "--test-last",
        metavar="TIME",
        action="append",
        default=[],
        help="hold out the last rows by this column",
    )
    model.add_argument("--seed", type=int, default=1, help="for the split (default: 1)")


def read_document(args: argparse.Namespace, notices: list[Notice] | None = None) -> Document:
    """The file and the model that the flags describe. What "." passed over is added to `notices`."""
    _check_flags(args)
    document = _saved_document(args) if is_project(args.file) else _read_spreadsheet(args)
    # A project's own roll-up stays as it was saved.
    if args.keep_part_periods or any(flag == "roll-up" for flag, _ in args.column or ()):
        document = with_periods(document, args)
    table, spec = document.table, document.spec
    formula = spec.formula if args.target is None else Formula.of(args.target, args.feature)
    # The dot passes over the weights and the clusters, so it has to know of them.
    if args.weights is not None:
        spec = replace(spec, weights=args.weights)
    if args.cluster is not None:
        spec = replace(spec, errors=Errors(ErrorKind.CLUSTER, args.cluster))
    if args.formula is not None:
        formula = read_formula(args.formula, table, spec, notices)
    elif args.target is not None and not args.feature:
        formula = read_formula(f"{formula.target.text} ~ .", table, spec, notices)
    if formula.target != spec.formula.target:
        document = document.with_spec(logistic=None, event=None)
    document = _with_settings(document.with_spec(formula=formula), args)
    if args.event is not None and not has_event(table, document.spec):
        raise Refusal("--event needs --logistic, or a target that is text.")
    return document


def with_periods(document: Document, args: argparse.Namespace) -> Document:
    if not args.keep_part_periods:
        return document.with_whole_periods()
    return document.restoring(part_period_mask(document.table))


def shaping_notices(document: Document) -> list[Notice]:
    table = document.table
    is_left_out = (part_period_mask(table) & document.spec.excluded(table.n_rows)).any()
    return [*shaped_table.shaping_notices(table), *([notice("part_period")] if is_left_out else [])]


def _check_flags(args: argparse.Namespace) -> None:
    """Refuse a flag that means nothing without another."""
    if args.feature and args.target is None:
        raise Refusal("--feature needs --target.")
    for flag in ("lag", "time", "panel"):
        if getattr(args, flag) not in (None, []) and args.errors != "newey-west":
            raise Refusal(f"--{flag} needs --errors newey-west.")
    if args.weights_are and args.weights is None:
        raise Refusal("--weights-are needs --weights.")


def _read_spreadsheet(args: argparse.Namespace) -> Document:
    table, source = reading.read(args)
    named = args.formula is not None or args.target is not None
    # Choosing a first model looks at every column, which is wasted if the flags name one.
    return Document(table, source, Spec(Formula.of(""))) if named else Document.opened(table, source)


def _with_settings(document: Document, args: argparse.Namespace) -> Document:
    """Each flag that was given replaces a project's own setting. Rules and exclusions add to its own."""
    table, spec = document.table, document.spec
    given = {
        "weights": args.weights,
        "weight_kind": args.weights and WeightKind(args.weights_are or WeightKind.PRECISION),
        "errors": _errors(args, document),
        "logistic": args.logistic if args.logistic or args.linear else None,
        "event": args.event,
        "level": args.level,
        "split": _split(args),
    }
    references = dict((*spec.references, *(_reference(text, table) for text in args.reference)))
    document = document.with_spec(
        **{name: value for name, value in given.items() if value is not None},
        references=tuple(references.items()),
        conditions=tuple(dict.fromkeys((*spec.conditions, *map(read_condition, args.where)))),
    )
    if args.exclude is None:
        return document
    return document.excluding(np.isin(np.arange(table.n_rows), shaping.read_rows(args.exclude, table)))


def _errors(args: argparse.Namespace, document: Document) -> Errors | None:
    if args.cluster is not None:
        return Errors(ErrorKind.CLUSTER, args.cluster)
    if args.errors == "newey-west" and not args.time and args.panel is None:
        return newey_west(document.table, args.lag, document.spec.formula)
    time = tuple(filter(None, args.time))
    return args.errors and Errors(_ERROR_KINDS[args.errors], None, args.lag, time, args.panel)


def _split(args: argparse.Namespace) -> Split | None:
    if args.test_size is None and not args.test_last:
        return None
    return Split(
        Split.test_share if args.test_size is None else args.test_size, args.seed, tuple(args.test_last)
    )


def _saved_document(args: argparse.Namespace) -> Document:
    # A fit of a spreadsheet starts sooner without it.
    from linreg_gui.files.project import read_project

    parser = argparse.ArgumentParser()
    reading.add_arguments(parser)
    for name, usual in vars(parser.parse_args(["FILE"])).items():
        if name not in ("file", "column") and getattr(args, name) != usual:
            raise Refusal(
                f"A project's data is already read, so {reading.flag_of(name)} cannot be used with it."
            )
    document = read_project(args.file).document
    return reduce(Document.with_recipe, shaping.read_recipes(args, document.unshaped), document)


def _reference(text: str, table: Table) -> tuple[str, str]:
    name, _, level = text.partition("=")
    if not level:
        raise Refusal(f'--reference {text} names no level. Write it like "region=North".')
    level_position(table[name].as_category, level)
    return name, level
