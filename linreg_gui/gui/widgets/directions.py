"""The colour of an effect's bar, wherever it is drawn."""

from linreg_gui.gui.state.look import Look
from linreg_gui.present.results.feature_effects import Direction


def direction_colour(look: Look, direction: Direction) -> str:
    colours = {Direction.RISES: look.accent, Direction.FALLS: look.fit, Direction.VARIES: look.groups[2]}
    return colours.get(direction, look.excluded)
