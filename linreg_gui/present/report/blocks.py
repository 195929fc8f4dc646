"""What a report is made of, whatever it is saved as. All text is plain."""

from __future__ import annotations

from dataclasses import dataclass, replace

from linreg_gui.present.tables.text_table import TextTable
from linreg_gui.view_settings import ViewSettings

INK, MUTED, ACCENT, RULE, WASH = "#1b2230", "#5d6778", "#1f66d0", "#d8dce3", "#f1f4f9"
PLOT_WIDTH = 680

# Plain and bold stretches by turns, starting with a plain one.
Rich = tuple[str, ...]


@dataclass(frozen=True)
class Heading:
    text: str
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: Rich
    # "lead", "small" or "equation", or empty for body text.
    style: str = ""


@dataclass(frozen=True)
class Bullets:
    items: tuple[Rich, ...]


@dataclass(frozen=True)
class KeyFigures:
    # Each figure, and what it is.
    items: tuple[tuple[str, str], ...]


@dataclass(frozen=True, eq=False)
class Plot:
    """A page of the window, as its view settings would show it."""

    title: str
    height: int
    view: ViewSettings
    # Whether the page's own caption, which says how to read it, follows the title.
    takes_caption: bool = False


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str


Block = Heading | Paragraph | Bullets | KeyFigures | TextTable | Plot


@dataclass(frozen=True)
class Report:
    title: str
    subtitle: str
    blocks: tuple[Block, ...]

    @property
    def plots(self) -> list[Plot]:
        return [block for block in self.blocks if isinstance(block, Plot)]


def shortened(table: TextTable, most: int = 60, total: int = 0) -> list[Block]:
    """The first lines of a long table. `total` counts them all, if some were never written out."""
    if (more := max(len(table.rows), total) - most) <= 0:
        return [table]
    return [replace(table, rows=table.rows[:most]), small_print(f"And {more:,} more.")]


def small_print(*sentences: str) -> Paragraph:
    return Paragraph((" ".join(sentences),), "small")
