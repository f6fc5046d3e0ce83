"""Scans a batch of pages with one kernel, which makes two passes over each page."""

from collections import Counter

import numpy as np

from wikisense._core.arrays import I64, U8, Array, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import ABSENT, Strings, StringTable
from wikisense.limits import TITLE_BYTES
from wikisense.wikitext import codes as c
from wikisense.wikitext.collecting import collect
from wikisense.wikitext.dialect import Dialect
from wikisense.wikitext.expansion.expander import expand_pages
from wikisense.wikitext.expansion.library import TemplateLibrary
from wikisense.wikitext.first_pass import strip_markup, work_size
from wikisense.wikitext.lexicon import SUFFIXES, look_up
from wikisense.wikitext.reading import copy
from wikisense.wikitext.scanned import ScannedPages
from wikisense.wikitext.second_pass import MARGIN, render
from wikisense.wikitext.state import LACKS_BYTES, ROW, State

# Real pages have far more bytes than this for each link or mark.
_BYTES_PER_ROW = 12


def scan(pages: Strings, dialect: Dialect, titles: Strings | None = None) -> ScannedPages:
    """Clean text, links and structure of each page. Titles serve {{PAGENAME}} and qualifiers."""
    return scan_and_count(pages, dialect, titles)[0]


def scan_and_count(
    pages: Strings,
    dialect: Dialect,
    titles: Strings | None = None,
    library: TemplateLibrary | None = None,
) -> tuple[ScannedPages, Counter[str]]:
    """`scan` with a wiki's own templates. Also counts the uses of those that were dropped."""
    if titles is None:
        titles = Strings(np.empty(0, np.uint8), np.zeros(pages.size + 1, np.int64))
    if titles.size != pages.size:
        raise ValueError(f"{titles.size} titles for {pages.size} pages")
    pages = expand_pages(pages, titles, dialect, library)
    total = int(pages.offsets[-1] - pages.offsets[0]) + MARGIN
    longest = int(pages.lengths.max(initial=0))
    work = np.empty(work_size(longest), np.uint8)
    dropped = np.empty(total, np.uint8)
    # Buffers that prove too small grow geometrically, so starting again keeps time linear.
    byte_room = row_room = 1
    while True:
        state = dialect.new_state()
        out = np.empty(3 * byte_room * (longest + longest // 4 + 2 * MARGIN), np.uint8)
        rows = np.empty(row_room * (longest + MARGIN) // _BYTES_PER_ROW, ROW)
        seen = np.zeros(1 << (longest // 4 + 1).bit_length(), np.int64)
        batch = _empty_batch(pages.size, byte_room * total, row_room * total // _BYTES_PER_ROW)
        buffers = work, out, rows, seen, dropped
        lacks = scan_pages(state, pages, titles, dialect.lexicon, *buffers, batch)
        if not lacks:
            return _filled_part(batch), _counted(dropped[: state["dropped_end"][0]])
        if lacks == LACKS_BYTES:
            byte_room *= 2
        else:
            row_room *= 4


def _counted(lines: U8) -> Counter[str]:
    """The names in `lines`, each in one spelling. A function goes without its argument."""
    counts = Counter[str]()
    for line, count in Counter(lines.tobytes().splitlines()).items():
        name = " ".join(line.decode(errors="ignore").replace("_", " ").split())
        function, colon, _ = name.partition(":")
        if colon and function.lower() != "#invoke" and (name[0] == "#" or function.islower()):
            counts[function.lower()] += count
        else:
            counts[name[:1].upper() + name[1:]] += count
    return counts


def _empty_batch(pages: int, size: int, rows: int) -> ScannedPages:
    """Memory that is never written is never resident, so generous room costs little."""

    def strings(count: int) -> Strings:
        offsets = np.empty(count + 1, np.int64)
        offsets[0] = 0
        return Strings(np.empty(size, np.uint8), offsets)

    return ScannedPages(
        bodies=strings(pages),
        text_lengths=np.empty(pages, np.int32),
        redirects=strings(pages),
        is_disambiguation=np.empty(pages, np.bool_),
        is_hidden=np.empty(pages, np.bool_),
        link_offsets=np.zeros(pages + 1, np.int64),
        link_starts=np.empty(rows, np.int32),
        link_ends=np.empty(rows, np.int32),
        link_kinds=np.empty(rows, np.uint8),
        link_targets=strings(rows),
        mark_offsets=np.zeros(pages + 1, np.int64),
        marks=np.empty((rows, 4), np.int32),
    )


def _filled_part(batch: ScannedPages) -> ScannedPages:
    def cut(strings: Strings, count: int) -> Strings:
        return Strings(strings.data[: strings.offsets[count]], strings.offsets[: count + 1])

    pages, links = len(batch.text_lengths), int(batch.link_offsets[-1])
    return batch._replace(
        bodies=cut(batch.bodies, pages),
        redirects=cut(batch.redirects, pages),
        link_starts=batch.link_starts[:links],
        link_ends=batch.link_ends[:links],
        link_kinds=batch.link_kinds[:links],
        link_targets=cut(batch.link_targets, links),
        marks=batch.marks[: batch.mark_offsets[-1]],
    )


@kernel
def scan_pages(
    state: Out[Array],
    pages: Strings,
    titles: Strings,
    lexicon: StringTable,
    work: Out[U8],
    out: Out[U8],
    rows: Out[Array],
    seen: Out[I64],
    dropped: Out[U8],
    batch: Out[ScannedPages],
) -> int:
    """Fills `batch`. Returns 0, or which kind of buffer was too small."""
    s = state[0]
    for number in range(len(pages.offsets) - 1):
        page = pages.data[pages.offsets[number] : pages.offsets[number + 1]]
        _take_title(s, titles.data[titles.offsets[number] : titles.offsets[number + 1]], lexicon)
        strip_markup(s, page, work[: work_size(len(page))], lexicon, dropped)
        render(s, work[: s.end], out, rows, lexicon)
        if not s.lacks:
            collect(s, out, rows, seen, number, batch)
        if s.lacks:
            break
    return int(s.lacks)


@inner
def _take_title(s: State, title: U8, lexicon: StringTable) -> None:
    """Keep the title, and see whether it ends with a qualifier such as "(disambiguation)"."""
    kept = s.title[:]
    s.title_length = end = copy(title, 0, len(title) if len(title) <= TITLE_BYTES else 0, kept, 0)
    start = end - 1
    while start > 0 and kept[start] != c.LEFT_PAREN:
        start -= 1
    s.is_disambiguation = start > 0 and look_up(s, lexicon, SUFFIXES, kept, start, end) != ABSENT
