"""Page one: the answer, its picture, and how far to trust it."""

from __future__ import annotations

import math
from bisect import bisect
from dataclasses import replace
from itertools import accumulate

from linreg_gui.model.answers.features import features_of, partners_of, terms_reading
from linreg_gui.model.answers.means import level_means, with_sure_levels
from linreg_gui.model.checks.calls import calls, scored_rows
from linreg_gui.model.fitting.joint_tests import joint_test
from linreg_gui.model.fitting.result import Result, Role
from linreg_gui.model.wording import listed, sentence, set_off
from linreg_gui.present.checks.check import Check, Status
from linreg_gui.present.formatting.family_words import words_for
from linreg_gui.present.formatting.numbers import fixed, number, p_value, share
from linreg_gui.present.formatting.right_to_left import in_place
from linreg_gui.present.results.effects import controls
from linreg_gui.present.results.feature_effects import Direction, feature_effects
from linreg_gui.present.results.misses import median_miss
from linreg_gui.present.scenes.choosing import asks_for_forecast, usual_picture
from linreg_gui.present.tables.answer_tables import differences_table, target_value
from linreg_gui.present.tables.group_effects import verdict

from .blocks import Block, Bullets, Heading, KeyFigures, Paragraph, Plot, Rich
from .findings import by_importance, finding, held_fixed, subject, worth_a_finding
from .material import Material
from .methods import ROW_NOTICES, searched_sentence

_FIRST_FINDINGS, _MOST_PANELS, _MOST_CHARACTERS = 4, 2, 600
_PLOT_HEIGHT = 390
_SLIGHT_SHARE = 0.01


def lead_picture(material: Material) -> str:
    """The key of the Fit tab's picture that the report leads with."""
    result, view = material.result, material.view
    if material.by and view.picture in (None, "groups"):
        return "groups"
    if material.has_forecast and view.picture != "points" and asks_for_forecast(result, view):
        return "forecast"
    return usual_picture(result, material.focus, _MOST_PANELS)


def usual_title(material: Material) -> str:
    result, picture, what = material.result, lead_picture(material), subject(material.result)
    features = [material.focus] if material.focus else result.spec.formula.features
    if picture == "forecast":
        ahead = material.forecast and material.forecast.forecast
        return f"What comes next for {ahead.predictor.label if ahead and ahead.level else what}"
    if not features:
        return f"The average of {what}"
    title = (
        f"How {what} varies with {listed(features, spell=set_off)}"
        if len(features) <= 3
        else f"What matters most for {what}"
    )
    return f"{title}, by {material.by}" if picture == "groups" else title


def first_findings(material: Material) -> list[str]:
    """The features whose findings are on page one."""
    if material.focus:
        return [material.focus]
    names = worth_a_finding(material.result)[:_FIRST_FINDINGS]
    lengths = accumulate(len("".join(finding(material.result, name))) for name in names)
    return names[: max(1, bisect(list(lengths), _MOST_CHARACTERS))]


def first_page(material: Material) -> list[Block]:
    result, picture = material.result, lead_picture(material)
    findings = [found for name in first_findings(material) if (found := finding(material.result, name))]
    if picture == "groups" and material.groups:
        answer: Rich = (verdict(material.groups, material.focus),)
    elif picture == "forecast" and material.forecast:
        answer = material.forecast.answer
    elif material.focus and findings:
        answer, findings = findings[0], _as_they_stand(result, material.focus)
    elif findings and by_importance(result)[0] in controls(result):
        # That blocks or a panel's groups differ most is no news.
        answer, *findings = findings
    else:
        answer = _what_matters(result)
    blocks: list[Block] = [Paragraph(answer, "lead")] if answer else []
    blocks += [Bullets(tuple(findings))] if findings else []
    is_bare_forecast = picture == "forecast" and not findings
    blocks += [
        *([] if is_bare_forecast else held_fixed(result)),
        picture_of(material, picture, material.focus),
    ]
    return [
        *blocks,
        Heading("How far to trust the fit of all the rows" if picture == "groups" else "How far to trust it"),
        KeyFigures(_key_figures(material)),
        Bullets(_trust(material)),
    ]


def picture_of(material: Material, picture: str, focus: str | None, height: int = _PLOT_HEIGHT) -> Plot:
    view = replace(
        material.view, tab="fit", activity=None, strip=True, true_line=True, picture=picture, focus=focus
    )
    what = subject(material.result)
    if picture == "forecast" and material.forecast:
        return Plot(f"The data and the forecast. {material.forecast.caption}", height, view)
    if picture == "means" and focus:
        levels = len(features_of(material.result)[focus].levels)
        height = min(150 + 36 * levels, height if levels <= 30 else 500)
    titles = {
        "overview": "Each feature's share of what the model explains, and actual against predicted.",
        "means": f"The average at each level of {set_off(str(focus))}.",
        "groups": f"The effect on {what}, with each {material.by} fitted by itself.",
        "threshold": "Right and wrong calls, and the ROC curve.",
    }
    title = titles.get(picture, f"The data and the fitted model{f', along {focus}' if focus else ''}.")
    # The answer has just given the verdict that the caption of the groups would repeat.
    return Plot(title, height, view, takes_caption=picture != "groups")


