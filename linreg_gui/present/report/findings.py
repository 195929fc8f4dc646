"""Each feature's finding, as a reader of the report needs it."""

from __future__ import annotations

from linreg_gui.model.answers.features import features_of, partners_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.series import forecasting_aids, own_past
from linreg_gui.model.wording import listed, set_off
from linreg_gui.present.results.effects import BY_CHANCE, ONE_STEP, controls, feature_sentences, passed_over
from linreg_gui.present.results.feature_effects import feature_effects
from linreg_gui.present.results.natural_changes import extremes, natural_changes
from linreg_gui.present.tables.answer_tables import target_value

from .blocks import Paragraph, Rich, small_print

_MOST_SENTENCES = 3


def subject(result: Result) -> str:
    if result.event:
        return f"the chance of “{result.event.label}”"
    return set_off(result.spec.formula.target.unlogged.label)


def by_importance(result: Result) -> list[str]:
    return [effect.feature for effect in feature_effects(result)]


def worth_a_finding(result: Result) -> list[str]:
    aids, last = forecasting_aids(result), controls(result)
    return sorted((name for name in by_importance(result) if name not in aids), key=last.__contains__)


def finding(result: Result, name: str) -> Rich:
    """One for the whole feature, however many levels it has. Empty if it cannot be estimated."""
    if features_of(result)[name].levels and (among := _among_levels(result, name)):
        return among
    sentences = [s for s in feature_sentences(result, name, say_held=False) if s.size][:_MOST_SENTENCES]
    parts = [""]
    for sentence in sentences:
        parts[-1] += sentence.before
        parts += [sentence.size, f"{sentence.after} "]
    return tuple(parts) if sentences else ()


def _among_levels(result: Result, name: str) -> Rich:
    feature = natural_changes(result)[name]
    # They include any level that a logistic fit left out for having one outcome.
    if (ends := extremes(result, feature)) is None or len(ends.means.levels) <= 2:
        return ()
    means, notes = ends.means, "" if ends.is_clear else BY_CHANCE
    if partners := partners_of(result, name):
        notes += f" The gaps vary with {listed(partners, 3)}."
    runs = "typically runs" if result.target.log_base else "runs"
    # Adjusted means can lie far from anything that the rows show.
    alike = ", like for like" if len(result.feature_names) > 1 else ""
    levels = f"the {len(means.levels):,} levels of {set_off(name)}{passed_over(means)}"
    return (
        f"Across {levels}, {subject(result)} {runs} from ",
        target_value(result, means.adjusted.estimate[ends.low]),
        f" for “{means.levels[ends.low]}” to ",
        target_value(result, means.adjusted.estimate[ends.high]),
        f" for “{means.levels[ends.high]}”{alike}.{notes}",
    )


def held_fixed(result: Result) -> list[Paragraph]:
    features = result.spec.formula.features
    names = listed(features, 15, set_off)
    text = f"Each effect is with the other features held fixed. The features are {names}."
    text += f" {ONE_STEP}" if own_past(result) else ""
    return [small_print(text)] if len(features) > 1 else []
