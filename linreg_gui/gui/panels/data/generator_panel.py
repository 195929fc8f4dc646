"""Live controls for generated data."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from linreg_gui.gui.state.app_state import AppState
from linreg_gui.gui.state.look import GAP, TIGHT
from linreg_gui.gui.widgets.basic import Picker, button, column, holder, label, row, tooltip
from linreg_gui.gui.widgets.number_controls import NumberBox, NumberSlider
from linreg_gui.gui.widgets.side_panel import Disclosure
from linreg_gui.model.formulas.spec import MAX_SEED
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.teaching.generator import FLAWS, MAX_ROWS, PRESETS, Generator

MOST_FEATURES = 1_000
_SLOPE_ROWS = 3
_BREAK = "Break an assumption"
_ANY = (-1e9, 1e9)
# Generating more cells than this would cost a frame, so it happens in the background.
_QUICK_CELLS = 400_000
# For each field with a slider: its name, its usual range, its limits and its decimals.
SLIDERS: dict[str, tuple[str, tuple[float, float], tuple[float, float], int]] = {
    "intercept": ("Intercept", (-500, 500), _ANY, 4),
    "noise": ("Noise", (0, 600), (0, 1e9), 4),
    "n": ("Rows", (3, 1e6), (1, MAX_ROWS), 0),
    **{field: (flaw.name, flaw.limits, flaw.limits, 2) for field, flaw in FLAWS.items()},
    "curvature": (FLAWS["curvature"].name, (-1_000, 1_000), _ANY, 4),
}


class GeneratorPanel(QWidget):
    def __init__(self, state: AppState) -> None:
        super().__init__()
        self._state = state
        # The settings last asked for. They run ahead of the document while a large sample is being drawn.
        self._asked: Generator | None = None
        self.preset = Picker("Preset", lambda name: self._generate(PRESETS[name], "Use a preset"))
        self.preset.setPlaceholderText("Your own")
        self.slopes = [
            NumberSlider("Slope", (-20, 20), _ANY, partial(self._set_slope, i), state.end_gesture)
            for i in range(_SLOPE_ROWS)
        ]
        self._slope_names = [label() for _ in self.slopes]
        # The last slider serves every feature from the third on.
        self.which = Picker("Whose slope", lambda _: self._refresh(), 3)
        self.intercept, self.noise, self.rows = map(self.slider_for, ("intercept", "noise", "n"))
        self.flaws: dict[str, NumberSlider] = {}
        self.breaking = Disclosure(state, _BREAK, self._flaw_sliders)
        self.features = NumberBox("Features", 1, MOST_FEATURES, self._set_features)
        self.seed = NumberBox("Seed", 0, MAX_SEED, lambda seed: self._set_seed(int(seed)))
        self.new_sample = button("New sample", self.draw_again)

        grid = QGridLayout()
        grid.setHorizontalSpacing(GAP)
        grid.setVerticalSpacing(TIGHT)
        grid.setColumnStretch(1, 1)
        names = [*self._slope_names, label("Intercept"), label("Noise"), label("Rows")]
        for i, (name, control) in enumerate(
            zip(names, [*self.slopes, self.intercept, self.noise, self.rows], strict=True)
        ):
            grid.addWidget(name, i, 0)
            grid.addWidget(control, i, 1)
        grid.addWidget(self.which, _SLOPE_ROWS - 1, 0)
        counts = row(label("Features"), self.features, label("Seed"), self.seed)
        self.body = column(row(self.preset, self.new_sample), grid, counts, self.breaking, gap=GAP - 2)
        self.setLayout(self.body)
        state.document_changed.connect(self._on_document_changed)
        self._refresh()

    @property
    def settings(self) -> Generator:
        source = self._state.document.source
        if self._asked is not None and self._state.loading.task is not None:
            return self._asked
        return source if isinstance(source, Generator) else Generator()

    def change(self, setting: str, value: Any) -> None:
        """Set one field of the generator. Changes to one field are one undo step, until the gesture ends."""
        try:
            generator = replace(self.settings, **{setting: value})
        except Refusal as refusal:
            self._state.report(refusal)
            self._refresh()
        else:
            self._generate(generator, "Change the generator", gesture=setting)

    def draw_again(self) -> None:
        self._set_seed((self.settings.seed + 1) % MAX_SEED)

    def slider_for(self, field: str) -> NumberSlider:
        """A new slider that sets one of the SLIDERS."""
        name, usual, limits, decimals = SLIDERS[field]

        def changed(value: float) -> None:
            self.change(field, value if decimals else int(value))

        by_ratio = field in ("n", "spread_ratio")
        slider = NumberSlider(
            name, usual, limits, changed, self._state.end_gesture, decimals=decimals, logarithmic=by_ratio
        )
        slider.setToolTip(tooltip(f"{FLAWS[field].meaning}." if field in FLAWS else ""))
        return slider

    def _flaw_sliders(self) -> QWidget:
        self.flaws = {field: self.slider_for(field) for field in FLAWS}
        parts = (part for field, slider in self.flaws.items() for part in (label(FLAWS[field].name), slider))
        self._refresh()
        return holder(column(*parts, gap=0))

    def _feature_of(self, slider: int) -> int:
        return max(slider, self.which.value or 0) if slider == _SLOPE_ROWS - 1 else slider

    def _set_slope(self, slider: int, slope: float) -> None:
        feature = self._feature_of(slider)
        self.change(
            "slopes", tuple(slope if i == feature else old for i, old in enumerate(self.settings.slopes))
        )

    def _set_features(self, count: float) -> None:
        added = PRESETS["Two features"].slopes[1:] * MOST_FEATURES
        self.change("slopes", (*self.settings.slopes, *added)[: int(count)])
        self._state.end_gesture()

    def _set_seed(self, seed: int) -> None:
        self._generate(replace(self.settings, seed=seed), "Draw a new sample")

    def _generate(self, generator: Generator, step: str, gesture: str | None = None) -> None:
        state, self._asked = self._state, generator
        state.loading.run(
            lambda _: generator.table(),
            lambda table: state.edit(step, state.document.regenerated(generator, table), gesture),
            state.report,
            quick=generator.n * (len(generator.slopes) + 1) <= _QUICK_CELLS,
            title="Generating",
            cancelled=self._refresh,
        )

    def _on_document_changed(self) -> None:
        if isinstance(self._state.document.source, Generator):
            self._refresh()

    def _refresh(self) -> None:
        settings = self.settings
        names, slopes = settings.features, settings.slopes
        preset = next(
            (name for name, known in PRESETS.items() if replace(known, seed=settings.seed) == settings), None
        )
        self.preset.offer(PRESETS, preset)
        last = min(self._feature_of(_SLOPE_ROWS - 1), len(names) - 1)
        self.which.offer([(name, i) for i, name in enumerate(names)][_SLOPE_ROWS - 1 :], last)
        self.which.setVisible(len(names) > _SLOPE_ROWS)
        for i, (name, slider) in enumerate(zip(self._slope_names, self.slopes, strict=True)):
            slider.setVisible(i < len(names))
            name.setVisible(i < len(names) and (i < _SLOPE_ROWS - 1 or len(names) == _SLOPE_ROWS))
            if i < len(names):
                name.setText("Slope" if len(names) == 1 else f"Slope {names[i]}")
                slider.show_value(slopes[self._feature_of(i)])
        self.intercept.show_value(settings.intercept)
        self.noise.show_value(settings.noise)
        self.rows.show_value(settings.n)
        self.features.show_value(len(names))
        self.seed.show_value(settings.seed)
        for field, slider in self.flaws.items():
            slider.show_value(getattr(settings, field))
        if self.flaws:
            self.flaws["feature_correlation"].setEnabled(len(names) > 1)
        broken = sum(getattr(settings, field) != getattr(Generator, field) for field in FLAWS)
        self.breaking.toggle.setText(f"{_BREAK} ({broken} set)" if broken else _BREAK)
