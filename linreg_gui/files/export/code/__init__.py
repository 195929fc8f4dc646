"""Scripts that fit the same model to the exported rows. Users' text is only ever in string literals."""

from .python import python_script
from .r import r_script

SCRIPTS = {"Python": python_script, "R": r_script}
