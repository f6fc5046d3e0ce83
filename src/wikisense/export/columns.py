"""A batch of records as columns: the one shape that every output format is written from."""

from typing import NamedTuple, TypeAlias

from wikisense._core.arrays import I64, Array, Bools
from wikisense._core.strings import Strings

# Fractions are rounded to this many places, so that every format holds the same number.
DECIMALS = 6


class Nullable(NamedTuple):
    values: Strings | Array
    present: Bools


class Lists(NamedTuple):
    """Row `i` holds the items from `offsets[i]` to `offsets[i + 1]`."""

    offsets: I64
    items: "Strings | Columns"


# An array holds booleans, whole numbers, or fractions that are not negative.
Column: TypeAlias = Strings | Array | Nullable | Lists
Columns: TypeAlias = dict[str, Column]


def row_count(columns: Columns) -> int:
    first = next(iter(columns.values()))
    if isinstance(first, Nullable):
        return len(first.present)
    return len(first.offsets) - 1 if isinstance(first, Strings | Lists) else len(first)


def unless_empty(strings: Strings) -> Nullable:
    return Nullable(strings, strings.lengths > 0)
