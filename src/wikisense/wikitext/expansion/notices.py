"""Keeps a paragraph that templates repeat on many pages from swamping counts and search.

A census of a sample of the pages finds these notices. Each then stays on one page only.
"""

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable, find_span
from wikisense.wikitext import codes as c
from wikisense.wikitext.expansion import boxes
from wikisense.wikitext.expansion.library import LibraryArrays
from wikisense.wikitext.lexicon import HTML, TAGS, kind_of, look_up
from wikisense.wikitext.reading import copy, is_a, skip, skip_back, trimmed
from wikisense.wikitext.state import State

# Anything shorter is a label, a name or a heading. Bytes count for scripts without spaces.
_FEWEST_WORDS = 4
_FEWEST_BYTES = 30
_LOOK_BACK = 1000
_STARTS_BLOCK = c.IS_NEWLINE | c.IS_BULLET | c.IS_EQUALS | c.IS_PIPE | c.IS_BANG | c.IS_ANGLE


@inner
def handle_notices(
    s: State,
    work: U8,
    start: int,
    ends_line: bool,
    lexicon: StringTable,
    library: LibraryArrays,
    census: U8,
) -> None:
    """Look at the whole paragraphs in what one call gave, which is `work[start : s.made]`.

    During the census, add each to `census`, with a zero byte after it. Later, erase the notices.
    """
    end = s.made
    at = first = skip(work, start, end, c.IS_VOID)
    line = skip_back(work, max(start - _LOOK_BACK, s.stop), start, c.IS_VOID)
    is_whole = line == s.stop or work[line - 1] == c.NEWLINE
    words = size = 0
    while at <= end:
        kind, after = boxes.OTHER, end + 1
        if at < end:
            kind, after = boxes.next_token(s, work, at, end, lexicon)
        if at < end and not _ends_paragraph(s, work, at, after, end, lexicon):
            is_word = kind == boxes.WORD or kind == boxes.LINK
            words, size = words + is_word, size + (after - at) * (kind == boxes.WORD)
        else:
            is_long = words >= _FEWEST_WORDS or size >= _FEWEST_BYTES
            if is_long and is_whole and (ends_line if at == end else work[at] != c.PIPE):
                _handle_paragraph(s, work, first, at, lexicon, library, census)
            first, words, size, is_whole = after, 0, 0, True
        at = after


@inner
def _ends_paragraph(
    s: State, work: U8, at: int, after: int, end: int, lexicon: StringTable
) -> bool:
    """Whether the token at `at` stands between two paragraphs, items or cells."""
    byte = work[at]
    if byte == c.NEWLINE:
        line = skip(work, after, end, c.IS_VOID)
        return line == end or is_a(work[line] + 0, _STARTS_BLOCK) or work[line] == c.LEFT_BRACE
    if byte == c.LESS and after > at + 1:
        name = at + 1 + (work[at + 1] == c.SLASH)
        entry = look_up(s, lexicon, TAGS, work, name, skip(work, name, after, c.IS_LETTER))
        return kind_of(lexicon, entry) == HTML and bool(lexicon.data[entry + 1] > c.BREAK)
    return bool(byte == c.PIPE)


@inner
def _handle_paragraph(
    s: State, work: U8, at: int, end: int, lexicon: StringTable, library: LibraryArrays, census: U8
) -> None:
    at, end = trimmed(work, at, end)
    if work[at] == c.EQUALS or work[at] == c.BANG:
        return
    if not s.is_census:
        notice = find_span(library.notices, work, at, end)
        if notice != ABSENT and library.notice_pages[notice] != s.title_hash:
            boxes.erase(s, work, at, end, lexicon, True)
    elif s.result_end + end - at < len(census):
        s.result_end = copy(work, at, end, census, s.result_end) + 1
        census[s.result_end - 1] = 0
