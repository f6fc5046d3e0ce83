"""What the scanner makes of a batch of pages: a few flat arrays, with no object per link."""

from enum import IntEnum
from typing import NamedTuple

from wikisense._core.arrays import I32, I64, U8, Bools
from wikisense._core.strings import Strings


class LinkKind(IntEnum):
    """Where a link stands. Knowledge bases store these numbers."""

    CONTENT = 0  # paragraphs, list items and headings
    INFOBOX = 1
    TABLE = 2
    CAPTION = 3
    TEMPLATE = 4  # hatnotes and other templates that are not part of a sentence
    CATEGORY = 5  # the target is the category's name, without prefix
    LANGUAGE = 6  # the target is "code:Title"


class MarkKind(IntEnum):
    """What a span of a page's body is. Knowledge bases store these numbers."""

    HEADING = 0  # level: the number of equals signs
    LIST_ITEM = 1  # level: its depth, from 1
    TABLE = 2  # an empty span that opens a table; level, also of rows and cells: nesting, from 1
    ROW = 3  # an empty span that opens a row
    CELL = 4
    HEADER_CELL = 5
    CAPTION = 6  # of a table (level: the table's) or of an image (level 0)
    INFOBOX = 7  # the template's name; opens an infobox
    FIELD_NAME = 8
    FIELD_VALUE = 9
    ASIDE = 10  # an empty span in the running text, where the next table or infobox stood


# The columns of ScannedPages.marks.
MARK_KIND, MARK_LEVEL, MARK_START, MARK_END = range(4)


class ScannedPages(NamedTuple):
    """A page's body is its running text, then its asides: infobox fields, cells and captions.

    Every span counts bytes from the start of its own page's body. Page `i` has the links from
    `link_offsets[i]` to `link_offsets[i + 1]`, and likewise marks. Content links are in the order
    of the text. Category and language links have empty spans and no repeats.
    """

    bodies: Strings
    text_lengths: I32  # where each body's running text ends
    redirects: Strings  # the target with its namespace prefix, if any; empty for other pages
    is_disambiguation: Bools
    is_hidden: Bools  # a category page says that it is hidden
    link_offsets: I64
    link_starts: I32
    link_ends: I32
    link_kinds: U8
    link_targets: Strings  # normalised titles, without fragment
    mark_offsets: I64
    marks: I32  # a row for each mark, in the order of the source
