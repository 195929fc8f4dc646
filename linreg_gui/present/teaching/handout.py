"""What a lesson's handout holds besides its captions and pictures."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from linreg_gui.document import Document, Example
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.table import Table
from linreg_gui.model.wording import counted
from linreg_gui.present.report.blocks import Block, Bullets, Paragraph
from linreg_gui.present.tables.text_table import TextTable
from linreg_gui.view_settings import ViewSettings

from .output import course_table
from .working import working

_MOST_ROWS, _MOST_COLUMNS = 25, 8


def step_tables(table: Table, result: Result | None, view: ViewSettings) -> list[Block]:
    """What a step shows in text."""
    blocks: list[Block] = []
    if view.tab == "data":
        columns, shown = table.columns[:_MOST_COLUMNS], min(table.n_rows, _MOST_ROWS)
        rows = tuple(tuple(column.text(i) for column in columns) for i in range(shown))
        blocks.append(TextTable("", tuple(column.name for column in columns), rows, 0))
        if shown < table.n_rows:
            blocks.append(Paragraph((f"And {counted(table.n_rows - shown, 'more row')}.",), "small"))
    if result is not None and view.tab == "fit" and view.activity == "working":
        with suppress(Refusal):
            stages = working(result)
            stage = stages[min(view.stage, len(stages) - 1)]
            blocks += [stage.table] if stage.table else []
            blocks.append(Bullets(tuple((f"{formula} ", numbers) for formula, numbers in stage.lines)))
    if result is not None and "table" in view.knobs:
        blocks.append(course_table(result))
    return blocks


def data_credits(documents: Iterable[Document]) -> list[Block]:
    sources = dict.fromkeys(each.source for each in documents if isinstance(each.source, Example))
    return [Paragraph((f"{source.name}: {source.credit}",), "small") for source in sources if source.credit]
