"""What goes into a report: page one, and whichever parts are ticked."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial

from linreg_gui.document import Document
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.progress import Progress, stage, unwatched
from linreg_gui.model.refusal import Refusal
from linreg_gui.present.model_names import named_specs
from linreg_gui.present.tables.all_tables import tables_of
from linreg_gui.present.tables.text_table import rows_used
from linreg_gui.view_settings import ViewSettings

from . import sections
from .blocks import Block, Heading, Paragraph, Report
from .first_page import first_page, lead_picture, usual_title
from .material import Material
from .methods import methods

_OWN_TABLES = {"coefficients": sections.coefficients, "fit": sections.fit_figures}


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    # Whether it goes in unless the user says otherwise.
    usual: bool
    make: Callable[[Material], list[Block]]


def _parts(material: Material) -> Iterator[Part]:
    """Those that this model has, in the report's order."""
    yield from _answer_parts(material)
    yield from _evidence_parts(material)


def _answer_parts(material: Material) -> Iterator[Part]:
    result, view = material.result, material.view
    yield Part(
        "predictions", "Predictions made", bool(view.what_if) or view.wanted is not None, sections.predictions
    )
    if material.by:
        yield Part("groups", f"Each {material.by} by itself", True, sections.groups)
    if material.has_forecast:
        yield Part(
            "forecast",
            "Forecast",
            lead_picture(material) == "forecast" or bool(view.ahead),
            sections.forecast,
        )
    if material.compares_levels:
        yield Part("means", f"Means by {material.focus}", True, sections.means)
    if len(result.feature_names) > 1:
        yield Part("findings", "The other findings", True, sections.other_findings)
    if sections.main_categories(material):
        # Beside a focus or a forecast, categories are there only to compare like with like.
        is_about_all = not material.focus and lead_picture(material) != "forecast"
        yield Part("levels", "A chart for each main category", is_about_all, sections.level_charts)


def _evidence_parts(material: Material) -> Iterator[Part]:
    result, document = material.result, material.document
    if result.link.curved:
        yield Part("calls", "Right and wrong calls", not material.compares_levels, sections.calls)
    yield Part("furthest", "Rows furthest from the fit", False, partial(sections.furthest, named=False))
    if material.labels:
        yield Part(
            "furthest_named",
            f"The same, with their {material.labels.name}",
            False,
            partial(sections.furthest, named=True),
        )
    if len(named_specs(document.pinned, document.spec)) > 1:
        yield Part("compared", "Models compared", True, sections.compared)
    # No one coefficient's p says whether such a term matters.
    has_joint_terms = any(entry.width > 1 for entry in result.coding.terms) and not result.coding.absorbed
    for key, table in tables_of(result).items():
        usual = key in _OWN_TABLES or (key == "anova2" and has_joint_terms)
        yield Part(key, table.name, usual, _OWN_TABLES.get(key) or partial(sections.result_table, key))
    yield Part("checks", "Checks and residuals", True, sections.checks)
    yield Part("methods", "Methods", True, lambda material: methods(material.document, material.result))


class ReportDraft:
    """One model's report, whose title, note and ticks can change without its parts being made again."""

    def __init__(self, document: Document, result: Result, view: ViewSettings) -> None:
        self.material = Material(document, result, view)
        self.parts, self.usual_title = list(_parts(self.material)), usual_title(self.material)
        self._made: dict[str, list[Block]] = {}

    def ticked(self, view: ViewSettings) -> list[Part]:
        return [part for part in self.parts if (view.report_parts or {}).get(part.key, part.usual)]

    def report(self, view: ViewSettings, progress: Progress = unwatched) -> Report:
        """Of `view`, only the report's own settings count."""
        parts = self.ticked(view)
        if any(part.key == "furthest_named" for part in parts):
            parts = [part for part in parts if part.key != "furthest"]
        first = self._blocks(Part("", "The answer", True, first_page), stage(progress, 0, 2))
        rest = [
            block
            for i, part in enumerate(parts)
            for block in self._blocks(part, stage(progress, len(parts) + i, 2 * len(parts)))
        ]
        note = [Paragraph((line,)) for line in view.report_note.splitlines() if line.strip()]
        material, today = self.material, date.today()
        return Report(
            view.report_title.strip() or self.usual_title,
            f"{material.document.name}  ·  {rows_used(material.result)}  ·  {today.day} {today:%B %Y}",
            (*note, *first, *rest),
        )

    def _blocks(self, part: Part, progress: Progress) -> list[Block]:
        if part.key not in self._made:
            self.material.progress = progress
            try:
                self._made[part.key] = part.make(self.material)
            except Refusal as refusal:
                self._made[part.key] = [Heading(part.title), Paragraph((str(refusal),))]
        return self._made[part.key]
