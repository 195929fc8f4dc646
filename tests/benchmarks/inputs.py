"""Seeded data for the benchmarks."""

import numpy as np
import polars as pl


def numbers(rows, features, correlation=0.0):
    rng = np.random.default_rng(rows + features)
    shared = rng.normal(size=rows) * correlation**0.5
    x = {
        f"x{j + 1}": 50 + 15 * (shared + rng.normal(size=rows) * (1 - correlation) ** 0.5)
        for j in range(features)
    }
    return x | {"y": sum(values * rng.normal() for values in x.values()) + rng.normal(size=rows) * 20}


def staff(rows):
    """Text, dates, IDs, a 200-level category and gaps, as a real export has."""
    rng = np.random.default_rng(rows)
    team, age = rng.integers(0, min(200, rows // 10), rows), rng.uniform(20, 65, rows)
    region, rating = rng.choice(["Nord", "Süd", "Ost", "West"], rows), rng.normal(3, 0.7, rows)
    pay = np.exp(
        10 + 0.012 * age + 0.001 * team + 0.05 * rating + 0.1 * (region == "Ost") + rng.normal(0, 0.1, rows)
    )
    return pl.DataFrame(
        {
            "id": [f"E{i:08}" for i in range(rows)],
            "team": pl.Series([f"Team {i}" for i in range(200)]).gather(team),
            "region": region,
            "hired": np.datetime64("2000-01-01") + rng.integers(0, 9_000, rows).astype("m8[D]"),
            "age": age.round(1),
            "rating": pl.Series(np.where(rng.random(rows) < 0.05, np.nan, rating.round(2)), nan_to_null=True),
            "pay": pay.round(2),
        }
    )


def plain_csv(folder, rows, features=10):
    path = folder / f"plain-{rows}-{features}.csv"
    if not path.exists():
        pl.DataFrame(numbers(rows, features)).write_csv(path, float_precision=4)
    return path


def staff_csv(folder, rows):
    path = folder / f"staff-{rows}.csv"
    if not path.exists():
        staff(rows).write_csv(path)
    return path


def german_csv(folder, rows):
    path = folder / f"german-{rows}.csv"
    if not path.exists():
        grouped = (
            pl.col("pay")
            .cast(pl.String)
            .str.replace(".", ",", literal=True)
            .str.replace(r"(\d)(\d{3}),", "$1.$2,")
        )
        frame = staff(rows).with_columns(grouped + " €")
        text = frame.write_csv(
            separator=";", decimal_comma=True, date_format="%d.%m.%Y", line_terminator="\r\n"
        )
        path.write_bytes(text.encode("cp1252"))
    return path


def orders(rows):
    """An ID, a date, a store for every 50 rows, 40 product lines, a yes/no column and four numbers."""
    rng = np.random.default_rng(rows)
    stores = max(rows // 50, 2)
    store, line = rng.integers(0, stores, rows), rng.integers(0, 40, rows)
    price, discount = rng.lognormal(3, 0.5, rows), rng.uniform(0, 0.3, rows)
    footfall, level = rng.integers(50, 5_000, rows), rng.normal(0, 0.3, stores)[store] + np.sin(line) / 4
    units = np.exp(5 - 0.8 * np.log(price) + discount + footfall / 9_000 + level + rng.normal(0, 0.3, rows))
    returned = -2.6 + 0.4 * np.log(price) - discount + level + rng.logistic(size=rows) > 0
    return pl.DataFrame(
        {
            "order": pl.select(pl.format("ORD-{}", pl.int_range(rows) + 10**6)).to_series(),
            "date": np.datetime64("2021-01-01") + rng.integers(0, 1_000, rows).astype("m8[D]"),
            "store": pl.Series([f"S{i:05}" for i in range(stores)]).gather(store),
            "line": pl.Series([f"Line {i}" for i in range(40)]).gather(line),
            "returned": pl.Series(["no", "yes"]).gather(returned.astype(int)),
            "price": price.round(2),
            "discount": discount.round(3),
            "footfall": footfall,
            "units": np.ceil(units).astype(int),
        }
    )


def orders_csv(folder, rows):
    path = folder / f"orders-{rows}.csv"
    if not path.exists():
        orders(rows).write_csv(path)
    return path
