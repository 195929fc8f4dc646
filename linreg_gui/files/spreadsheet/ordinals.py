"""Numbers that head columns, though they could pass for a row of data."""

import re
from itertools import pairwise

from .cell_types import shape_of
from .cells import Row

# So many numbers in even steps are no observation.
FEWEST_STEPS = 8


def size_of(number: str) -> int:
    """How many digits a whole number has, or 0 if it has decimals."""
    if number.isdigit():
        return len(number)
    digits = shape_of(number).digits
    return 0 if re.search("[.,](?!111(?!1))", digits) else digits.count("1")


def as_headings(numbers: Row, are_years: bool, longest: int) -> int:
    """How strongly they head columns, at about 1 for each. `longest` is the most digits under them."""
    n = len(numbers)
    if n >= FEWEST_STEPS and _are_evenly_spaced(numbers):
        return 2 * n + 1
    if n < 2 or not all(map(size_of, numbers)):
        return 0
    digits = [re.sub(r"^[(-]|\D+.*$", "", number) for number in numbers]
    if are_years:
        return n if _are_in_order(digits) else 0
    if count_up(digits):
        # 1, 2, 3 is as likely a row of data.
        return 2 * n if "(1)" in numbers else n - 2
    return n if _are_long_ids(digits, longest) else 0


def _are_evenly_spaced(numbers: Row) -> bool:
    """As the wavelengths or depths over a grid of readings are."""
    try:
        steps = [float(b) - float(a) for a, b in pairwise(numbers)]
    except ValueError:
        return False
    # The numbers may have been rounded.
    return max(steps) - min(steps) < 0.001 * abs(steps[0])


def _are_in_order(years: Row) -> bool:
    return len(set(years)) > 2 and years in (sorted(years), sorted(years, reverse=True))


def rise(numbers: Row) -> bool:
    """As the numbers of columns do, though some may be left out."""
    found = [int(digits) for number in numbers if (digits := number.strip("().")).isdecimal()]
    return len(found) == len(numbers) > 1 and found == sorted(set(found)) and found[-1] < 100


def count_up(numbers: Row) -> bool:
    return numbers in ([str(n + start) for n in range(len(numbers))] for start in (0, 1))


def _are_long_ids(numbers: Row, longest: int) -> bool:
    are_alike = len({(number[:1], len(number)) for number in numbers}) == 1
    return are_alike and len(numbers[0]) > max(2, longest) + 1
