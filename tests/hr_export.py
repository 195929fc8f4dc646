"""A staff list as an HR system exports it, with the usual mess, from a seed.

Pay grows by a share for each year of experience and each grade, so its residuals fan out until it is logged.
Men hold more of the high grades: the raw gap is wide, and the gap at equal grade is `GAP`.
"""

import csv
from datetime import date, timedelta

import numpy as np

GAP = 0.03
PER_YEAR = 0.018
TYPO_ID = "E10417"
DEPARTMENTS = {"Engineering": 0.16, "Finance": 0.08, "Operations": 0.0, "Sales": 0.04, "Support": -0.1}
REGIONS = {"NA": 0.08, "EMEA": 0.0, "APAC": -0.06}
HEADER = [
    "Employee ID",
    "Department",
    "Region",
    "Gender",
    "Hire date",
    "Grade",
    "Years experience",
    "Rating",
    "Salary",
]


def write_hr_export(path, seed=1, staff=1200, typo=True):
    random = np.random.default_rng(seed)
    rows, total = [], 0
    for number in range(staff):
        identity = f"E{10001 + number}"
        department, region = random.choice(list(DEPARTMENTS)), random.choice(list(REGIONS))
        male = random.random() < 0.52
        years = round(random.uniform(0, 30), 1)
        grade = int(np.clip(round(1.3 + years / 10 + 0.7 * male + random.normal(0, 1.2)), 1, 8))
        level = 0.13 * grade + PER_YEAR * years + GAP * male + DEPARTMENTS[department] + REGIONS[region]
        salary = int(round(33_000 * np.exp(level + random.normal(0, 0.11)), -2))
        if typo and identity == TYPO_ID:
            salary *= 10
        total += salary
        hired = date(2025, 3, 31) - timedelta(days=int(random.uniform(0, min(years, 15)) * 365))
        if department == "Sales" and random.random() < 0.15:
            department = "sales "
        rating = "" if random.random() < 0.04 else random.integers(1, 6)
        experience = "" if number % 150 == 77 else years
        gender = "Male" if male else "Female"
        rows.append(
            [
                identity,
                department,
                region,
                gender,
                f"{hired:%m/%d/%Y}",
                grade,
                experience,
                rating,
                f"${salary:,}",
            ]
        )
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        titles = [["Staff pay report"], ["Confidential: exported from the HR system"], []]
        padded = [title + [""] * (len(HEADER) - len(title)) for title in titles]
        csv.writer(file).writerows([*padded, HEADER, *rows, ["Total", *[""] * 7, f"${total:,}"]])
    return path
