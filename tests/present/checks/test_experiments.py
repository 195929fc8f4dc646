from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from linreg_gui.document import Document, Example
from linreg_gui.model import Table, fit, fit_spec
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.comparing.candidates import rank_candidates
from linreg_gui.model.comparing.crossval import Folds
from linreg_gui.model.fitting.joint_tests import joint_test
from linreg_gui.model.formulas.formula import Formula
from linreg_gui.model.formulas.spec import ErrorKind, Errors, WeightKind
from linreg_gui.model.shaping.ideas import date_from_parts
from linreg_gui.model.shaping.recipes import RollUp
from linreg_gui.present.checks.check import Status, Topic
from linreg_gui.present.checks.remedy_effect import what_changed
from linreg_gui.present.checks.weights import likely_kind
from linreg_gui.present.results.effects import effect_sentences
from linreg_gui.present.scenes.intervals import means_scene
from linreg_gui.present.tables.answer_tables import differences_table
from tests.present.checks.test_checks import checks_of, remedied, warnings_of

ROW = np.arange(24)
NOISE = np.random.default_rng(2).normal(size=24)


def test_a_balanced_experiment_has_rows_enough_and_an_unbalanced_one_has_not():
    data = {"block": ROW // 4, "n": ROW % 2, "p": ROW // 2 % 2, "k": (ROW + ROW // 2) % 2, "y": NOISE}
    assert checks_of(fit(data, "y ~ C(block) + n + p + k"))[Topic.SIZE].status is Status.FINE
    data["k"] = NOISE[::-1]
    assert checks_of(fit(data, "y ~ C(block) + n + p + k"))[Topic.SIZE].status is Status.WARNING


def test_a_column_that_may_be_a_result_is_offered_with_a_proviso():
    rng = np.random.default_rng(0)
    offered = rng.random(600) < 0.5
    joined = offered & (rng.random(600) < 0.7)
    data = {"offered": offered * 1.0, "joined": joined * 1.0, "y": 2 * joined + rng.normal(size=600)}
    assert checks_of(fit(data, "y ~ offered"))[Topic.GROUPS].proviso.startswith("Leave joined out if")


@pytest.mark.parametrize("block", ["block", "b"])
def test_a_split_plot_is_led_to_the_test_of_its_whole_plots(block):
    rng, row = np.random.default_rng(1), np.arange(72)
    y = rng.normal(size=72) + row % 4
    data = {block: row // 12 + 1, "variety": np.array(list("pqr"))[row // 4 % 3], "feed": row % 4, "y": y}
    formula = f"y ~ C({block}) + variety + feed"
    assert Topic.GROUPS not in warnings_of(fit(data, formula))

    y += 2 * rng.normal(size=18)[row // 4]
    result = fit(data, formula)
    check = checks_of(result)[Topic.GROUPS]
    assert check.status is Status.WARNING
    plots = remedied(result, check, f"Average each {block} and variety")
    means = y.reshape(6, 3, 4).mean(axis=2)
    means -= means.mean(axis=1, keepdims=True)
    f = (6 * np.sum(means.mean(axis=0) ** 2) / 2) / (np.sum((means - means.mean(axis=0)) ** 2) / 10)
    assert joint_test(plots, plots.spec.formula.terms[1:]).p == pytest.approx(stats.f.sf(f, 2, 10))


def test_what_does_not_change_the_answer_is_no_warning():
    x, z, e = np.random.default_rng(3).normal(size=(3, 600))
    slips = np.where(np.arange(600) == np.abs(x - 2).argmin(), 5.2, e.clip(-2.5, 2.5))
    for topic, y, formula in (
        (Topic.CURVE, 3 * x + 0.17 * x**2 + e, "y ~ x"),
        (Topic.CURVE, x + 0.17 * x**2 + e, "y ~ x"),
        (Topic.COLLINEARITY, 5 * x + z + e, "y ~ x + twin"),
        (Topic.INFLUENCE, x + slips, "y ~ x"),
    ):
        assert checks_of(fit({"x": x, "twin": x + z / 4, "y": y}, formula))[topic].status is Status.ALLOWED
    assert Topic.CURVE in warnings_of(fit({"x": x, "y": 0.3 * x + 0.17 * x**2 + e}, "y ~ x"))


def test_a_moderate_overlap_that_nothing_would_mend_is_no_warning():
    x, z, e = np.linalg.qr(np.random.default_rng(3).normal(size=(40, 3))).Q.T
    result = fit({"x": x, "twin": x + z / 4, "y": 3 * x + 0.36 * z + e}, "y ~ x + twin")
    assert 0.01 < result.coefficients.p[1:].max() < 0.1
    assert checks_of(result)[Topic.COLLINEARITY].status is Status.ALLOWED


@pytest.mark.parametrize("arms", [("vaccine", "placebo"), (1, 0)])
def test_an_arm_with_one_outcome_is_led_to_its_difference_in_points(arms):
    data = {
        "treatment": [arms[0]] * 14 + [arms[1]] * 6,
        "outcome": ["no infection"] * 9 + ["infection"] * 11,
    }
    document = Document.opened(Table.from_mapping(data), Example("trial"))
    result = fit_spec(document.table, document.spec)
    (shown,) = means_scene(result, features_of(result)["treatment"]).columns
    assert dict(zip(shown.names, shown.estimate, strict=True)) == pytest.approx(
        {f"{arms[0]} (14)": 5 / 14, f"{arms[1]} (6)": 1}
    )
    assert shown.overall == pytest.approx(11 / 20)
    line = remedied(result, checks_of(result)[Topic.TARGET_KIND], "Fit a straight line")
    assert line.coefficients.estimate == pytest.approx([1, -9 / 14])
    assert Topic.TARGET_KIND not in warnings_of(line)


def test_a_line_through_a_yes_or_no_needs_enough_events_too():
    row = np.arange(100)
    result = fit({"arm": row // 50, "failed": 1.0 * (row < 4)}, "failed ~ arm")
    assert result.coefficients.p[1] < 0.05 < stats.fisher_exact([[4, 46], [0, 50]]).pvalue
    assert checks_of(result)[Topic.SIZE].verdict == "Few events for this model"


def test_a_column_that_would_help_is_suggested_with_a_proviso():
    rng = np.random.default_rng(0)
    shown, worried = rng.random((2, 600)) < 0.5
    result = fit({"shown": shown, "worried": worried, "y": worried + rng.normal(size=600)}, "y ~ shown")
    assert checks_of(result)[Topic.GROUPS].proviso.startswith("Leave it out if")


def test_named_plots_settle_what_too_few_of_them_cannot():
    plot = np.arange(48) // 4
    rng = np.random.default_rng(4)
    data = {"block": plot // 4, "shade": plot % 4, "y": rng.normal(size=48) + 0.4 * rng.normal(size=12)[plot]}
    assert Topic.GROUPS not in warnings_of(fit(data, "y ~ C(block) + C(shade)"))
    assert Topic.GROUPS in warnings_of(fit(data | {"plot": plot}, "y ~ C(block) + C(shade)"))


def test_quantities_that_are_mostly_one_are_a_small_count_and_no_outliers():
    rng, item = np.random.default_rng(0), np.arange(3_000) % 3
    result = fit(
        {"item": item, "quantity": 1 + rng.poisson(np.array([0.01, 0.02, 0.5])[item])}, "quantity ~ C(item)"
    )
    assert warnings_of(result)[0] is Topic.TARGET_KIND
    assert Topic.INFLUENCE not in warnings_of(result)


def test_whole_weights_are_told_by_their_name():
    whole = 1 + ROW % 5 * 100
    result = fit({"y": NOISE * whole, "x": ROW, "Freq": whole, "fnlwgt": whole, "staff": whole}, "y ~ x")
    assert [likely_kind(result, name) for name in ("Freq", "fnlwgt", "staff")] == [
        "counts",
        "survey",
        "precisions",
    ]


def test_one_outcome_in_a_table_of_frequencies_is_counted_and_not_explained_by_itself():
    counts = [30, 10, 20, 10, 20, 30]
    data = {"id": range(6), "view": [*"abc"] * 2, "town": [*"xxxyyy"], "Freq": counts}
    opened = Document.opened(Table.from_mapping(data), Example("poll")).with_column("A", 'view = "a"')
    document = opened.with_formula(Formula.of("A", ["town"]))
    result = fit_spec(document.table, document.spec)
    assert result.fitted[[0, 3]] == pytest.approx([1 / 2, 1 / 6])
    assert result.event.label == "A"
    assert not checks_of(result)[Topic.GROUPS].remedies
    assert not rank_candidates(result, Folds())
    assert document.with_target("Freq").spec.weights is None


def test_a_column_of_the_treatment_combinations_asks_for_an_interaction_and_no_clusters():
    row = np.arange(72)
    y = 4 * (row % 6 == 0) + np.random.default_rng(0).normal(size=72)
    data = {"feed": row % 3, "kind": row % 2, "both": np.array([*"abcdef"])[row % 6], "y": y}
    assert Topic.GROUPS not in warnings_of(fit(data, "y ~ C(feed) + C(kind)"))


def test_a_grade_that_all_but_fixes_a_feature_does_not_overturn_it():
    rng, grade = np.random.default_rng(0), np.arange(4_000) % 20
    rate = grade + rng.normal(0, 0.25, 4_000)
    y = grade + rng.normal(size=20)[grade] + rng.normal(size=4_000)
    data = {"rate": rate, "grade": np.char.add("g", grade.astype(str)), "y": y}
    assert "within" not in checks_of(fit(data, "y ~ rate"))[Topic.GROUPS].verdict


@pytest.mark.parametrize(("step", "is_group"), [(1, True), (25, False)])
def test_round_sums_of_money_name_no_groups(step, is_group):
    rng = np.random.default_rng(0)
    which, (x, e) = rng.integers(40, size=800), rng.normal(size=(2, 800))
    data = {"sum": (which + 7) * step, "x": x, "y": x + e + rng.normal(size=40)[which]}
    assert (Topic.GROUPS in warnings_of(fit(data, "y ~ x"))) == is_group


def test_round_codes_that_come_in_runs_name_groups():
    rng = np.random.default_rng(0)
    which, (x, e) = np.sort(rng.integers(40, size=800)), rng.normal(size=(2, 800))
    data = {"class": 100 * which + 80, "x": x, "y": x + e + rng.normal(size=40)[which]}
    assert checks_of(fit(data, "y ~ x"))[Topic.GROUPS].remedies[0].label == "Cluster by class"


def test_the_words_begin_with_the_treatment_that_worked():
    feed, block = ROW % 3, ROW // 6
    y = NOISE[ROW // 3] + NOISE / 10 + 3 * (feed == 2) + 20 * block
    y[feed == 1] = y[feed == 0]
    result = fit({"block": block, "feed": np.array([*"abc"])[feed], "y": y}, "y ~ C(block) + feed")
    assert effect_sentences(result)[0].text.startswith("Where feed is “c” rather than “a”")


@pytest.mark.parametrize(("name", "arms"), [("treat", (0, 1)), ("group", ("control", "drug"))])
def test_a_later_outcome_is_not_offered_as_the_confounder_of_an_assigned_treatment(name, arms):
    rng, given = np.random.default_rng(0), np.arange(600) % 2
    sore = rng.random(600) < 0.5 - 0.4 * given
    data = {name: np.array(arms)[given], "sore": sore * 1.0, "y": 2 * sore + rng.normal(size=600)}
    check = checks_of(fit(data, f"y ~ {name}"))[Topic.GROUPS]
    assert check.status is Status.ALLOWED and not check.remedies
    assert check.verdict == "sore may be a result of the treatment" and "Take that" not in check.detail


def test_even_arms_do_not_hide_a_reversal():
    rng = np.random.default_rng(0)
    ill = rng.random(900) < 0.35
    treated = rng.random(900) < np.where(ill, 0.85, 0.3)
    data = {"treatment": treated, "ill": ill, "days": 8 * ill - 2 * treated + rng.normal(size=900)}
    check = checks_of(fit(data, "days ~ treatment"))[Topic.GROUPS]
    assert (check.status, check.verdict) == (Status.WARNING, "treatment reverses within ill")


def test_a_treatment_that_people_chose_can_still_be_confounded():
    rng = np.random.default_rng(0)
    ill = rng.random(900) < 0.3
    data = {
        "treat": 1.0 * (rng.random(900) < 0.05 + 0.7 * ill),
        "ill": ill,
        "y": rng.normal(size=900) - 2 * ill,
    }
    assert checks_of(fit(data, "y ~ treat"))[Topic.GROUPS].verdict == "treat fades within ill"


def test_subjects_that_each_had_one_treatment_are_groups_on_slighter_evidence():
    rng, subject = np.random.default_rng(1), np.arange(120) // 4
    y = rng.normal(size=120) + 0.35 * rng.normal(size=30)[subject]
    assert stats.f_oneway(*y.reshape(30, 4)).pvalue > 0.01
    check = checks_of(fit({"subject": subject, "drug": subject % 2, "y": y}, "y ~ drug"))[Topic.GROUPS]
    assert check.remedies[0].label == "Cluster by subject"


def test_markets_that_hold_the_clusters_have_a_way_out():
    rng, shop = np.random.default_rng(0), np.arange(480) // 4
    y = 3 * rng.normal(size=10)[shop // 12] + rng.normal(size=120)[shop] + rng.normal(size=480)
    data = {"shop_id": shop, "market_id": shop // 12, "big": shop < 48, "offer": shop % 2, "y": y}
    result = fit(data, "y ~ offer + big")
    result = fit_spec(result.table, replace(result.spec, errors=Errors(ErrorKind.CLUSTER, "shop_id")))
    assert [way.label for way in checks_of(result)[Topic.GROUPS].remedies] == ["Compare within market_id"]


def test_numbered_blocks_and_arms_are_ticked_as_categories():
    data = {
        "y": NOISE,
        "Block": ROW // 6 + 1,
        "trt": ROW % 3 + 1,
        "litter size": ROW**2 // 150,
        "dose": ROW % 4,
    }
    document = Document.opened(Table.from_mapping(data), Example("trial"))
    for name in list(data)[1:]:
        document = document.with_feature(name)
    assert document.spec.formula.text == "y ~ C(trt) + C(Block) + `litter size` + dose"


def test_a_roll_up_averages_a_count_that_only_looks_like_numbered_blocks():
    data = {"y": NOISE, "ward": np.array([*"abcd"])[ROW // 6], "patients": ROW % 3 + 1}
    document = Document.opened(Table.from_mapping(data), Example("wards")).with_recipe(RollUp(("ward",)))
    assert document.table["patients"].values.tolist() == [2] * 4


def test_two_arms_differ_in_the_table_as_they_do_in_words():
    result = fit({"treat": ROW % 2, "y": 10.0 - 2 * (ROW % 2) + ROW // 2 % 2}, "y ~ treat")
    assert differences_table(result, features_of(result)["treat"]).rows[0][:3] == ("1", "0", "−2")


def test_many_varieties_get_one_test():
    y, variety = np.random.default_rng(0).normal(size=120), np.arange(120) // 3
    result = fit({"variety": variety, "y": y}, "y ~ C(variety)")
    f = stats.f_oneway(*y.reshape(40, 3)).statistic
    assert f"F = {f:.2f} on 39" in means_scene(result, features_of(result)["variety"]).caption


def test_a_feature_and_its_price_are_no_clear_effects_and_one_is_dropped_first():
    rng = np.random.default_rng(2)
    minutes = rng.normal(180, 50, 3_000)
    churn = np.where(rng.logistic(size=3_000) + (minutes / 150) ** 3 > 4, "yes", "no")
    result = fit({"minutes": minutes, "charge": (0.17 * minutes).round(2), "churn": churn}, "churn ~ .")
    assert result.coefficients.p[1:].min() > 0.1
    assert all("perhaps no different" in s.text for s in effect_sentences(result) if s.size)
    assert warnings_of(result)[:2] == [Topic.COLLINEARITY, Topic.CURVE]


def test_a_sorted_export_of_a_funnel_opens_on_its_arms_with_no_time_and_no_confounder():
    row = np.arange(600)
    reached, bought = row % 300 < 150 + 50 * (row // 300), row % 300 < 90 - 30 * (row // 300)
    data = {
        "Column A": row,
        "test group": np.repeat(["a", "b"], 300),
        "reached": reached,
        "converted": bought,
    }
    document = Document.opened(Table.from_mapping(data), Example("funnel"))
    assert document.spec.formula.features == ("test group",)
    assert not warnings_of(fit_spec(document.table, document.spec))


def test_a_file_does_not_open_on_a_flag_that_has_no_estimate():
    rng = np.random.default_rng(0)
    sent, size = rng.random(400) < 0.5, rng.normal(size=400)
    data = {"sent": sent, "size": size, "spam": ~sent & (size + 2 * rng.logistic(size=400) > 0)}
    assert Document.opened(Table.from_mapping(data), Example("mail")).spec.formula.features == ("size",)


@pytest.mark.parametrize(
    ("feature", "way_out"),
    [("x", "Compare within site instead"), ("arm", "Compare the averages of each site")],
)
def test_few_clusters_have_a_way_out(feature, way_out):
    data = {"site": [*"abcdefgh"] * 3, "arm": ROW % 2, "x": NOISE[::-1], "y": NOISE}
    table = Table.from_mapping(data)
    result = fit_spec(
        table, replace(fit(table, f"y ~ {feature}").spec, errors=Errors(ErrorKind.CLUSTER, "site"))
    )
    after = remedied(result, checks_of(result)[Topic.SIZE], way_out)
    assert after.spec.errors.cluster is None
    if feature == "arm":
        means = NOISE.reshape(3, 8).mean(axis=0)
        assert after.coefficients.p[1] == pytest.approx(stats.ttest_ind(means[::2], means[1::2]).pvalue)


def test_arms_before_and_after_are_led_to_their_interaction():
    week, centre = np.arange(200) % 20 + 1, np.arange(200) // 20
    period = np.array(["before", "during", "after"])[np.digitize(week, [5, 17])]
    y = 9 * (centre < 6) * (week >= 5) + 2 * np.random.default_rng(0).normal(size=200)
    data = {
        "centre_id": centre,
        "week": week,
        "group": np.where(centre < 6, "test", "control"),
        "period": period,
        "y": y,
    }
    (remedy,) = checks_of(fit(data, "y ~ group + period"))[Topic.CURVE].remedies
    assert remedy.label in ("Add group × period", "Add period × group")


def test_survey_weights_do_not_change_how_many_events_there_are():
    table = Table.from_mapping({"x": NOISE, "dead": np.where(ROW < 8, "dead", "alive"), "w": ROW + 1})
    result = fit_spec(table, replace(fit(table, "dead ~ x").spec, weights="w", weight_kind=WeightKind.SURVEY))
    assert "8 rows of the rarer outcome" in checks_of(result)[Topic.SIZE].detail
    assert result.event.label == "dead"


def test_a_stratum_with_one_outcome_counts_in_the_effect():
    row = np.arange(120)
    arm, grade = row % 2, np.array(list("abc"))[row // 40]
    better = (grade == "a") | (row // 2 % 10 < 2 + 6 * arm)
    result = fit({"arm": arm, "grade": grade, "y": np.where(better, "yes", "no")}, "y ~ arm + grade")
    (shown,) = means_scene(result, features_of(result)["arm"]).columns
    assert np.sort([shown.estimate, shown.raw]).ravel() == pytest.approx([28 / 60, 52 / 60] * 2)
    assert sorted(shown.names) == ["0 (60)", "1 (60)"]
    assert any("40" in sentence.text for sentence in effect_sentences(result) if sentence.feature == "arm")
    assert Topic.TARGET_KIND not in warnings_of(result)


def test_coded_treatments_with_a_repeated_control_are_a_category():
    table = Table.from_mapping({"trt": np.resize([0, 2, 20, 200, 111, 111], 24), "y": NOISE})
    assert Document.opened(table, Example("")).spec.formula.text == "y ~ C(trt)"


def test_the_day_of_the_month_is_part_of_a_date_and_that_of_the_week_is_not():
    parts = {"year": 2000 + ROW, "month": ROW % 12 + 1, "day_of_week": ROW % 7 + 1, "date_of_month": ROW + 1}
    assert date_from_parts(Table.from_mapping(parts)).expression == "date(year, month, date_of_month)"


def test_a_panel_that_is_compared_within_is_offered_its_years():
    year, state = np.arange(550) % 11, np.arange(550) // 11
    x, e = np.random.default_rng(0).normal(size=(2, 550))
    data = {
        "state": [f"s{i}" for i in state],
        "year": 2000 + year,
        "x": x,
        "y": x + state % 7 + e + year / 11,
    }
    assert checks_of(fit(data, "y ~ x + state"))[Topic.GROUPS].remedies[0].label == "Compare within year"


def test_a_panel_that_is_compared_within_is_clustered_for_a_slight_link():
    rng, year = np.random.default_rng(0), np.arange(8)
    x, lasting, e = rng.normal(size=(3, 500, 8))
    data = {"person": np.arange(4_000) // 8, "year": np.tile(1980 + year, 500), "x": x.cumsum(axis=1).ravel()}
    result = fit(data | {"y": (0.45 * lasting.cumsum(axis=1) + e).ravel()}, "y ~ x + C(person)")
    check = checks_of(result)[Topic.SERIAL]
    assert "correlation of 0.1" in check.detail
    clustered = remedied(result, check, "Cluster by person")
    assert clustered.coefficients.se[1] > 1.15 * result.coefficients.se[1]
    assert Topic.SERIAL not in warnings_of(fit(data | {"y": e.ravel()}, "y ~ x + C(person)"))


@pytest.mark.parametrize("bands", [("low", "not low"), ("under", "over")])
def test_bands_of_a_rounded_target_are_no_confounder(bands):
    rng = np.random.default_rng(0)
    smoker = rng.random(900) < 0.3
    weight = rng.normal(7, 1.3, 900) - smoker
    data = {"smoker": smoker, "band": np.where(weight < 6.5, *bands), "weight": weight.round(1)}
    assert checks_of(fit(data, "weight ~ smoker"))[Topic.GROUPS].verdict == "No hidden groups"


def test_a_feature_that_foretells_the_outcome_is_not_said_to_add_nothing():
    row = np.arange(240)
    sent = row % 4 == 0
    data = {"size": np.sin(row), "sent": sent * 1, "spam": (~sent & (row % 3 == 0)) * 1}
    result = fit(data, "spam ~ size + sent", logistic=True)
    assert warnings_of(result) == [Topic.TARGET_KIND]


def test_dropping_a_feature_is_not_offered_where_it_would_bring_no_row_back():
    nights = np.where(ROW % 3, np.nan, ROW)
    data = {"nights": nights, "guests": nights % 5, "week": ROW % 7, "y": NOISE}
    assert not checks_of(fit(data, "y ~ nights + guests"))[Topic.MISSING].remedies
    assert checks_of(fit(data, "y ~ nights + week"))[Topic.MISSING].remedies


def test_one_remedy_drops_every_redundant_feature():
    a, b, y = np.random.default_rng(0).normal(size=(3, 60))
    result = fit({"a": a, "b": b, "both": a + b, "gap": a - b, "y": y}, "y ~ a + b + both + gap")
    check = checks_of(result)[Topic.COLLINEARITY]
    assert check.verdict == "both and gap add nothing"
    assert list(remedied(result, check, "Drop both and gap").feature_names) == ["a", "b"]


def test_a_remedy_that_allows_for_a_fault_does_not_repeat_its_verdict():
    arm = np.arange(200) % 2
    before = fit({"arm": arm, "y": np.random.default_rng(0).poisson(0.8 - 0.5 * arm)}, "y ~ arm")
    was = checks_of(before)[Topic.TARGET_KIND]
    after = remedied(before, was, "Use robust errors")
    told = what_changed(before, was, after, checks_of(after)[Topic.TARGET_KIND])
    assert told.startswith("Was: y is often 0. Now: A floor, allowed for.")


@pytest.mark.parametrize("seed", range(3))
def test_the_cells_of_a_factorial_are_an_interaction_and_neither_clusters_nor_outliers(seed):
    block, feed, kind = np.indices((2, 3, 2)).reshape(3, -1).repeat(6, axis=1)
    y = block + 2 * kind + 6 * kind * (feed == 0) + np.random.default_rng(seed).normal(size=72)
    data = {
        "block": block,
        "feed": feed,
        "kind": kind,
        "cell": np.array([*"abcdef"])[2 * feed + kind],
        "y": y,
    }
    checks = checks_of(fit(data, "y ~ C(block) + C(feed) + C(kind)"))
    assert checks[Topic.GROUPS].status is Status.FINE
    first = min(checks.values(), key=lambda check: check.urgency)
    assert {*first.remedies[0].label.split()} == {"Add", "feed", "×", "kind"}
