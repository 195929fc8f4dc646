"""The report as a Word document, with real headings, lists and tables."""

from __future__ import annotations

import io
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor

from linreg_gui.present.tables.text_table import TextTable

from .blocks import (
    ACCENT,
    INK,
    MUTED,
    RULE,
    WASH,
    Bullets,
    Heading,
    KeyFigures,
    Paragraph,
    Picture,
    Plot,
    Report,
    Rich,
)

_TEXT_WIDTH, _LINE_CHARACTERS = Mm(174), 88
# Size in points, colour, bold, and points of space before and after.
_STYLES = {
    "Normal": (10.5, INK, False, 0, 5),
    "Title": (20, INK, True, 0, 2),
    "Heading 1": (13, ACCENT, True, 12, 4),
    "List Bullet": (10.5, INK, False, 0, 3),
    "Caption": (10.5, INK, True, 8, 3),
    "Lead": (12, INK, False, 6, 8),
    "Small": (9, MUTED, False, 3, 4),
    "Equation": (11, INK, True, 2, 4),
    "Cell": (9, INK, False, 2, 2),
    "Key Figure": (18, ACCENT, True, 5, 0),
}
_LONGEST_WORD = 24
_MOST_ROWS_KEPT_TOGETHER = 15
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def report_docx(report: Report, pictures: Mapping[Plot, Picture]) -> bytes:
    word = _blank(report.title)
    _write(word.add_paragraph(style="Title"), (report.title,))
    _write(word.add_paragraph(style="Small"), (report.subtitle,))
    for block in report.blocks:
        match block:
            case Heading(text, new_page):
                word.add_heading(_NOT_IN_XML.sub(" ", text)).paragraph_format.page_break_before = new_page
            case Paragraph(text, style):
                _write(word.add_paragraph(style=style.title() or None), text)
            case Bullets(items):
                for i, item in enumerate(items):
                    _write(bullet := word.add_paragraph(style="List Bullet"), item)
                    # A table has no space of its own after it.
                    bullet.paragraph_format.space_before = None if i else Pt(5)
            case KeyFigures():
                _add_key_figures(word, block)
            case TextTable():
                _add_table(word, block)
            case Plot():
                holder = word.add_paragraph()
                holder.paragraph_format.keep_with_next, holder.paragraph_format.space_before = True, Pt(6)
                shape = holder.add_run().add_picture(io.BytesIO(pictures[block].png), width=_TEXT_WIDTH)
                shape._inline.docPr.set("descr", _NOT_IN_XML.sub(" ", block.title))
                _write(word.add_paragraph(style="Small"), (pictures[block].caption,))
    file = io.BytesIO()
    word.save(file)
    return file.getvalue()


def _blank(title: str) -> Any:
    word: Any = docx.Document()
    about, page = word.core_properties, word.sections[0]
    about.title, about.author, about.comments = _NOT_IN_XML.sub(" ", title)[:255], "", ""
    about.created = about.modified = datetime.now(UTC)
    # The template is Word 2010's, which later versions would open in Compatibility Mode.
    (mode,) = word.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']")
    mode.set(qn("w:val"), "15")
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(18)
    page.footer_distance = Mm(8)
    for name, (size, colour, bold, before, after) in _STYLES.items():
        style = (
            word.styles[name] if name in word.styles else word.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        )
        for inherited in style.element.xpath(".//w:pBdr | .//w:rFonts | .//w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        font, spacing = style.font, style.paragraph_format
        font.name, font.size, font.bold = "Calibri", Pt(size), bold
        font.color.rgb = RGBColor.from_string(colour[1:])
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.0
    for leading_a_table in ("Caption", "Equation"):
        word.styles[leading_a_table].paragraph_format.keep_with_next = True
    footer = page.footer.paragraphs[0]
    footer.style, footer.alignment = "Small", WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(_element("fldSimple", instr="PAGE"))
    return word


def _write(paragraph: Any, text: Rich) -> None:
    for i, part in enumerate(text):
        if part:
            run = paragraph.add_run(_NOT_IN_XML.sub(" ", part))
            if i % 2:
                run.bold = True


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): value for name, value in attributes.items()})


def _shade(cell: Any) -> None:
    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", color="auto", fill=WASH[1:]))


def _ruled_table(word: Any, shares: list[int], sides: tuple[str, ...], size: int, colour: str) -> Any:
    table = word.add_table(0, len(shares))
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Emu(_TEXT_WIDTH * share // sum(shares))
    borders = _element("tblBorders")
    borders.extend(_element(side, val="single", sz=str(size), color=colour[1:]) for side in sides)
    table._tbl.tblPr.insert_element_before(borders, "w:tblLayout", "w:tblLook")
    return table


def _add_key_figures(word: Any, figures: KeyFigures) -> None:
    table = _ruled_table(word, [1] * len(figures.items), ("insideV",), 24, "#ffffff")
    for cell, (figure, meaning) in zip(table.add_row().cells, figures.items, strict=True):
        _shade(cell)
        cell.add_paragraph()
        for paragraph, text, style in zip(
            cell.paragraphs, (figure, meaning), ("Key Figure", "Small"), strict=True
        ):
            paragraph.style, paragraph.alignment = style, WD_ALIGN_PARAGRAPH.CENTER
            _write(paragraph, (text,))


def _widths(table: TextTable) -> list[int]:
    """In characters. Columns of many words give way, so that no word or figure is broken across lines."""
    columns = list(zip(table.header, *table.rows, strict=True))
    widths = [min(max(map(len, column)), _LINE_CHARACTERS) + 3 for column in columns]
    words = [min(max(map(len, " ".join(column).split(" "))), _LONGEST_WORD) for column in columns]
    while sum(widths) > _LINE_CHARACTERS:
        widths[max(range(len(widths)), key=lambda j: widths[j] - words[j])] -= 1
    return widths


def _add_table(word: Any, source: TextTable) -> None:
    if source.title:
        _write(word.add_paragraph(style="Caption"), (source.title,))
    lines = (source.header, *source.rows)
    table = _ruled_table(word, _widths(source), ("bottom", "insideH"), 4, RULE)
    style = word.styles["Cell"].style_id
    # A short table stays on one page.
    rows_held = min(len(source.rows), _MOST_ROWS_KEPT_TOGETHER)
    for i, line in enumerate(lines):
        row = table.add_row()
        row._tr.get_or_add_trPr().extend(map(_element, ("cantSplit",) if i else ("cantSplit", "tblHeader")))
        for j, (cell, text) in enumerate(zip(row.cells, line, strict=True)):
            paragraph = cell.paragraphs[0]
            # By id, since python-docx would search the styles again for every cell.
            paragraph._p.style = style
            if j >= source.name_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            _write(paragraph, (text,) if i else ("", text))
            paragraph.paragraph_format.keep_with_next = i < rows_held
            if i == 0:
                _shade(cell)
