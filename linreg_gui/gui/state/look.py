"""The colours and sizes that everything is drawn with."""

from __future__ import annotations

from dataclasses import dataclass

# The spacing scale, in pixels.
TIGHT, GAP, PAD = 4, 8, 14
# The type scale, in pixels.
SMALL, BODY, LARGE, TITLE = 11, 13, 15, 20
# A name of more letters, such as a survey's whole question, swamps every list, sentence and axis.
LONG_NAME = 50


@dataclass(frozen=True)
class Look:
    dark: bool
    paper: str
    panel: str
    hover: str
    border: str
    grid: str
    ink: str
    muted: str
    accent: str
    on_accent: str
    accent_wash: str
    good: str
    warning: str
    warning_wash: str
    fit: str
    truth: str
    test: str
    excluded: str
    # After Okabe and Ito's colour-blind-safe set. The first also serves ungrouped points.
    groups: tuple[str, ...]
    # For a number from low to high. They run one way in lightness, as viridis does.
    shades: tuple[str, ...]
    # Points under the fitted surface.
    below: str
    # Multiplies type sizes, line widths and markers.
    scale: float = 1.0

    @property
    def presenting(self) -> bool:
        """Only Present mode enlarges things."""
        return self.scale > 1

    def px(self, size: float) -> int:
        return round(size * self.scale)


LIGHT = Look(
    dark=False,
    paper="#ffffff",
    panel="#f6f7f9",
    hover="#e9ecf1",
    border="#d8dce3",
    grid="#eceef2",
    ink="#1b2230",
    muted="#5d6778",
    accent="#1f66d0",
    on_accent="#ffffff",
    accent_wash="#e3edfc",
    good="#0b7a55",
    warning="#a24a00",
    warning_wash="#fff3e0",
    fit="#d55e00",
    truth="#00875f",
    test="#a23f97",
    excluded="#949ba8",
    groups=("#1a73c0", "#dc8a00", "#009e73", "#c2639a", "#3fa9e0", "#c94f00", "#6b5bd2", "#6b7280"),
    shades=("#d9b600", "#5cb552", "#1c948b", "#35619c", "#4b1266"),
    below="#b8448f",
)
DARK = Look(
    dark=True,
    paper="#15181e",
    panel="#1d2129",
    hover="#2a303b",
    border="#363d4a",
    grid="#242933",
    ink="#e8ebf0",
    muted="#9ca6b6",
    accent="#6ea8ff",
    on_accent="#0d1726",
    accent_wash="#223450",
    good="#4fd1a1",
    warning="#ffb45e",
    warning_wash="#372a18",
    fit="#ff9147",
    truth="#3ed0a0",
    test="#e59ad9",
    excluded="#737c8c",
    groups=("#56a6ee", "#f0b030", "#2fc79b", "#e08fbe", "#9bdcff", "#ff7f45", "#a599ff", "#b4bcc9"),
    shades=("#8a5fd0", "#4f8fd8", "#27b5a6", "#7fd55c", "#fde740"),
    below="#ee8fc6",
)
