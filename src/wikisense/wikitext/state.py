"""The scanner's variables, in one record, so that its functions pass them as one pointer."""

from typing import Any, TypeAlias

import numpy as np

from wikisense.limits import NESTING_DEPTH, TITLE_BYTES

State: TypeAlias = Any  # a record of type STATE
Frame: TypeAlias = Any  # a record of type FRAME

# The last of this many arguments holds all further ones.
ARGUMENTS = 2048
KEY_BYTES = 128
# Percent escapes triple a title, and a fragment may follow it.
TARGET_BYTES = 4 * TITLE_BYTES
# A table takes two frames, its own and its cell's.
FRAMES = 2 * NESTING_DEPTH + 2
# Link trails and prefixes are made of code points below this.
LETTERS = 0x2100
IN_TRAIL, IN_PREFIX = 1, 2
EXTENSION_TAGS = 128

# Which kind of buffer proved too small.
LACKS_BYTES, LACKS_ROWS = 1, 2
# A row's kind is a MarkKind, or this plus a LinkKind.
LINK_ROW = 16
REDIRECT_ROW = 32


def record(numbers: str, *others: Any, width: type = np.int64) -> np.dtype[Any]:
    fields = [(name, width) for name in numbers.split()]
    return np.dtype((np.record, np.dtype([*fields, *others], align=True)))


# A mark or link of the page in hand. A link's level is the length of its target.
ROW = record("kind level start end", width=np.int32)
# A run of opening braces: where it ends in the output, and how many are still open.
BRACES = record("end count")
# An argument of a template. A named one has the number 0. The value is not trimmed.
ARGUMENT = record("number name_start name_end start end", width=np.int32)
FRAME = record(
    "kind"
    " row"  # the mark or link whose span it fills, or -1
    " limit resume"  # where its source ends, and where reading then goes on
    " link_kind"  # CONTENT in running text; anything else writes to the asides
    " block table"  # the depths of the innermost such frames, or 0
    " table_level infobox_level"
    " cells first_cell has_header_line"  # of a table's current row
    " is_implied"  # a table whose opening line came from a template
)

STATE = record(
    # The dialect.
    "keeps_case has_variants has_prefixes is_wikimedia has_subpages thousands decimal"
    " grouping_digits"
    # Both passes. Work that could be repeated on the same bytes is paid from the budget.
    " at end depth budget lacks is_disambiguation is_hidden"
    # The first pass.
    " stop made too_deep argument_count gallery_end title_length dropped_end has_held"
    # The second pass.
    " floor other_end other_floor row_count targets_end is_after_gap is_verse"
    " quotes_end apostrophe_at table_end",
    ("braces", BRACES, (NESTING_DEPTH,)),
    ("group_starts", np.int64, (NESTING_DEPTH,)),
    ("frames", FRAME, (FRAMES,)),
    ("arguments", ARGUMENT, (ARGUMENTS,)),
    ("never_closes", np.uint8, (EXTENSION_TAGS,)),
    ("letters", np.uint8, (LETTERS,)),
    ("key", np.uint8, (KEY_BYTES + 8,)),
    ("title", np.uint8, (TITLE_BYTES,)),
    ("target", np.uint8, (2 * TARGET_BYTES,)),
)
