"""Bringing what an earlier release saved up to today's format. Projects and lessons share one version."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any


def _rename_strays(scene: dict[str, Any]) -> None:
    # A damaged file is left for the decoder to report.
    with suppress(KeyError, TypeError, AttributeError):
        for column in scene["document"]["table"]["columns"]:
            column["unparsed"] = column.pop("strays", {})


def _rename_focus(scene: dict[str, Any]) -> None:
    with suppress(KeyError, TypeError, AttributeError):
        scene["view"]["focus"] = scene["view"].pop("fit_focus")
        # A category in focus was drawn as its points, which a lesson's caption may describe.
        scene["view"]["picture"] = "points"


# For each version but the newest: what makes its JSON that of the next. A new field needs none of this, if
# its default keeps the old numbers.
_UPGRADES: dict[int, list[Callable[[dict[str, Any]], None]]] = {1: [_rename_strays, _rename_focus]}
VERSION = len(_UPGRADES) + 1


def upgrade(content: dict[str, Any], version: int) -> None:
    """Change a file's JSON in place. A project is one scene, a document and a view, and a lesson several."""
    steps = content.get("steps")
    for scene in steps if isinstance(steps, list) else [content]:
        for older in range(version, VERSION) if isinstance(scene, dict) else ():
            for change in _UPGRADES[older]:
                change(scene)
