"""What `linreg fit --focus` and `--by` add."""

from __future__ import annotations

from linreg_gui.model.answers.features import feature_named
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.results.effects import feature_sentences
from linreg_gui.present.tables.answer_tables import level_tables
from linreg_gui.present.tables.fit_tables import ResultTable
from linreg_gui.present.tables.group_effects import group_effects, groups_table, verdict


def answers(result: Result, focus: str | None, by: str | None) -> tuple[list[str], list[ResultTable]]:
    """In words, and as tables."""
    tables = [] if focus is None else level_tables(result, feature_named(result, focus))
    words = [sentence.text for sentence in feature_sentences(result, focus)] if focus else []
    if by is not None:
        groups = group_effects(result, by, focus)
        tables.append(groups_table(groups))
        words.append(verdict(groups, focus))
    return words, tables
