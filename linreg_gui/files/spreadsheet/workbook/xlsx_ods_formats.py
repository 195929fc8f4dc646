"""The zip archive of an .xlsx or .ods workbook: its size, and the formats that change what a cell means."""

import io
import re
from collections.abc import Callable, Iterator
from functools import partial
from zipfile import ZIP_DEFLATED, ZipFile

from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.progress import Progress

from .number_formats import format_meaning, shown

BLOCK = 1 << 19
_NUMBER = rb"(-?[0-9.]+(?:[eE][-+]?[0-9]{1,3})?)"
_ODS_TELLING = re.compile(
    rb'office:value-type="(?:percentage" office:value="%s"|float" office:value="[0-9]+"'
    rb"(?=[^>]*><text:p>(0[0-9]+)<))" % _NUMBER
)
_STATED_AREA = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})([0-9]{1,9})"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})([0-9]{1,9})"[^>/]*>(?!</)')
# Excel's own numbers for the formats 0% and 0.00%.
_BUILT_IN = {b"9": "%", b"10": "%"}


def as_shown(data: bytes, progress: Progress) -> bytes:
    """The workbook with percents and zero-padded codes as text, as they would be in its CSV export.

    The library that reads the cells does not give their formats.
    """
    archive = ZipFile(io.BytesIO(data))
    limits.UNPACKED_BYTES.check(sum(member.file_size for member in archive.infolist()))
    names = archive.namelist()
    sheets = [name for name in names if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)]
    for name in sheets:
        _check_area(archive, name, progress)
    if "xl/styles.xml" in names and (formats := _telling_formats(archive.read("xl/styles.xml"))):
        styles = b"|".join(formats)
        cell = rb'<c( r="\w+")? s="(%s)"(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>%s</v>' % (styles, _NUMBER)
        return _rewritten(
            archive, sheets, partial(re.compile(cell).sub, partial(_xlsx_text, formats)), progress
        )
    if "content.xml" in names and any(map(_ODS_TELLING.search, _blocks(archive, "content.xml", progress))):
        return _rewritten(archive, ["content.xml"], partial(_ODS_TELLING.sub, _ods_text), progress)
    return data


def _blocks(archive: ZipFile, name: str, progress: Progress) -> Iterator[bytes]:
    """The unpacked file in pieces that do not split a row."""
    with archive.open(name) as file:
        rest = b""
        while block := file.read(BLOCK):
            progress(0)
            rows, end, after = block.rpartition(b"row>")
            yield rest + rows + end if end else rest
            rest = after
        yield rest


def _check_area(archive: ZipFile, name: str, progress: Progress) -> None:
    """One cell in a far corner makes the library set memory aside for every cell up to it."""
    stated = _STATED_AREA.search(next(_blocks(archive, name, progress)))
    if stated and 1 < _column_number(stated[1]) * int(stated[2]) <= limits.WORKBOOK_CELLS.most:
        return
    # The stated area also counts cells that are only formatted.
    width = height = 0
    for block in _blocks(archive, name, progress):
        if cells := _FILLED_CELL.findall(block):
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
            height = max(height, int(cells[-1][1]))
            limits.WORKBOOK_CELLS.check(width * height)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _telling_formats(styles: bytes) -> dict[bytes, str]:
    """The telling part of the format of each cell style that shows a percent or pads with zeros."""
    codes = dict(_BUILT_IN)
    for tag in re.findall(rb"<numFmt [^>]*>", styles):
        number, code = re.search(rb'numFmtId="(\d+)"', tag), re.search(rb'formatCode="([^"]*)"', tag)
        if number and code:
            codes[number[1]] = format_meaning(code[1].decode(errors="replace").replace("&quot;", '"'))
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    used = (re.search(rb'numFmtId="(\d+)"', tag) for tag in re.findall(rb"<xf\b[^>]*>", cell_styles))
    return {b"%d" % i: part for i, number in enumerate(used) if number and (part := codes.get(number[1]))}


def _xlsx_text(formats: dict[bytes, str], cell: re.Match[bytes]) -> bytes:
    place, style, stored = cell.groups(b"")
    return b'<c%s t="str"><v>%s</v>' % (place, shown(float(stored), formats[style]).encode())


def _ods_text(cell: re.Match[bytes]) -> bytes:
    share, code = cell.groups()
    return b'office:value-type="string" office:string-value="%s"' % (
        code or shown(float(share), "%").encode()
    )


def _rewritten(
    archive: ZipFile, names: list[str], rewrite: Callable[[bytes], bytes], progress: Progress
) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as copy:
        for name in dict.fromkeys(archive.namelist()):
            with copy.open(name, "w", force_zip64=True) as file:
                for block in _blocks(archive, name, progress):
                    file.write(rewrite(block) if name in names else block)
    return packed.getvalue()
