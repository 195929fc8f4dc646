"""What the random walk opens and types."""

import numpy as np

from linreg_gui.files.lessons import Lesson, LessonStep, blank_canvas, write_lesson
from linreg_gui.view_settings import ViewSettings

# Enough rows for every fit and view to go to the background.
_LARGE = 30_000
# Capitals tell a typed NAN from one that the app has printed.
NUMBERS = ("0", "1", "2", "3", "-1", "0.5", "17", "250", "1e-300", "1e300", "-1e308", "1e999", "NAN", "INF")
WORDS = ("", " ", "a", "<b>x</b>", "R&D", "`", "1,5", "2024-03-01", "50%", "{0} %s", "w" * 90)
FORMULAS = (
    "{0} ~ {1}",
    "{0} ~ {1} + {2}",
    "{0} ~ {1} * {2}",
    "{0} ~ {1}:{2}",
    "{0} ~ .",
    "{0} ~ 1",
    "{0} ~ 0",
    "{0} ~ {1} - 1",
    "{0} ~ C({1}) + {2}",
    "log({0}) ~ sqrt({1}) + {2}",
    "I(1/{0}) ~ log({1})",
    "{0} ~ {1} + I({1}**2) + I({1}**30)",
    "{0} ~ I({1}/{2})",
    "{0} ~ {1} +",
    "{0} ~ spline({1}, 3)",
    "{0} ~ spline({1}, 2) * {2}",
)
EXPRESSIONS = (
    "{0} / {1}",
    "if({0} > 1, {1}, NA)",
    "month({0})",
    "lag({0}, 1, {1})",
    "equal_bands({0}, 3)",
    "pool({0}, 5)",
    "fill({0})",
    "{0} +",
)


def write_files(folder):
    """Spreadsheets from the ordinary to the degenerate, and a lesson. The first is the large one."""
    random = np.random.default_rng(0)

    def staff(count):
        rows = ["Id,Hired,Team,Years,Remote,Score,Pay"]
        for i in range(count):
            years, team = random.uniform(0, 30), random.integers(4)
            pay = 30_000 + 900 * years + 4_000 * team + random.normal(0, 200 * years + 500)
            score = "" if i % 13 == 5 else f"{random.normal():.2f}"
            hired = np.datetime64("2001-01-01") + np.timedelta64(i % 7_000, "D")
            rows.append(f"E{i},{hired},{'ABCD'[team]},{years:.1f},{['yes', 'no'][i % 2]},{score},{pay:.0f}")
        return "\n".join(rows)

    def numbers(header, values):
        return "\n".join([header, *(",".join(map(repr, row)) for row in np.asarray(values).tolist())])

    x = np.arange(12.0)
    noisy = np.column_stack([x, x + random.normal(size=12)])
    texts = {
        "large": staff(_LARGE),
        "long_line": numbers("x,y", random.normal(size=(_LARGE, 2)).cumsum(axis=1).round(3)),
        "staff": f"Staff list\n\n{staff(90)}\n",
        "next_quarter": staff(40).replace(",A,", ",E,"),
        "stores": "Store,Sold,Price,Units\n"
        + "\n".join(
            f"S{i % 320},{random.choice(['yes', 'no'])},{random.uniform(1, 9):.2f},{random.integers(1, 30)}"
            for i in range(2_000)
        ),
        "names": numbers(
            '<b>a</b>,R&D,`q`,a ~ b,größe 面积,"1,5",Intercept,' + "long " * 30, random.random((25, 8))
        ),
        "wide": numbers(",".join(f"v{i}" for i in range(24)), random.normal(size=(15, 24))),
        "exact": numbers("x,twice,same,y", np.column_stack([x, 2 * x, 0 * x + 3, 5 * x + 1])),
        "huge": numbers("x,y", noisy * 1e95),
        "beyond": numbers("x,y", noisy * 1e307),
        "tiny": numbers("x,y", noisy * 1e-95),
        "offset": numbers("x,y", noisy + 1.7e12),
        "flat": "x,y\n1,4\n2,4\n3,4\n4,4",
        "upright": "x,y\n1,1\n1,2\n1,4",
        "one_row": "x,y\n1,2",
        "two_rows": "x,y\n1,2\n2,5",
        "one_column": "y\n1\n2\n4",
        "gaps": "x,z,none,g,y\n1,,,a,2\n,2,,a,3\n3,,,b,\n4,,,,1\n0,n/a,,c,-7",
        "words": "a,b\nx,p\ny,q\nz,p",
        "empty": "",
    }
    for name, text in texts.items():
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    step = LessonStep("Move one.", blank_canvas(((1, 2), (2, 5), (4, 4))), ViewSettings(activity="move"))
    write_lesson(folder / "own.linlesson", Lesson("Own", (step, LessonStep("", blank_canvas()))))
    return [*(folder / f"{name}.csv" for name in texts), folder / "own.linlesson", folder / "missing.csv"]
