"""Surveys give each answer a column, named after the question and the answer, that holds it or nothing."""

from itertools import count, groupby

import numpy as np
import polars as pl

from linreg_gui.files.spreadsheet.cells import FILLED, Cells, Row, SheetGrid
from linreg_gui.files.spreadsheet.receipt import Receipt, quoted
from linreg_gui.source import ImportNote

from .names import distinct_names, tidy

# Fewer people than this may all tick one box by chance, so their boxes stay beside the one answer.
FEWEST_ANSWERED = 20


def with_answers(
    grid: SheetGrid, names: Row, positions: tuple[int, ...], receipt: Receipt
) -> tuple[SheetGrid, Row, tuple[int, ...]]:
    """The cells, names and positions, with each question's boxes read. New positions are negative."""
    columns: list[tuple[Cells, str, int]] = []
    new_positions = count(min(0, *positions) - 1, -1)
    for question, run in groupby(range(len(names)), _questions(grid, names).__getitem__):
        members = list(run)
        boxes = {names[j]: grid.columns[j] for j in members}
        if question and (answers := _read(question, boxes, receipt)):
            columns += [(cells, name, next(new_positions)) for name, cells in answers.items()]
        else:
            columns += [(grid.columns[j], names[j], positions[j]) for j in members]
    cells, new_names, places = zip(*columns, strict=True)
    return SheetGrid(cells, grid.sheet_rows), distinct_names(list(new_names), list(places)), places


def _questions(grid: SheetGrid, names: Row) -> Row:
    """Of each column, or empty text. A box that nobody ticked goes with the others of its question."""
    asked = list(map(_question, grid.columns, names))
    for question in sorted(set(asked) - {""}, key=len):
        for j, name in enumerate(names):
            if name.startswith(f"{question} ") and not grid.columns[j].holds(FILLED).any():
                asked[j] = question
    return asked


def _question(cells: Cells, name: str) -> str:
    if " " not in name or (first := cells.text.drop_nulls().first()) is None:
        return ""
    question = name.removesuffix(f" {tidy(str(first))}")
    return question if question != name and cells.spelt().drop_nulls().n_unique() == 1 else ""


def _read(question: str, boxes: dict[str, Cells], receipt: Receipt) -> dict[str, Cells]:
    """One column of answers if nobody gave two, or else TRUE and FALSE. With no tick, it is missing."""
    is_chosen = any(receipt.options.of_column(name, "kind") == "boolean" for name in boxes)
    if len(boxes) < 2 and not is_chosen:
        return {}
    ticks = np.array([cells.holds(FILLED) for cells in boxes.values()])
    n_ticks = ticks.sum(axis=0)
    is_single = n_ticks.max() == 1 and not is_chosen
    if not receipt.decide(
        _note(question, boxes, is_single), "Keep them as written", f"tick_boxes:{question}"
    ):
        return {}
    found = {}
    if is_single:
        answers = [name.removeprefix(f"{question} ") for name in boxes]
        found[question] = _spelt(answers, ticks.argmax(axis=0), n_ticks)
    if not is_single or n_ticks.sum() < FEWEST_ANSWERED:
        found |= {
            name: _spelt(["FALSE", "TRUE"], row, n_ticks) for name, row in zip(boxes, ticks, strict=True)
        }
    return found


def _note(question: str, boxes: dict[str, Cells], is_single: bool) -> ImportNote:
    how, column = ("one answer", question) if is_single else ("ticked or not", next(iter(boxes)))
    return ImportNote(
        "tick_boxes", f"The {len(boxes)} columns of {quoted(question)} were read as {how}.", column
    )


def _spelt(words: Row, which: np.ndarray, n_ticks: np.ndarray) -> Cells:
    """For each person, one of the words, or nothing if they ticked no box."""
    return Cells(pl.Series([*words, None], dtype=pl.String).gather(np.where(n_ticks, which, -1)))
