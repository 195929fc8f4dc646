"""The markup of an .xlsb sheet, from the records that Microsoft's [MS-XLSB] describes."""

import struct
from collections.abc import Iterator

from .markup import BUILT_IN_FORMATS, Markup, format_meaning
from .package import Package

BOOK = "xl/workbook.bin"
_ROW, _FORMAT, _STYLE, _SHEET, _FILTER_COLUMN, _MERGE, _CELL_STYLES = 0, 44, 47, 156, 163, 176, 617
_FILLED_CELLS, _NUMBER_CELLS = range(2, 12), (2, 5, 9)
_HIDDEN_BIT = 0x10


def xlsb_markup(package: Package, sheet: str) -> Markup:
    markup, meanings, row = Markup(), _style_meanings(package), 0
    for kind, body in _records(package.read(_part_of(package, sheet))):
        if kind in _FILLED_CELLS:
            column, style = struct.unpack_from("<II", body)
            markup.fill(row, column)
            if kind in _NUMBER_CELLS:
                markup.format(row, column, meanings.get(style & 0xFFFFFF, ""))
        elif kind == _ROW:
            row, flags = struct.unpack_from("<I7xB", body)
            if flags & _HIDDEN_BIT:
                markup.hidden_rows.append(row)
        elif kind == _MERGE:
            top, bottom, left = struct.unpack_from("<III", body)
            markup.merged.append((left, top, bottom))
        elif kind == _FILTER_COLUMN:
            markup.has_filter = True
    return markup


def _part_of(package: Package, sheet: str) -> str:
    links = {}
    for kind, body in _records(package.read(BOOK)):
        if kind == _SHEET:
            link = _text(body[8:])
            links[_text(body[12 + 2 * len(link) :])] = link
    return package.linked_parts(BOOK)[links[sheet]]


def _style_meanings(package: Package) -> dict[int, str]:
    formats, styles = dict(BUILT_IN_FORMATS), list[str]()
    for kind, body in _records(package.read("xl/styles.bin")):
        if kind == _FORMAT:
            formats[int.from_bytes(body[:2], "little")] = format_meaning(_text(body[2:]))
        elif kind == _CELL_STYLES:
            # Those before it are the named styles.
            styles = []
        elif kind == _STYLE:
            styles.append(formats.get(int.from_bytes(body[2:4], "little"), ""))
    return dict(enumerate(styles))


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    at = 0
    while at < len(data):
        kind, at = _varint(data, at)
        size, at = _varint(data, at)
        yield kind, data[at : at + size]
        at += size


def _varint(data: bytes, at: int) -> tuple[int, int]:
    if (byte := data[at]) < 0x80:
        return byte, at + 1
    rest, end = _varint(data, at + 1)
    return rest << 7 | byte & 0x7F, end


def _text(body: bytes) -> str:
    return body[4 : 4 + 2 * int.from_bytes(body[:4], "little")].decode("utf-16-le", "replace")
