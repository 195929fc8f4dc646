"""Asking for a different data set for each student, and writing them with their answer key."""

from __future__ import annotations

import secrets
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from linreg_gui.files.export.class_set import student_files, write_class_set
from linreg_gui.files.export.file_names import file_stem
from linreg_gui.gui.runtime.regional import spreadsheet_marks
from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.widgets.basic import button, label, named, shortened
from linreg_gui.gui.widgets.dialog import Dialog
from linreg_gui.gui.widgets.file_dialogs import open_outside, save_folder
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.progress import Progress
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.class_set import MOST_ROWS, MOST_STUDENTS, student_fits
from linreg_gui.model.teaching.generator import Generator
from linreg_gui.model.wording import counted
from linreg_gui.present.teaching.output import answer_key, answers

_USUAL_STUDENTS, _USUAL_ROWS = 30, 30
_MOST_RENAMED = 6


class ClassSetDialog(Dialog):
    def __init__(self, parent: QWidget, state: AppState) -> None:
        document, self._result = state.fitted()
        super().__init__(parent, "Data for each student")
        self._state, self._name = state, f"{file_stem(document)} for the class"
        columns, source = self._result.spec.columns, document.source
        generator = source if isinstance(source, Generator) else None
        made = generator is not None and set(columns) <= {generator.target, *generator.features}
        self._truth = generator if made else None
        self.students = NumberBox("Students", 1, MOST_STUDENTS, lambda _: None)
        self.students.setValue(_USUAL_STUDENTS)
        self.names = named(
            QPlainTextEdit(
                placeholderText="Optional: paste the class list, a name a line", tabChangesFocus=True
            ),
            "Students' names",
        )
        self.names.setMaximumHeight(state.look.px(90))
        self.names.textChanged.connect(self._count_names)
        self.rows = NumberBox("Rows for each", 2, MOST_ROWS, lambda _: None)
        self.rows.setValue(min(_USUAL_ROWS, self._result.n_used if made else self._result.n_used * 3 // 4))
        self.columns = {name: QLineEdit(name, maxLength=80) for name in columns[:_MOST_RENAMED]}
        form = QFormLayout()
        form.addRow("Students", self.students)
        form.addRow("Names", self.names)
        form.addRow("Rows for each", self.rows)
        for name, box in self.columns.items():
            box.setAccessibleName(f"Name for the column {name}")
            form.addRow(label(f"Call {shortened(name, 24)}"), box)
        origin = (
            "new data from the same truth"
            if made
            else f"a different sample of these {self._result.n_used:,} rows"
        )
        about = f"Each student gets {origin}, in the model's columns. An answer key has every fit."
        self.trouble = label(role="warning", wrap=True)
        choose = button("Choose a folder…", self._choose, "primary")
        self.lay_out(label(about, wrap=True), form, self.trouble, buttons=[choose])
        self.setMinimumWidth(state.look.px(440))

    def _listed(self) -> list[str]:
        return [line for line in self.names.toPlainText().splitlines() if line.strip()]

    def _count_names(self) -> None:
        self.students.setEnabled(not self._listed())
        self.students.setValue(len(self._listed()) or self.students.value())

    def _choose(self) -> None:
        state, result, marks, name = self._state, self._result, spreadsheet_marks(), self._name
        files = student_files(self._listed() or ["Student"] * int(self.students.value()))
        names = {old: box.text().strip() or old for old, box in self.columns.items()}
        try:
            if len(files) > MOST_STUDENTS:
                raise Refusal(f"A class can have up to {MOST_STUDENTS:,} students.")
            fits = student_fits(result, self._truth, int(self.rows.value()), names, secrets.randbits(32))
        except Refusal as refusal:
            self.trouble.setText(str(refusal))
            return
        if not (
            parent := QFileDialog.getExistingDirectory(self, "Save the class's data in", str(save_folder()))
        ):
            return

        def write(progress: Progress) -> Path:
            tables, lines = [], []
            for i, fitted in zip(range(len(files)), fits, strict=False):
                progress(i / len(files) / 2)
                tables.append(fitted.table)
                lines.append(answers(fitted))
            each, key = zip(files, tables, strict=True), answer_key(files, lines)
            return write_class_set(
                Path(parent), name, each, key, marks, lambda done: progress(0.5 + done / 2)
            )

        def announce(folder: Path) -> None:
            news = f"Saved {counted(len(files), 'data set')} and the answer key in “{folder.name}”."
            state.tell(news, ("Open", partial(open_outside, folder)))

        state.save_files("the class's data", write, announce)
        self.accept()
