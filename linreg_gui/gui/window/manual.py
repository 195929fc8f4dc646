"""The manual's pages, shown under Help."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCharFormat, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from linreg_gui.gui.state.look import GAP, PAD, TIGHT
from linreg_gui.gui.widgets.basic import named, row
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.shipped import RESOURCES

_FRONT_PAGE = RESOURCES / "manual" / "index.md"


def manual_pages() -> dict[str, Path]:
    """Each page by its title: the front page, then those that it links to."""
    linked = re.findall(r"\]\((.+?\.md)\)", _FRONT_PAGE.read_text(encoding="utf-8"))
    pages = (_FRONT_PAGE, *map(_FRONT_PAGE.with_name, linked))
    return {page.read_text(encoding="utf-8").partition("\n")[0].lstrip("# "): page for page in pages}


def anchor(heading: str) -> str:
    """What a link calls a heading, by the usual rule of Markdown."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


class Manual(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Manual")
        self.resize_on_screen(980, 640)
        self._pages = manual_pages()
        self.contents = named(QListWidget(), "Pages")
        self.contents.setSpacing(TIGHT)
        self.contents.setWordWrap(True)
        self.contents.setFixedWidth(220)
        self.contents.addItems(list(self._pages))
        self.contents.currentTextChanged.connect(self._show)
        self.text = named(QTextBrowser(openLinks=False), "Page")
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.contents, self.text, margin=GAP))
        self.contents.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        names = [page.name for page in self._pages.values()]
        if link.fileName() in names:
            self.contents.setCurrentRow(names.index(link.fileName()))
            self.text.scrollToAnchor(link.fragment())

    def _show(self, title: str) -> None:
        document = self.text.document()
        self.text.setMarkdown(self._pages[title].read_text(encoding="utf-8"))
        document.setDocumentMargin(PAD + GAP)
        # Qt sets Markdown without any space between its parts.
        block = document.begin()
        while block.isValid():
            cursor, spacing = QTextCursor(block), block.blockFormat()
            if spacing.headingLevel():
                spacing.setTopMargin(PAD + GAP)
                target = QTextCharFormat()
                target.setAnchor(True)
                target.setAnchorNames([anchor(block.text())])
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(target)
            if not cursor.currentTable():
                spacing.setBottomMargin(TIGHT if block.textList() else GAP)
                cursor.setBlockFormat(spacing)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                style = table.format()
                style.setBorderBrush(self.palette().mid())
                style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                style.setCellPadding(TIGHT + 1)
                style.setTopMargin(GAP)
                style.setBottomMargin(GAP)
                table.setFormat(style)
