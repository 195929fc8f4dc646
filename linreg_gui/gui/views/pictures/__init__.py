"""The Fit tab's pictures other than the points, in the order in which they are offered."""

from .estimates import DIFFERENCES_PICTURE, GROUPS_PICTURE, MEANS_PICTURE
from .forecast import FORECAST_PICTURE
from .overview import OVERVIEW_PICTURE
from .tables import TABLES_PICTURE
from .threshold import THRESHOLD_PICTURE

PICTURES = (
    GROUPS_PICTURE,
    OVERVIEW_PICTURE,
    MEANS_PICTURE,
    DIFFERENCES_PICTURE,
    FORECAST_PICTURE,
    THRESHOLD_PICTURE,
    TABLES_PICTURE,
)
