"""What `linreg fit --focus` and `--by` add."""

from __future__ import annotations

from typing import Any

from linreg_gui.model.answers.features import feature_named
from linreg_gui.model.fitting.result import Result
from linreg_gui.present.results.effects import feature_sentences
from linreg_gui.present.tables.answer_tables import level_tables
from linreg_gui.present.tables.group_effects import group_effects, groups_table, verdict


def with_answers(
    output: str | dict[str, Any], result: Result, focus: str | None, by: str | None
) -> str | dict[str, Any]:
    """`output` is the fit as text, or as the entries of its JSON."""
    tables = [] if focus is None else level_tables(result, feature_named(result, focus))
    words = [sentence.text for sentence in feature_sentences(result, focus)] if focus else []
    if by is not None:
        tables.append(groups_table(groups := group_effects(result, by, focus)))
        words.append(verdict(groups, focus))
    if isinstance(output, dict):
        return (
            output
            | {key: value for table in tables for key, value in table.data.items()}
            | {"in_words": words}
        )
    parts = ["\n".join(f"- {text}" for text in words), *(f"{t.title}\n{t.as_text()}" for t in tables)]
    return "\n\n".join([output, *filter(None, parts)])
