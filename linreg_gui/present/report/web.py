"""The report as one HTML page with nothing outside it. It keeps to what Qt can also lay out, for the PDF."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Mapping
from html import escape

from linreg_gui.present.tables.text_table import TextTable

from .blocks import (
    ACCENT,
    INK,
    MUTED,
    PLOT_WIDTH,
    RULE,
    WASH,
    Block,
    Bullets,
    Heading,
    KeyFigures,
    Paragraph,
    Picture,
    Plot,
    Report,
    Rich,
)

_STYLE = f"""
body {{ color: {INK}; background: white; font-size: 13px; }}
.title {{ font-size: 24px; font-weight: 600; margin: 0; }}
.heading {{ color: {ACCENT}; font-size: 16px; font-weight: 600; margin: 16px 0 4px; }}
p {{ margin: 6px 0; }}
ul {{ margin: 2px 0; -qt-list-indent: 1; }}
li {{ margin: 3px 0; }}
.lead {{ font-size: 15px; margin: 12px 0 10px; }}
.small {{ color: {MUTED}; font-size: 11px; margin: 3px 0; }}
.equation {{ font-size: 14px; font-weight: 600; margin: 6px 0; }}
.caption {{ font-weight: 600; margin: 12px 0 4px; }}
.figure {{ color: {ACCENT}; font-size: 22px; font-weight: 600; }}
table {{ border-collapse: collapse; }}
table.ruled {{ margin-bottom: 8px; }}
th {{ background: {WASH}; font-size: 12px; font-weight: 600; padding: 4px 7px; }}
td {{ border-bottom: 1px solid {RULE}; font-size: 12px; padding: 4px 7px; }}
td.tile {{ background: {WASH}; border: 3px solid white; padding: 8px; }}
"""
_BROWSER_STYLE = f"""
body {{ font-family: system-ui, sans-serif; line-height: 1.45; max-width: {PLOT_WIDTH}px; margin: 0 auto;
  padding: 32px 16px; overflow-wrap: break-word; print-color-adjust: exact; }}
ul {{ padding-left: 20px; }}
img {{ max-width: 100%; height: auto; }}
td {{ font-variant-numeric: tabular-nums; }}
tr {{ break-inside: avoid; }}
.heading, .caption {{ break-after: avoid; }}
@media screen {{ body {{ zoom: 1.15; }} .heading {{ margin-top: 28px; }} }}
@media print {{ body {{ padding: 0; }} }}
"""
_NOTHING_RUNS = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def report_html(report: Report, pictures: Mapping[Plot, Picture], browser: bool = True) -> str:
    # Qt gives h1 and h2 sizes of its own.
    title, heading = ("h1", "h2") if browser else ("p", "p")
    return "\n".join(
        (
            '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">',
            f'<meta http-equiv="Content-Security-Policy" content="{_NOTHING_RUNS}">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(report.title)}</title>",
            f"<style>{_STYLE}{_BROWSER_STYLE if browser else ''}</style></head><body>",
            f'<{title} class="title">{escape(report.title)}</{title}>',
            f'<p class="small">{escape(report.subtitle)}</p>',
            *(_block(block, pictures, heading) for block in report.blocks),
            "</body></html>\n",
        )
    )


def _block(block: Block, pictures: Mapping[Plot, Picture], heading: str) -> str:
    match block:
        case Heading(text, new_page):
            style = ' style="page-break-before: always"' if new_page else ""
            return f'<{heading} class="heading"{style}>{escape(text)}</{heading}>'
        case Paragraph(text, style):
            return f'<p class="{style or "body"}">{_rich(text)}</p>'
        case Bullets(items):
            return f"<ul>{''.join(f'<li>{_rich(item)}</li>' for item in items)}</ul>"
        case KeyFigures(items):
            tiles = "".join(
                f'<td class="tile" align="center" width="{100 // len(items)}%"><span class="figure">'
                f'{escape(figure)}</span><br><span class="small">{escape(meaning)}</span></td>'
                for figure, meaning in items
            )
            return f'<table width="100%" style="margin-top: 10px"><tr>{tiles}</tr></table>'
        case TextTable():
            return _table(block)
        case Plot():
            picture = pictures[block]
            return (
                f'<p><img src="data:image/png;base64,{b64encode(picture.png).decode()}" width="{PLOT_WIDTH}" '
                f'height="{block.height}" alt="{escape(block.title)}"></p>\n'
                f'<p class="small">{escape(picture.caption)}</p>'
            )


def _rich(text: Rich) -> str:
    return "".join(
        f"<b>{escape(part)}</b>" if i % 2 and part else escape(part) for i, part in enumerate(text)
    )


def _table(table: TextTable) -> str:
    def line(cells: tuple[str, ...], tag: str) -> str:
        sides = ("left" if i < table.name_columns else "right" for i in range(len(cells)))
        pairs = zip(sides, cells, strict=True)
        return "<tr>" + "".join(f'<{tag} align="{side}">{escape(c)}</{tag}>' for side, c in pairs) + "</tr>"

    caption = f'<p class="caption">{escape(table.title)}</p>' if table.title else ""
    body = "\n".join(line(row, "td") for row in table.rows)
    head = line(table.header, "th")
    return f'{caption}<table class="ruled" width="100%"><thead>{head}</thead>\n{body}</table>'
