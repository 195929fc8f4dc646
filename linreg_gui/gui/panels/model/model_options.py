"""The model's further settings: its intercept, test split, weights, errors and confidence level."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP
from linreg_gui.gui.widgets.basic import Picker, checkbox, keep_in_step
from linreg_gui.gui.widgets.number_controls import NumberBox
from linreg_gui.model.fitting.fit import newey_west
from linreg_gui.model.formulas.spec import MAX_SEED, ErrorKind, Errors, Split, WeightKind
from linreg_gui.model.time.order import time_order
from linreg_gui.present.checks.weights import likely_kind

_ERROR_KINDS = [
    ("Classical", ErrorKind.CLASSICAL),
    ("Robust, HC3", ErrorKind.HC3),
    ("Robust, HC2", ErrorKind.HC2),
    ("Robust, HC1", ErrorKind.HC1),
    ("Robust, HC0", ErrorKind.HC0),
    ("Clustered", ErrorKind.CLUSTER),
    ("Newey-West", ErrorKind.NEWEY_WEST),
]
_ERRORS_HELP = (
    "Classical errors assume even spread and independent rows. Robust ones allow uneven spread, clustered "
    "ones allow rows in a group to be alike, and Newey-West allows neighbouring rows to be alike."
)
_WEIGHT_KINDS = [
    ("Precisions", WeightKind.PRECISION),
    ("Survey weights", WeightKind.SURVEY),
    ("Counts of cases", WeightKind.COUNT),
]
_WEIGHTS_HELP = (
    "Precisions: a row with twice the weight has half the variance. Survey weights: a row stands for that "
    "many in the population, which calls for robust errors. Counts: a row holds that many identical cases."
)
_AUTOMATIC = -1


class ModelOptions(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        self.intercept = checkbox(
            "Intercept", self._set_intercept, tip="Without it, the fit is forced through zero."
        )
        self.split = checkbox("Hold out rows for testing", self._hold_out)
        self.which = Picker("Which rows", lambda names: self._set_split(time=names))
        self.share = NumberBox(
            "Test share in percent",
            1,
            99,
            lambda share: self._set_split(test_share=_fraction(share)),
            decimals=1,
        )
        self.share.setSuffix("%")
        self.share.setSingleStep(5)
        self.share.show_value(100 * Split().test_share)
        self.seed = NumberBox("Split seed", 0, MAX_SEED, lambda seed: self._set_split(seed=int(seed)))
        self.seed.show_value(Split().seed)
        self.weights = Picker("Weights", self._set_weights)
        self.weight_kind = Picker("What the weights are", self._set_weight_kind, tip=_WEIGHTS_HELP)
        self.time = Picker("In order of", lambda names: self._set_neighbours(time=names))
        self.panel = Picker("A series for each", lambda name: self._set_neighbours(panel=name))
        self.errors = Picker("Standard errors", self._set_error_kind, tip=_ERRORS_HELP)
        self.cluster = Picker("Cluster by", lambda name: self._set_errors(Errors(ErrorKind.CLUSTER, name)))
        self.lag = NumberBox("Lag", _AUTOMATIC, 10_000, self._set_lag)
        self.lag.setSpecialValueText("Automatic")
        self.level = NumberBox("Confidence level in percent", 1, 99.99, self._set_level, decimals=2)
        self.level.setSuffix("%")

        self._form = QFormLayout()
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setSpacing(GAP - 2)
        self._form.addRow(self.intercept)
        self._form.addRow(self.split)
        for title, control in {
            "Test share": self.share,
            "Which": self.which,
            "Seed": self.seed,
            "Weights": self.weights,
            "They are": self.weight_kind,
            "Std. errors": self.errors,
            "Cluster by": self.cluster,
            "Order": self.time,
            "Within": self.panel,
            "Lag": self.lag,
            "Confidence": self.level,
        }.items():
            self._form.addRow(title, control)
        self.setLayout(self._form)
        keep_in_step(self._refresh, state.document_changed)

    def _refresh(self) -> None:
        table, spec = self._state.document.table, self._state.document.spec
        split, errors = spec.split, spec.errors
        sortable = [(c.name,) for c in table.columns if not c.is_category]
        self.intercept.setChecked(spec.formula.intercept)
        self.split.setChecked(split is not None)
        self._show_rows(split is not None, self.share, self.which)
        self._show_rows(split is not None and not split.time, self.seed)
        self._show_rows(spec.weights is not None, self.weight_kind)
        self._show_rows(errors.kind is ErrorKind.CLUSTER, self.cluster)
        self._show_rows(errors.kind is ErrorKind.NEWEY_WEST, self.time, self.panel, self.lag)
        if split is not None:
            times = dict.fromkeys([(), split.time, *sortable])
            self.which.offer(
                [(f"Last by {' and '.join(t)}" if t else "At random", t) for t in times], split.time
            )
            self.share.show_value(100 * split.test_share)
            self.seed.show_value(split.seed)
        numbers = [c.name for c in table.columns if c.is_number or c.name == spec.weights]
        self.weights.offer([("None", None), *numbers], spec.weights)
        # Survey weights rule out classical errors, and counts rule out Newey-West's.
        ruled_out = {WeightKind.SURVEY: ErrorKind.CLASSICAL, WeightKind.COUNT: ErrorKind.NEWEY_WEST}
        self.weight_kind.offer(_WEIGHT_KINDS, spec.weight_kind)
        kinds = [(text, kind) for text, kind in _ERROR_KINDS if kind is not ruled_out.get(spec.weight_kind)]
        self.errors.offer(kinds, errors.kind)
        orders = dict.fromkeys([(), errors.time, *sortable])
        self.time.offer([(" and ".join(names) or "The file's", names) for names in orders], errors.time)
        self.panel.offer([("One series", None), *table.names], errors.panel)
        self.cluster.offer(table.names, errors.cluster)
        self.lag.show_value(_AUTOMATIC if errors.lag is None else errors.lag)
        self.level.show_value(100 * spec.level)

    def _show_rows(self, shown: bool, *controls: QWidget) -> None:
        for control in controls:
            self._form.setRowVisible(control, shown)

    def _edit(self, step: str, **changes: Any) -> None:
        self._state.edit(step, self._state.document.with_spec(**changes))

    def _set_intercept(self, used: bool) -> None:
        self._edit("Switch the intercept", formula=replace(self._state.document.spec.formula, intercept=used))

    def _hold_out(self, wanted: bool) -> None:
        """Random rows of a time series are too easily told from their neighbours, so it keeps its last."""
        document = self._state.document
        order = time_order(document.table) if wanted else None
        is_series = order and order.is_series and order.time.name not in document.spec.formula.target.columns
        time = tuple(c.name for c in (order.time, order.part) if c) if order and is_series else ()
        split = Split(_fraction(self.share.value()), int(self.seed.value()), time)
        self._edit("Change the test split", split=split if wanted else None)

    def _set_split(self, **changes: Any) -> None:
        self._edit(
            "Change the test split", split=replace(self._state.document.spec.split or Split(), **changes)
        )

    def _set_weights(self, name: str | None) -> None:
        if name is None:
            self._edit("Change the weights", weights=None, errors=self._errors_for(WeightKind.PRECISION))
        elif self._state.result and self._state.result.spec.weights is None:
            self._edit("Change the weights", weights=name, weight_kind=likely_kind(self._state.result, name))
        else:
            self._edit("Change the weights", weights=name)

    def _set_weight_kind(self, kind: WeightKind) -> None:
        self._edit("Say what the weights are", weight_kind=kind, errors=self._errors_for(kind))

    def _errors_for(self, kind: WeightKind) -> Errors:
        """The errors that survey weights brought go with them, and so do any that the new kind rules out."""
        spec = self._state.document.spec
        brought = spec.weight_kind is WeightKind.SURVEY and spec.errors.kind is ErrorKind.HC1
        clash = kind is WeightKind.COUNT and spec.errors.kind is ErrorKind.NEWEY_WEST
        return Errors() if brought or clash else spec.errors

    def _set_neighbours(self, **changes: Any) -> None:
        self._set_errors(replace(self._state.document.spec.errors, **changes))

    def _set_errors(self, errors: Errors) -> None:
        self._edit("Change the standard errors", errors=errors)

    def _set_error_kind(self, kind: ErrorKind) -> None:
        document = self._state.document
        if kind is document.spec.errors.kind:
            return
        if kind is ErrorKind.NEWEY_WEST:
            self._set_errors(newey_west(document.table, formula=document.spec.formula))
            return
        # A category outside the model, with many levels, is the likeliest grouping.
        likeliest = max(
            document.table.columns,
            key=lambda c: (
                1 < len(c.levels) < len(c.values),
                c.name not in document.spec.columns,
                len(c.levels),
            ),
        )
        self._set_errors(Errors(kind, likeliest.name if kind is ErrorKind.CLUSTER else None))

    def _set_lag(self, lag: float) -> None:
        self._set_neighbours(lag=None if lag == _AUTOMATIC else int(lag))

    def _set_level(self, percent: float) -> None:
        self._edit("Change the confidence level", level=_fraction(percent))


def _fraction(percent: float) -> float:
    """The float that typing the decimal would give, since a split's size can turn on the last digit."""
    return round(percent / 100, 6)
