"""Totals go, observations stay, and what arithmetic cannot settle is named."""

import numpy as np
import pytest

from linreg_gui.files.spreadsheet.structure.derived_rows import derived_rows
from linreg_gui.model.table import Table
from tests.files.spreadsheet.test_downloads import note_of, spelt


def amounts(n_rows, n_columns=2, seed=0):
    return np.random.default_rng(seed).lognormal(5, 0.6, (n_rows, n_columns)).round(2)


def found_in(labels, numbers):
    table = Table.from_mapping({"label": labels} | dict(enumerate(np.transpose(numbers))))
    return derived_rows(table.columns, table.row_numbers()).tolist()


def sheet(labels, numbers):
    rows = (f"{label},{x:.2f},{y:.2f}" for label, (x, y) in zip(labels, numbers, strict=True))
    return " / ".join(["Name,x,y", *rows])


def shops(n):
    return [f"Shop {i}" for i in range(n)]


def doubts(source):
    return [note.code for note in source.notes if note.doubtful]


@pytest.mark.parametrize("direction", [1, -1])
@pytest.mark.parametrize("n_columns", [1, 3])
def test_an_outline_of_three_levels_needs_no_labels(direction, n_columns):
    rows, totals = [], []

    def add(node):
        if isinstance(node, int):
            rows.extend(leaves := amounts(node, n_columns, len(rows)))
        else:
            leaves = np.concatenate([add(child) for child in node])
        totals.append(len(rows))
        rows.append(leaves.sum(axis=0).round(2))
        return leaves

    add([[4, 1, 6], [3, 5], [7, 2, 4]])
    expected = totals if direction == 1 else sorted(len(rows) - 1 - row for row in totals)
    assert found_in(shops(len(rows)), rows[::direction]) == expected


@pytest.mark.parametrize(("n_groups", "size", "label"), [(300, 9, "Ukupno"), (3, 9000, "Total")])
def test_subtotals_are_found_all_down_a_long_table(n_groups, size, label):
    groups = [amounts(size, seed=seed) for seed in range(n_groups)]
    rows = np.concatenate([[*group, group.sum(axis=0).round(2)] for group in groups])
    assert found_in((["Sale"] * size + [label]) * n_groups, rows) == [*range(size, len(rows), size + 1)]


def test_a_subtotal_with_a_term_withheld_goes_with_the_others():
    groups = [amounts(4, seed=seed) for seed in range(5)]
    rows = np.concatenate([[*group, group.sum(axis=0).round(2)] for group in groups])
    rows[11] = np.nan
    assert found_in([*"abcd", "Ukupno"] * 5, rows) == [4, 9, 14, 19, 24]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["prices", "smooth", "design", "in proportion"])
def test_data_that_adds_up_by_chance_is_kept(kind, seed):
    rng = np.random.default_rng(seed)
    numbers = {
        "prices": (rng.choice([4.99, 5, 9.99, 14.99, 25, 39.99], (60, 1)) * [1, 0.2, 1.2]).round(2),
        "smooth": (300 + rng.normal(0, 0.05, (200, 2)).cumsum(axis=0)).round(2),
        "design": np.column_stack([[2.5, 7.5, 10] * 40, rng.poisson(3, 120)]),
        "in proportion": (rng.lognormal(3, 1, (150, 1)) * 1.02 ** np.arange(12)).round(1),
    }[kind]
    assert found_in(shops(len(numbers)), numbers) == []


REGIONS = ["East Asia & Pacific", "High income", "Sub-Saharan Africa", "Euro area", "South Asia", "World"]


def test_regions_under_the_countries_are_set_aside(read):
    table, _ = read(sheet([*shops(29), "South Africa", *REGIONS, "Small states"], amounts(37)))
    assert (table.n_rows, table["Name"].text(-1)) == (30, "South Africa")


def test_regions_among_the_countries_are_named_and_go_in_one_click(read):
    text = sheet([*REGIONS[:3], "South Africa", *REGIONS[3:], *shops(30)], amounts(37))
    _, source = read(text)
    table, _ = read(text, source.options.choose(note_of(source, "regions_kept").choices[0]))
    assert (doubts(source), table.n_rows, table["Name"].text(0)) == (["regions_kept"], 31, "South Africa")


def test_a_part_of_a_row_is_named(read):
    _, source = read(sheet([*shops(3), "of which online", "Davon Reed", "Hull"], amounts(6)))
    assert note_of(source, "parts_kept").rows == (5,)


