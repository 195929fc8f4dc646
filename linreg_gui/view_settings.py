"""How a document is being looked at. It is saved with a project or a lesson, but it is not undone."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Annotated, Any, get_type_hints

from .model.comparing.crossval import Folds

# Marks a setting that holds names of columns, which must not leave with a scene that drops those columns.
COLUMNS = "names columns"


@dataclass(frozen=True)
class ViewSettings:
    """The names are those in saved files. A saved value that does not fit its type falls to the default."""

    tab: str = "fit"
    # The feature that the plot, the sentences and the report are about.
    focus: Annotated[str | None, COLUMNS] = None
    # The column whose groups are fitted one by one.
    by: Annotated[str | None, COLUMNS] = None

    # Every plot of rows.
    colour_by: Annotated[str | None, COLUMNS] = None
    label_by: Annotated[str | None, COLUMNS] = None
    # Copied and saved plots: the user's title for each, by its usual title, and whether they show the model.
    plot_titles: Mapping[str, str] | None = None
    plot_equation: bool = False

    # The Fit tab. A picture or a band that is None is the one that suits the model.
    picture: str | None = None
    table: str = "coefficients"
    fit_page: int = 0
    adjusted: bool = True
    confidence_band: bool | None = None
    prediction_band: bool | None = None
    strip: bool = True
    true_line: bool = True
    # The chance from which a yes/no model calls yes. Below 0, it is the share of the rows that are a yes.
    threshold: float = -1.0

    # The forecast: how many periods, and of which group of a panel. None is a number that suits the data.
    ahead: int | None = None
    forecast_group: str | None = None
    # For each feature, its typed values: the group, the time from which each holds, and the value.
    plans: Annotated[Mapping[str, tuple[tuple[str, float, float | str], ...]] | None, COLUMNS] = None

    # The report. Its parts are those that the user has ticked or unticked.
    report_title: str = ""
    report_note: str = ""
    report_parts: Mapping[str, bool] | None = None

    # The Residuals tab.
    residual_plot: str = "residuals"
    residual_subject: Annotated[str | None, COLUMNS] = None

    # The 3D tab. The camera is an azimuth and an elevation.
    camera: tuple[float, float] | None = None
    plane_pair: Annotated[tuple[str, ...], COLUMNS] = ()

    # The Predict tab. Its question is "what_if", "why" or "solve".
    question: str = "what_if"
    solve_for: Annotated[str | None, COLUMNS] = None
    wanted: float | None = None
    what_if: Annotated[Mapping[str, float | str] | None, COLUMNS] = None

    # The Compare tab. A penalty that is None is the one with the least error.
    compare_page: str = "models"
    folds: int = Folds.k
    fold_seed: int = Folds.seed
    ridge_penalty: float | None = None
    lasso_penalty: float | None = None

    # The Data tab: a column's name, whether it is one of the model's, and whether the order is descending.
    data_sort: Annotated[tuple[str, bool, bool] | None, COLUMNS] = None
    # The pair that the overview of correlations plots.
    pair: Annotated[tuple[str, ...], COLUMNS] = ()

    # The classroom, whose settings the manual's page on lessons describes.
    activity: str | None = None
    knobs: tuple[str, ...] = ()
    tools: tuple[str, ...] | None = None
    equation: bool = True
    figures: tuple[str, ...] | None = None
    stage: int = 0
    earlier_line: tuple[float, float] | None = None
    guessed_r: float = 0.0
    null_slope: float = 0.0
    alternative: str = "two-sided"
    frame: tuple[float, float, float, float] | None = None
    guess: tuple[float, float] | None = None
    reveal: bool = False
    shrink: float = 0.0
    rate: float = 0.3
    steps: int = 0
    samples: int = 0
    sample_seed: int = 0
    sampled: str | None = None
    bootstrap: bool = False
    slope_axis: tuple[float, float] | None = None

    @property
    def written(self) -> tuple[object, ...]:
        """What the user wrote, which is work to be saved, and no mere way of looking."""
        return self.plot_titles, self.plans, self.report_title, self.report_note, self.report_parts

    def changed(self, **changes: Any) -> ViewSettings:
        """None puts a setting back to its default."""
        return replace(self, **{k: getattr(DEFAULT_VIEW, k) if v is None else v for k, v in changes.items()})

    def differences(self, other: ViewSettings) -> dict[str, Any]:
        """The settings in which this is unlike `other`."""
        return {
            f.name: value for f in fields(self) if (value := getattr(self, f.name)) != getattr(other, f.name)
        }

    def without_columns(self, names: set[str]) -> ViewSettings:
        """With each setting that names one of these columns back at its default."""
        naming = [
            key
            for key, value in self._naming_columns().items()
            if not names.isdisjoint([value] if isinstance(value, str) else value)
        ]
        # A title may speak of any column.
        return self.changed(**dict.fromkeys([*naming, "plot_titles"] if names else naming))

    def renamed(self, old: str, new: str) -> ViewSettings:
        """With one column under another name."""

        def moved(value: Any) -> Any:
            if isinstance(value, Mapping):
                return {moved(name): item for name, item in value.items()}
            return tuple(map(moved, value)) if isinstance(value, tuple) else new if value == old else value

        return self.changed(**{key: moved(value) for key, value in self._naming_columns().items()})

    def _naming_columns(self) -> dict[str, Any]:
        hints = get_type_hints(ViewSettings, include_extras=True)
        changed = self.differences(DEFAULT_VIEW).items()
        return {key: value for key, value in changed if COLUMNS in getattr(hints[key], "__metadata__", ())}


DEFAULT_VIEW = ViewSettings()
