"""All tables: one at a time, at the full width of the Fit tab."""

from __future__ import annotations

from linreg_gui.present.results.fit_tables import coefficient_table

from .picture import Picture

TABLES_PICTURE = Picture(
    "tables",
    "Tables",
    lambda _, view: view.picture == "tables",
    lambda seen, _: coefficient_table(seen.result),
    lambda page, table: page.show_table(table, alone=True),
)
