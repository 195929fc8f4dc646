"""The zip archive of an .xlsx, .xlsb or .ods workbook."""

import io
import posixpath
from codecs import BOM_UTF16
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element, fromstring
from xml.parsers.expat import ParserCreate, XMLParserType
from zipfile import ZIP_DEFLATED, ZipFile

from linreg_gui.files.spreadsheet import limits
from linreg_gui.model.progress import Progress

_BLOCK = 1 << 19


class Package:
    def __init__(self, data: bytes, progress: Progress) -> None:
        self._archive, self._progress = ZipFile(io.BytesIO(data)), progress
        # Writers differ in the case and the slashes of these names.
        self._parts = {part.filename.lower().replace("\\", "/"): part for part in self._archive.infolist()}
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in self._archive.infolist()))

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def size(self, name: str) -> int:
        return self._parts[name.lower()].file_size

    def blocks(self, name: str) -> Iterator[bytes]:
        with self._archive.open(self._parts[name.lower()]) as file:
            while block := file.read(_BLOCK):
                self._progress(0)
                yield block

    def read(self, name: str) -> bytes:
        return b"".join(self.blocks(name)) if name in self else b""

    def repacked(self) -> io.BytesIO:
        """As Excel would write it. Other programs state a part's time in two ways, or use UTF-16."""
        with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
            for name, part in self._parts.items():
                data = self.read(name)
                is_wide = name.endswith((".xml", ".rels")) and data.startswith(BOM_UTF16)
                archive.writestr(part.filename, data.decode("utf-16") if is_wide else data)
        packed.seek(0)
        return packed

    def tree(self, name: str) -> Element:
        return fromstring(self.read(name) or b"<absent/>")

    def parse(self, name: str, listen: Callable[[XMLParserType], None]) -> None:
        """Stream a long part through a parser, on which `listen` sets its handlers."""
        parser = ParserCreate()
        parser.buffer_text = True
        listen(parser)
        for block in self.blocks(name):
            parser.Parse(block)

    def linked_parts(self, name: str) -> dict[str, str]:
        """The parts that one part refers to, by the ID of the link."""
        folder, file = posixpath.split(name)
        return {
            link.attrib["Id"]: posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            for link in self.tree(f"{folder}/_rels/{file}.rels")
        }