@pytest.mark.parametrize(("label", "code"), [("Total", "total_kept"), ("Ukupno", "extreme_row")])
def test_totals_far_from_their_parts_are_named(read, label, code):
    parts = amounts(30).reshape(3, 10, 2)
    rows = np.concatenate([*parts, 1.03 * parts.sum(axis=0)])
    _, source = read(sheet(np.repeat([*"abc", label], 10), rows))
    assert (doubts(source), note_of(source, code).rows[0]) == ([code], 32)


def test_a_rate_for_the_total_and_a_large_city_are_sound(read):
    assert not doubts(read(sheet(["Total", "Men", "Women"] * 10, amounts(30) + 900))[1])
    cities = amounts(40)
    cities[7] *= 15
    assert not doubts(read(sheet(shops(40), cities))[1])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Land,2020 Jobs,2020 Pay,2021 Jobs,2021 Pay,2022 Jobs,2022 Pay"
            " / a,3,1.5,8,2.5,4,7 / b,9,4.5,2,6,5,3",
            {"Year": "2020|2020|2021|2021|2022|2022", "Jobs": "3|9|8|2|4|5", "Pay": "1.5|4.5|2.5|6|7|3"},
        ),
        (
            "Land,2020,2021,2022 / a,3,8,4.5 / a,9,2,5 / b,1,7,6 / c,5,3,2",
            {"Value": "3|9|1|5|8|2|7|3|4.5|5|6|2"},
        ),
        (
            ",2020,2021,2022 / Pay,412,655,238 / Rent,873,129,547 / Fees,31,78,64 / Costs,1316,862,849",
            {"Year": "2020|2021|2022", "Costs": "1316|862|849"},
        ),
    ],
)
def test_the_first_turn_offered_gives_a_table_to_regress(read, text, expected):
    _, source = read(text)
    table, _ = read(text, source.options.choose(note_of(source, "periods_across").choices[0]))
    assert {name: spelt(table[name]) for name in expected} == expected


def test_regions_are_the_cases_where_there_is_little_else(read):
    table, source = read(sheet(["Europe", "Africa", "Oceania", "Americas", *REGIONS[:5]], amounts(9)))
    assert (table.n_rows, doubts(source)) == (9, [])


def test_a_last_row_with_no_label_is_no_total_of_gains_and_losses():
    changes = np.array([[12.5, -31.2, 20.4, 44.1, -38.9, -5.3, 17.7]]).T
    assert found_in([*shops(6), None], changes) == []


def test_changes_under_a_gap_are_set_aside(read):
    assert read(f"{sheet(shops(12), amounts(12))} /  / Muutos,-2.1,3.4")[0].n_rows == 12


def test_statistics_under_a_long_table_need_no_known_word():
    numbers = amounts(600)
    statistics = [numbers.mean(axis=0).round(3), numbers.std(axis=0, ddof=1).round(3), [600, 600]]
    labels = [*shops(600), "Mittelwert", "Stabw", "Anzahl"]
    assert found_in(labels, np.vstack([numbers, *statistics])) == [600, 601, 602]


@pytest.mark.parametrize(("last", "found"), [("mean", [48]), ("count", [48]), ("large", [])])
def test_a_new_label_under_recurring_ones_is_a_hint(last, found):
    numbers = amounts(48, 1).round()
    value = {"mean": numbers.mean().round(1), "count": 48, "large": 2 * numbers.sum() + 1}[last]
    assert found_in([*"ABCD" * 12, "Keskiarvo"], np.vstack([numbers, [value]])) == found


def test_subtotals_are_found_though_most_columns_do_not_add_up():
    blocks = [(10_000 * amounts(4, 12, seed)).round() + 1 for seed in range(30)]
    # Rates, or years with a withheld part.
    is_added = np.arange(12) < 4
    rows = [
        [np.where(is_added, b.sum(axis=0), b[0] + 7), *b, *amounts(4, 12, 99 + i)]
        for i, b in enumerate(blocks)
    ]
    assert found_in(shops(270), np.concatenate(rows)) == list(range(0, 270, 9))


def test_a_block_that_holds_exactly_half_is_named_beside_codes(read):
    towns = {f"town {i},{10 + i * i},{7 * i % 11},{5 * i % 13}": amounts(5, 2, i).round() for i in range(9)}
    blocks = {"Country,3,2,1": sum(towns.values())} | towns
    lines = [
        f"{key},{age},{x:.0f},{y:.0f}"
        for key, b in blocks.items()
        for age, (x, y) in zip("abcde", b, strict=True)
    ]
    assert doubts(read(" / ".join(["Place,c1,c2,c3,Age,Men,Women", *lines]))[1]) == ["extreme_row"]