def _what_matters(result: Result) -> Rich:
    ranked = [effect for effect in feature_effects(result) if effect.share > 0]
    if len(ranked) < 2:
        return ()
    first, whole = ranked[0], words_for(result).whole
    if first.share < _SLIGHT_SHARE or first.share_text == ranked[1].share_text or _could_be_chance(result):
        return "", "No feature stands out", f": none explains more than {first.share_text} of the {whole}."
    # A feature with no clear effect can still have a share, borrowed from one that it goes with.
    clear = [effect for effect in ranked[1:] if effect.direction is not Direction.UNCLEAR]
    others = listed([f"{in_place(effect.feature)} ({effect.share_text})" for effect in clear[:2]])
    ending = f", ahead of {others}." if clear else "."
    return "", first.feature, f" matters most: it explains {first.share_text} of the {whole}{ending}"


def _could_be_chance(result: Result) -> bool:
    return getattr(result.summary, words_for(result).overall_p) > 1 - result.spec.level


def _as_they_stand(result: Result, name: str) -> list[Rich]:
    """For two levels, the gap before and after the other features are allowed for."""
    feature = features_of(result)[name]
    if len(feature.levels) != 2 or len(features_of(result)) < 2:
        return []
    means = level_means(result, feature)
    raw, adjusted = (
        " and ".join(
            f"{target_value(result, value)} for “{in_place(level)}”"
            for value, level in zip(values, means.levels, strict=True)
        )
        for values in (means.raw, means.adjusted.estimate)
    )
    kind = "geometric means" if result.spec.formula.target.log_base else "averages"
    alike = "" if raw == adjusted else f" Like for like, they are {adjusted}."
    return [(f"As the rows stand, the {kind} are {raw}.{alike}",)]


def _explained(r2: float) -> str:
    """Only a perfect fit reads as 100%."""
    if not math.isfinite(r2):
        return ""
    return f"{fixed(100 * r2, 0 if 0.01 <= r2 < 0.99 or r2 == 1 or r2 < 0 else len(share(r2)) - 4)}%"


def _key_figures(material: Material) -> tuple[tuple[str, str], ...]:
    result = material.result
    formula, figures = result.spec.formula, []
    focus = str(material.focus)
    if partners := partners_of(result, focus):
        # The answer gives an effect for each value of its partners, so the question is whether those differ.
        test = joint_test(
            result, [entry.term for entry in terms_reading(result, [focus]) if len(entry.term) > 1]
        )
        figures.append((p_value(test.p), f"p of its varying with {listed(partners, 2)}"))
    elif material.compares_levels and not _has_sure_level(result, focus):
        pairs = differences_table(result, features_of(result)[focus]).rows
        which = "the clearest difference, allowing for the others" if len(pairs) > 1 else "the difference"
        figures += [(pairs[0][-1], f"p of {which}")] if pairs else []
    if formula.intercept and formula.terms and result.df_resid:
        figures.append((_explained(result.summary.r2), "of the variation explained (R²)"))
    if result.link.curved and not (material.compares_levels and figures):
        rows = "held-out rows" if result.spec.split else "fitted rows"
        figures.append((share(result.summary.explained), result.family.explained_name))
        figures.append((share(calls(scored_rows(result)).area), f"area under the ROC curve, on {rows}"))
    figures.append((median_miss(result), _kind_of_miss(material)))
    figures.append((median_miss(result, Role.TEST), "median miss on held-out rows"))
    figures.append((number(result.n_used), "rows fitted" if result.n_used > 1 else "row fitted"))
    return tuple(pair for pair in figures if pair[0])


def _has_sure_level(result: Result, name: str) -> bool:
    """A level with one outcome is in no pair, though it may differ most."""
    feature = features_of(result)[name]
    means = level_means(result, feature)
    return len(with_sure_levels(means, result, feature).levels) > len(means.levels)


def _kind_of_miss(material: Material) -> str:
    """A model that goes by the period before misses by less than a forecast of many periods will."""
    scene = material.forecast if lead_picture(material) == "forecast" else None
    if scene and (scene.forecast.feeds_back or scene.forecast.level):
        return f"median miss, one {scene.series.noun} ahead"
    if scene and scene.forecast.carries_over:
        return "median miss of the line, not of the forecast"
    return "median miss"


def _trust(material: Material) -> tuple[Rich, ...]:
    result = material.result
    items = [_checks_in_brief(material.checks)]
    if not result.df_resid:
        items.insert(0, ("There are too few rows to say how well this model fits.",))
    if _could_be_chance(result):
        items.insert(0, ("", "Chance alone could give a pattern this strong."))
    left_out = " ".join(notice.message for notice in result.notices if notice.code in ROW_NOTICES)
    weighted = f"The estimates are weighted by {result.spec.weights}." if result.spec.weights else ""
    items += [(text,) for text in (searched_sentence(material.document), weighted, left_out) if text]
    if result.spec.formula.terms and lead_picture(material) != "forecast":
        items.append(("These patterns show a cause only where it was assigned at random, as in a trial.",))
    return tuple(items)


def _checks_in_brief(checks: tuple[Check, ...]) -> Rich:
    warnings = [sentence(check.verdict) for check in checks if check.status is Status.WARNING]
    judged = sum(check.status is not Status.NOT_JUDGED for check in checks)
    if warnings:
        verb = "needs" if len(warnings) == 1 else "need"
        return (
            "",
            f"{len(warnings)} of {len(checks)} checks {verb} attention",
            f", so take the figures with care. {' '.join(warnings)}",
        )
    rest = f" Another {len(checks) - judged} could not be judged." if judged < len(checks) else ""
    return "", f"None of the {judged} checks that could be made", f" needs attention.{rest}"
