"""The fitted model as a spreadsheet formula that predicts what the app predicts.

It keeps to operators and to functions that most languages of Excel spell alike. A row that the app would
not predict, such as one with a blank cell or an unseen level, gives #DIV/0! and never a wrong number.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from linreg_gui.document import Source
from linreg_gui.model.design.coding import Coefficient
from linreg_gui.model.fitting.result import Result
from linreg_gui.model.formulas.expression import Expr
from linreg_gui.model.formulas.operators import Inverse
from linreg_gui.model.formulas.spline import Curve
from linreg_gui.model.predicting.back_transform import original_units
from linreg_gui.model.predicting.column_matching import has_case_twins
from linreg_gui.model.refusal import Refusal
from linreg_gui.model.shaping.functions import FILL, IF, MISSING
from linreg_gui.model.shaping.inlining import Holds, Inliner
from linreg_gui.model.shaping.new_cases import CaseRecipes
from linreg_gui.model.table import Column
from linreg_gui.model.wording import listed

from .excel_cells import EPOCH, Cells, sheet_places, stored_as

MOST_CHARACTERS = 8_192
_SHORTEST_TERM = 5
# A column of the design, its weight, and what is taken off it first.
_Part = tuple[Coefficient, float, float]


@dataclass(frozen=True)
class ExcelFormula:
    text: str
    # The cell from which it reads each feature.
    cells: dict[str, str]
    # The number format that the answer needs, if any.
    shown_as: str = ""

    @property
    def legend(self) -> str:
        reads = listed([f"{name} from {cell}" for name, cell in self.cells.items()], 4) or "no cells"
        formatting = f" Format the cells as {self.shown_as}." if self.shown_as else ""
        return f"It reads {reads}. Paste it beside that row of your sheet, and fill down.{formatting}"


def excel_formula(
    result: Result,
    decimal: str = ".",
    source: Source | None = None,
    separator: str = "",
    cell_of: Callable[[str], str] | None = None,
) -> ExcelFormula:
    """For the first row of the sheet that the data came from. Fill it down for the others.

    `separator` stands between arguments. Unless given, it is the one that usually goes with `decimal`.
    `cell_of` gives the cell for each column that is needed, in place of that row's.
    """
    if result.rank > MOST_CHARACTERS // _SHORTEST_TERM:
        raise _too_long(f"more than {MOST_CHARACTERS:,}")
    table, features = result.table, result.feature_names
    recipes = (CaseRecipes.for_typing if cell_of else CaseRecipes.for_file)(table, features)
    cell_of = cell_of or sheet_places(table, recipes, source)
    places = {name: cell_of(name) for name in recipes.columns}
    case_counts = {name for name, column in recipes.columns.items() if has_case_twins(column.levels)}
    comma = separator or (";" if decimal == "," else ",")
    writer = _Writer(result, recipes, Cells(places, stored_as(table, source), case_counts, decimal, comma))
    text = writer.linear_part()
    units = original_units(result)
    for step in units.steps:
        text = writer.restored(text, step)
    text, shown_as = _as_in_a_sheet(result.link.excel.format(text), units.column)
    shown_as = "percentages" if result.event else shown_as
    if conditions := writer.conditions():
        text += f"+0/({'*'.join(conditions)})"
    if len(text) >= MOST_CHARACTERS:
        raise _too_long(f"{len(text) + 1:,}")
    return ExcelFormula(f"={text}", places, shown_as)


def _too_long(characters: str) -> Refusal:
    message = f"This model needs a formula of {characters} characters, and Excel allows {MOST_CHARACTERS:,}."
    return Refusal(f"{message} Predict a file of new cases instead.")


def _as_in_a_sheet(text: str, target: Column | None) -> tuple[str, str]:
    """A spreadsheet counts dates from another day, and holds 12% as 0.12."""
    if target and target.is_date:
        return f"{text}+{EPOCH}", "dates"
    return (f"({text})/100", "percentages") if target and target.percent_sign else (text, "")


class _Writer:
    """Each piece comes in brackets if it needs them, because Excel binds -x^2 as (-x)^2."""

    def __init__(self, result: Result, recipes: CaseRecipes, cells: Cells) -> None:
        self.result, self.cells = result, cells
        self.columns, self.inliner = recipes.columns, Inliner(result.table, recipes)
        # A blank cell that a step fills, or may pass over, is an error only where its value is used.
        parts = (part for stage in recipes.stages if stage.learnt for part in stage.learnt.parts)
        self.may_be_blank = any(part.operator in (IF, FILL, MISSING) for part in parts)
        self.computed = {stage.recipe.name for stage in recipes.stages}

    def linear_part(self) -> str:
        result = self.result
        spread = math.sqrt(result.tss / result.total_weight)
        # Excel keeps 15 digits, too few for large terms that cancel, such as those of a timestamp.
        centres = np.array([float(f"{centre:.15g}") for centre in result.centres])
        if np.abs(result.estimate_about(centres)) @ np.abs(centres) <= 1e4 * spread:
            centres[:] = 0.0
        return self._sum(result.estimate_about(centres), centres)

    def restored(self, text: str, step: Inverse) -> str:
        op, constant = step[0], self.cells.constant(step[1])
        return {
            "add": f"{text}+{constant}",
            "multiply": f"({text})*{constant}",
            "exp": f"EXP({text})",
            "log": f"LN({text})",
            "power": f"MAX(0{self.cells.comma}{text})^{constant}",
        }[op]

    def conditions(self) -> list[str]:
        """Factors that are all non-zero for a row that can be predicted."""
        result, coding = self.result, self.result.coding
        plain = set(result.feature_names) - self.computed
        found = [
            f'({cell}<>"")'
            for name, cell in self.cells.places.items()
            if name in plain or not self.may_be_blank
        ]
        found += [f"({'+'.join(self._is(v, x) for x in levels)})" for v, levels in coding.levels.items()]
        for dropped, relation in result.aliasing.items():
            sizes = np.abs(relation) * result.spreads
            weights = np.where(sizes > 1e-9 * sizes.max(), relation, 0.0)
            weights[dropped] = 1.0
            allowed = 1e-6 * sizes.sum() + 1e-14 * np.abs(weights) @ np.abs(result.centres)
            found.append(
                f"(ABS({self._sum(weights, result.centres)})<={self.cells.number(float(f'{allowed:.2g}'))})"
            )
        return found

    def _sum(self, weights: np.ndarray, centres: np.ndarray) -> str:
        text = ""
        columns = self.result.coding.coefficients
        for column, weight, centre in _with_whole_curves(zip(columns, weights, centres, strict=True)):
            if weight:
                product = (
                    f"({self._product(column)}-{self.cells.constant(centre)})"
                    if centre
                    else self._product(column)
                )
                text += (
                    f"{'-' if weight < 0 else '+'}{self.cells.number(abs(weight))}{product and '*'}{product}"
                )
        return text.removeprefix("+") or "0"

    def _product(self, column: Coefficient) -> str:
        return "*".join(self._value(v) if level is None else self._is(v, level) for v, level in column.parts)

    def _value(self, variable: Expr) -> str:
        return self._arithmetic(self.inliner.number(variable), not self.computed.isdisjoint(variable.columns))

    def _is(self, variable: Expr, level: str) -> str:
        """1 where the variable has the level, and otherwise 0."""
        name = variable.columns[0]
        if name in self.computed:
            return self._arithmetic(self.inliner.level(name, level), is_computed=True)
        return self.cells.holds(self.columns[name], level)

    def _arithmetic(self, expression: Expr, is_computed: bool) -> str:
        def leaf(part: Expr) -> str:
            if not part.name:
                return self.cells.constant(part.value)
            column = self.columns[part.name]
            text = (
                self.cells.holds(column, part.operator.level)
                if isinstance(part.operator, Holds)
                else self.cells.value(column)
            )
            if is_computed and self.may_be_blank:
                return f'({text}/({self.cells.places[part.name]}<>""))'
            # A spreadsheet ranks TRUE above every number, and MIN and MAX pass over it and over text.
            return f"(1*{text})" if is_computed and (not column.is_number or column.unparsed) else text

        marks = str.maketrans({".": self.cells.decimal, ",": self.cells.comma})
        return expression.exported(lambda operator: operator.excel.translate(marks), leaf, nested=True)


def _with_whole_curves(parts: Iterable[_Part]) -> Iterator[_Part]:
    """A spline's columns add up to one curve, which is far shorter than they are apart."""
    for term, group in groupby(parts, lambda part: part[0].term):
        own = list(group)
        if len(term) != 1 or not term[0].is_spline or any(centre for _, _, centre in own):
            yield from own
            continue
        first = own[0][0].parts[0][0]
        assert isinstance(first.operator, Curve)
        curve = Curve.through(first.operator.knots, [0, *(weight for _, weight, _ in own)])
        yield Coefficient(((replace(first, operator=curve), None),)), 1.0, 0.0
