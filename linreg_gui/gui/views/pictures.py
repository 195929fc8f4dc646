"""The Fit tab's pictures other than the points, and when each is the one to show."""

from __future__ import annotations

from linreg_gui.gui.state.follower import Snapshot
from linreg_gui.model.answers.features import features_of
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.predicting.typical_rows import Feature
from linreg_gui.present.results.answer_tables import differences_table
from linreg_gui.present.results.fit_tables import ResultTable
from linreg_gui.present.scenes.groups import groups_scene
from linreg_gui.present.scenes.intervals import FEW_LEVELS, means_scene
from linreg_gui.present.scenes.overview import overview
from linreg_gui.view_settings import ViewSettings

from .answer_drawing import draw_groups, draw_means, draw_overview
from .forecast_picture import FORECAST_PICTURE
from .picture import Picture, PicturePage, subject
from .tables_picture import TABLES_PICTURE
from .threshold_picture import THRESHOLD_PICTURE

# With more features than this, their panels would be too small to read.
_MOST_PANELS = 3


def _levels(result: Result, view: ViewSettings) -> int:
    """Of the feature in focus. This is asked on the GUI thread, so it makes no pass over the rows."""
    name = subject(result, view)
    reading = [variable for variable in result.spec.formula.variables if name in variable.columns]
    counts = [len(result.coding.levels[variable]) for variable in reading if variable in result.coding.levels]
    return max(counts, default=2 if name and result.table[name].is_yes_no else 0)


def _feature(seen: Snapshot) -> Feature:
    return features_of(seen.result)[str(subject(seen.result, seen.view))]


def _draw_alone(page: PicturePage, table: ResultTable) -> None:
    page.show_table(table, alone=True)
    page.set_caption(f"{table.title}, like for like, with the clearest first.")


PICTURES = (
    Picture(
        "groups",
        "Groups",
        lambda result, view: view.by is not None and view.by in result.table,
        lambda seen, progress: groups_scene(seen.result, str(seen.view.by), seen.view.focus, progress),
        draw_groups,
    ),
    Picture(
        "overview",
        "Overview",
        lambda result, view: subject(result, view) is None and len(result.spec.formula.features) > 1,
        lambda seen, progress: overview(seen.result, progress),
        draw_overview,
        leads=lambda result, _: len(result.spec.formula.features) > _MOST_PANELS,
    ),
    Picture(
        "means",
        "Means",
        lambda result, view: _levels(result, view) > 0,
        lambda seen, _: means_scene(seen.result, _feature(seen)),
        draw_means,
        leads=lambda result, view: view.focus == subject(result, view) or _levels(result, view) > FEW_LEVELS,
    ),
    Picture(
        "differences",
        "Differences",
        lambda result, view: _levels(result, view) > FEW_LEVELS,
        lambda seen, _: differences_table(seen.result, _feature(seen)),
        _draw_alone,
        leads=lambda *_: False,
    ),
    FORECAST_PICTURE,
    THRESHOLD_PICTURE,
    TABLES_PICTURE,
)
