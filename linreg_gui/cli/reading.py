"""The file argument and the import flags that every command shares."""

import argparse
import shlex
from collections.abc import Callable, Sequence
from pathlib import Path

from linreg_gui.files.export.file_names import LESSON_SUFFIX, PROJECT_SUFFIX
from linreg_gui.files.spreadsheet import read_spreadsheet
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.source import SETTING_VALUES, TURNS, Ambiguity, Choice, FileSource, ImportOptions

from . import shaping

# Characters that are awkward in a shell have names.
NAMES = {
    "separator": {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " ", "none": ""},
    "decimal": {"point": ".", "comma": ","},
}
FILE_SETTINGS = ("sheet", "encoding", "separator", "header_row", "table", "long_rows", "cut_row", "turn")
# The flags that take COLUMN=VALUE. The first two also take a bare value, for the whole file.
COLUMN_SETTINGS = {
    "decimal": ("point", "comma", "either"),
    **{setting: SETTING_VALUES[setting] for setting in ("date_order", "kind", "units", "credits")},
}

# The doubts of the file last read, so that a model's refusal of a column can name the flag.
_doubts: dict[str | None, tuple[Choice, ...]] = {}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", type=Path, help="a CSV or text export, a workbook, or a project"
    )
    shaping.add_arguments(parser)
    add = parser.add_argument_group("reading the file", "Rarely needed: all are worked out.").add_argument
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1250")
    add(
        "--separator", type=_separator, metavar="NAME", help=f"{', '.join(NAMES['separator'])} or a character"
    )
    add("--header-row", type=_count, metavar="N", help="the row of names, or 0 if there is none")
    add("--table", type=_count, metavar="N", help="which of several tables, or 0 for all as one")
    add("--long-rows", choices=SETTING_VALUES["long_rows"], help="for rows with more cells than names")
    add("--cut-row", choices=SETTING_VALUES["cut_row"], help="for a last row that stops short")
    add("--turn", choices=TURNS, help="make rows of periods across the top, or swap rows and columns")
    for setting, values in COLUMN_SETTINGS.items():
        column = "[COLUMN=]" if hasattr(ImportOptions, setting) else "COLUMN="
        metavar = f"{column}{setting.split('_')[-1].upper()}"
        add(
            flag_of(setting),
            type=_choice_of(setting),
            action="append",
            metavar=metavar,
            help=", ".join(values),
        )
    add("--undo", action="append", metavar="KEY", help="reverse a decision; `linreg inspect` gives the keys")


def flag_of(setting: str) -> str:
    return "--undo" if setting == "undone" else "--" + setting.replace("_", "-")


def _separator(text: str) -> str:
    return (NAMES["separator"] | {r"\t": "\t"}).get(text, text)


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text} is not a whole number of 0 or more")
    return int(text)


def _choice_of(setting: str) -> Callable[[str], Choice]:
    def parse(text: str) -> Choice:
        column, _, value = text.rpartition("=")
        names = NAMES.get(setting, {})
        if value not in (*COLUMN_SETTINGS[setting], *names.values()):
            raise argparse.ArgumentTypeError(f"{value} is not one of {', '.join(COLUMN_SETTINGS[setting])}")
        if not column and not hasattr(ImportOptions, setting):
            raise argparse.ArgumentTypeError(f"name the column, as in Price={value}")
        return Choice(text, setting, names.get(value, value), column or None)

    return parse


def read(args: argparse.Namespace) -> tuple[Table, FileSource]:
    if kind := {LESSON_SUFFIX: "lesson", PROJECT_SUFFIX: "project"}.get(args.file.suffix.lower()):
        raise Refusal(f"{args.file.name} is a {kind}, not a spreadsheet. Open it in the window.")
    options = ImportOptions(undone=tuple(args.undo or ()), **{s: getattr(args, s) for s in FILE_SETTINGS})
    for setting in COLUMN_SETTINGS:
        for choice in getattr(args, setting) or ():
            options = options.choose(choice)
    table, source = read_spreadsheet(args.file, options)
    for column, _, _ in options.columns:
        table[column]  # Refuses a misspelt name.
    _doubts.clear()
    _doubts.update({note.column: note.choices for note in reversed(source.notes) if note.doubtful})
    return shaping.shape(table, args), source


def as_flag(choice: Choice) -> str:
    """The flag that makes the choice."""
    names = {value: name for name, value in NAMES.get(choice.setting, {}).items()}
    value = names.get(str(choice.value), str(choice.value))
    return f"{flag_of(choice.setting)} {shlex.quote(f'{choice.column}={value}' if choice.column else value)}"


def alternatives(choices: Sequence[Choice]) -> str:
    return " or ".join(f"{as_flag(c)} ({c.label[0].lower()}{c.label[1:]})" for c in choices)


def settling_flag(refusal: Refusal) -> str:
    """A sentence naming the flag that settles the refusal, or empty text if none does."""
    choices = refusal.choices if isinstance(refusal, Ambiguity) else ()
    if refusal.code == "doubtful_column":
        choices = _doubts.get(refusal.column, ())
    return f"Settle it with {alternatives(choices)}." if choices else ""
