"""What the rest of the window may ask of whatever has taken over the Fit tab's plot."""

from __future__ import annotations

from typing import ClassVar, Protocol


class ShownActivity(Protocol):
    # Whether the Fit tab's own controls and the results column stay.
    keeps_controls: ClassVar[bool]

    def invitation(self) -> tuple[str, str] | None:
        """What stands in for the equation and its figures, if they are not to be seen."""

    def hides_notices(self) -> bool: ...

    def redraw(self) -> None: ...