def test_a_case_with_no_label_stays_among_subtotals_with_none():
    blocks = [amounts(4, 2, seed) for seed in range(4)]
    labels = ["a", None, "c", "d", None, *[*"abcd", None] * 3]
    assert found_in(labels, np.concatenate([[*b, b.sum(axis=0)] for b in blocks])) == [4, 9, 14, 19]


def test_a_few_rows_that_hold_half_among_subtotals_are_named(read):
    blocks = [amounts(30, 2, seed) for seed in range(8)]
    regions = np.concatenate(blocks).sum(axis=0) * [[0.62, 0.6], [0.33, 0.36]]
    numbers = np.concatenate([regions, *([*b, b.sum(axis=0)] for b in blocks)])
    table, source = read(sheet(shops(250), numbers))
    assert (table.n_rows, note_of(source, "extreme_row").rows) == (242, (2, 3))


def test_subtotals_are_found_though_one_column_in_many_adds_up():
    blocks = [(300 * amounts(6, 9, seed)).round() + 1 for seed in range(12)]
    rows = [[[b[:, 0].sum(), *b[0, 1:] + 7], *b] for b in blocks]
    assert found_in(shops(84), np.concatenate(rows)) == list(range(0, 84, 7))


def test_a_number_that_repeats_across_its_row_is_one_chance_sum():
    steps = np.random.default_rng(5).integers(1, 4, (12, 9))
    steps[2:6] = [[3], [1], [2], [6]]
    assert found_in(shops(12), (0.77 * steps).round(2)) == []


@pytest.mark.parametrize(
    ("label", "shift", "found"), [("Total", 0.3, [20]), ("Total", 6, []), ("Eni", 0.3, [])]
)
def test_a_total_of_rates_lies_amid_them(label, shift, found):
    rates = np.random.default_rng(3).normal(55, 5, (20, 8))
    assert found_in([*shops(20), label], np.vstack([rates, rates.mean(axis=0) + shift]).round(2)) == found


@pytest.mark.parametrize(
    ("label", "n_counts", "code"), [("Nation", 3, "extreme_row"), ("Total of all ages", 1, "total_kept")]
)
def test_a_first_row_over_several_levels_that_do_not_add_up_is_named(read, label, n_counts, code):
    numbers = amounts(60, 4).round()
    numbers[0, :n_counts] = 0.45 * numbers[1:, :n_counts].sum(axis=0)
    lines = (
        ",".join([name, *map(str, row.round())])
        for name, row in zip([label, *shops(59)], numbers, strict=True)
    )
    assert note_of(read(" / ".join(["Name,a,b,c,d", *lines]))[1], code).rows == (2,)


def test_a_town_called_like_a_total_is_sound(read):
    towns = [f"town {i % 9}" for i in range(29)] + ["Summa"]
    lines = [f"P{i},a{i % 2},b{i % 3},c{i % 4},{town},{100 + i * 37 % 91}" for i, town in enumerate(towns)]
    table, source = read(" / ".join(["Parcel,Sender,Way,Size,Town,Weight", *lines]))
    assert (table.n_rows, doubts(source)) == (30, [])


def test_means_of_quarters_are_found_among_months_in_any_language():
    quarters = amounts(120, 3).reshape(40, 3, 3)
    months = [f"Month {i % 12}" for i in range(120)]
    labels = [label for q in range(40) for label in (*months[3 * q : 3 * q + 3], f"Prom. {q}")]
    rows = np.concatenate([[*quarter, quarter.mean(axis=0)] for quarter in quarters])
    assert found_in(labels, rows) == list(range(3, 160, 4))


def test_means_of_a_few_groups_are_found_in_any_language():
    blocks = [amounts(5, 2, seed).round(1) for seed in range(3)]
    labels = [label for group in "NSW" for label in (*[group] * 5, f"Moyenne {group}")]
    assert found_in(labels, np.concatenate([[*b, b.mean(axis=0).round(1)] for b in blocks])) == [5, 11, 17]


@pytest.mark.parametrize("statistics", [(np.sum, np.mean), (np.sum, np.mean, np.median)])
def test_one_summary_speaks_for_the_next(statistics):
    numbers = amounts(14, 2, 4).round()
    rows = np.vstack([numbers, *(np.floor(each(numbers, axis=0) + 0.5) for each in statistics)])
    assert found_in(shops(len(rows)), rows) == list(range(14, len(rows)))


def test_the_mean_of_a_single_column_is_found_by_its_digits():
    numbers = amounts(8, 1)
    assert found_in([*shops(8), "Ortalama"], np.vstack([numbers, numbers.mean().round(2)])) == [8]
