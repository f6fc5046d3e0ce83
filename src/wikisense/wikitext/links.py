"""Links within the wiki and out of it, and redirects."""

import numpy as np

from wikisense._core.arrays import U8, Array
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.limits import TITLE_BYTES
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext import writing as w
from wikisense.wikitext.arguments import are_equal, nesting_step
from wikisense.wikitext.images import read_image
from wikisense.wikitext.lexicon import kind_of, look_up, text_end
from wikisense.wikitext.reading import (
    copy,
    find,
    is_a,
    peek,
    read_character,
    seek,
    skip,
    skip_back,
)
from wikisense.wikitext.state import (
    IN_PREFIX,
    IN_TRAIL,
    KEY_BYTES,
    LACKS_BYTES,
    LETTERS,
    LINK_ROW,
    REDIRECT_ROW,
    TARGET_BYTES,
    State,
)
from wikisense.wikitext.titles import after_colon, clean_title, write_title
from wikisense.wikitext.writing import NO_ROW, add_row, has_room, open_frame, top, write

_ENDS_TARGET = c.IS_PIPE | c.IS_BRACKET | c.ENDS_LINE
_NOT_IN_TITLE = c.IS_BRACE | c.IS_BRACKET | c.IS_PIPE | c.IS_ANGLE | c.IS_CONTROL
_LONGEST_SCHEME = 10
_SHORTEST_WORD = 3
# A link with this prefix leads to the page after it, in the reader's language.
_TRANSLATED = np.frombuffer(b"Special:MyLanguage/", np.uint8)
_MAILTO = np.frombuffer(b"mailto", np.uint8)


@inner
def read_bracket(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable) -> None:
    """Handle whatever the `[` at `s.at` begins."""
    at = s.at
    if peek(src, at + 1) != c.LEFT_BRACKET:
        if _is_address(src, at + 1) and _read_external_link(s, src, out):
            return
    elif peek(src, at + 2) != c.LEFT_BRACKET:
        end = seek(src, at + 2, top(s).limit, _ENDS_TARGET | c.IS_INDENT)
        if peek(src, end) != c.COLON or not _is_address(src, at + 2):
            end = seek(src, end, top(s).limit, _ENDS_TARGET)
            byte = peek(src, end)
            if byte == c.PIPE or byte == peek(src, end + 1) == c.RIGHT_BRACKET:
                _read_link(s, src, out, rows, lexicon, end)
            else:
                _read_broken_link(s, src, out, end)
            return
    elif peek(src, at + 3) == c.LEFT_BRACKET:
        s.at += 2
        return
    s.at += 1
    write(s, out, c.LEFT_BRACKET)


@inner
def _read_broken_link(s: State, src: U8, out: U8, end: int) -> None:
    """MediaWiki makes no link here. Keep the words; keep brackets too in [[0, 1], [2, 3]]."""
    if end == top(s).limit or src[end] != c.RIGHT_BRACKET or not has_room(s):
        s.at += 2
    elif not _has_word(src, s.at + 2, end):
        s.at += 1
        write(s, out, c.LEFT_BRACKET)
    else:
        frame = open_frame(s, out, w.LABEL, top(s).link_kind)
        s.at, frame.limit, frame.resume = s.at + 2, end, end + 1


@inner
def _has_word(src: U8, start: int, end: int) -> bool:
    """Beyond ASCII, all but the blocks of punctuation and symbols count as letters."""
    letters = 0
    while start < end:
        code, start = read_character(src, start, end)
        is_letter = is_a(code, c.IS_LETTER) if code < 0x80 else not 0x2000 <= code < 0x3000
        letters = letters + 1 if is_letter else 0
        if letters == _SHORTEST_WORD:
            return True
    return False


@inner
def _is_address(src: U8, at: int) -> bool:
    colon = skip(src, at, min(at + _LONGEST_SCHEME, len(src)), c.IS_LETTER)
    if colon == at:
        return peek(src, at) == peek(src, at + 1) == c.SLASH
    if peek(src, colon) != c.COLON:
        return False
    if are_equal(src, at, colon, _MAILTO, 0, len(_MAILTO)):
        return True
    return peek(src, colon + 1) == peek(src, colon + 2) == c.SLASH


@inner
def _read_external_link(s: State, src: U8, out: U8) -> bool:
    limit = top(s).limit
    if s.budget < 0 or not has_room(s):
        return False
    label = end = seek(src, s.at + 1, limit, c.IS_SPACE | c.IS_BRACKET | c.ENDS_LINE)
    depth = 0
    while True:
        end = seek(src, end, limit, c.IS_BRACKET | c.ENDS_LINE)
        if end == limit or src[end] == c.NEWLINE or (depth == 0 and src[end] != c.LEFT_BRACKET):
            break
        step, end = nesting_step(src, end, limit)
        depth += step
    s.budget -= end - s.at
    # Left open, it ends with its line.
    resume = end + 1 if end < limit and src[end] == c.RIGHT_BRACKET else end
    frame = open_frame(s, out, w.LABEL, top(s).link_kind)
    s.at, frame.limit, frame.resume = skip(src, label, end, c.IS_SPACE), end, resume
    s.is_after_gap |= s.at == end
    return True


@inner
def _read_target(
    s: State, src: U8, lexicon: StringTable, start: int, end: int
) -> tuple[int, int, int]:
    """Clean a target into `s.target`. Returns its prefix's entry, and the span of the rest."""
    title = s.target[:]
    if end - start > TARGET_BYTES:
        end = find(src, start, start + TARGET_BYTES, c.HASH)
        end = end if src[end] == c.HASH else start
    length = clean_title(src, start, end, title, lexicon)
    if s.has_subpages and s.title_length and 0 < length <= TITLE_BYTES:
        length = _resolve_subpage(s, title, length)
    at = after_colon(title, 0, length)
    if are_equal(title, at, min(at + len(_TRANSLATED), length), _TRANSLATED, 0, len(_TRANSLATED)):
        at += len(_TRANSLATED)
    colon = find(title, at, length, c.COLON)
    while colon < length:
        entry = look_up(s, lexicon, known.PREFIXES, title, at, colon)
        # Elsewhere, "IT:Printers" and "HR:Leave" are titles, not Italian and Croatian.
        is_own = not s.is_wikimedia and not title[at] & c.CASE_BIT
        if entry == ABSENT or (
            is_own and known.LANGUAGE <= kind_of(lexicon, entry) <= known.THIS_WIKI
        ):
            break
        at = after_colon(title, colon, length)
        if kind_of(lexicon, entry) != known.THIS_WIKI:
            return entry, at, length
        colon = find(title, at, length, c.COLON)
    return ABSENT, at, length


@inner
def _resolve_subpage(s: State, target: U8, length: int) -> int:
    """Spell out "/Child", "../" and "../Sibling" from the page's title. Returns the new length."""
    own, kept, rest = s.title[:], s.title_length + 0, 0
    while (
        rest + 2 < length
        and target[rest] == target[rest + 1] == c.DOT
        and target[rest + 2] == c.SLASH
    ):
        kept, rest = kept - 1, rest + 3
        while kept > 0 and own[kept] != c.SLASH:
            kept -= 1
    if kept <= 0 or (rest == 0 and target[0] != c.SLASH):
        return length
    start, end = max(rest - 1, 0), length - (target[length - 1] == c.SLASH)
    aside = copy(target, start, max(start, end), target, TARGET_BYTES)
    return copy(target, TARGET_BYTES, aside, target, copy(own, 0, kept, target, 0))


@inner
def _add_link(
    s: State, out: U8, rows: Array, lexicon: StringTable, kind: int, prefix: int, title: U8
) -> int:
    """Record a link to `title`, after the standard spelling of the prefix, if there is one."""
    at = s.targets_end
    if not 0 < len(title) <= TITLE_BYTES or seek(title, 0, len(title), _NOT_IN_TITLE) < len(title):
        return NO_ROW
    prefix_end = 0 if prefix == ABSENT else text_end(lexicon, prefix)
    if at + prefix_end - prefix + 2 * TITLE_BYTES > len(out):
        s.lacks = LACKS_BYTES
        return NO_ROW
    if prefix != ABSENT:
        at = copy(lexicon.data, prefix + 1, prefix_end, out, at)
        out[at] = c.COLON
        at += 1
    at = write_title(title, 0, len(title), out, at, s.keeps_case != 0)
    length, s.targets_end = at - s.targets_end, at
    return add_row(s, rows, kind, length)


@inner
def _label_end(src: U8, at: int, limit: int) -> int:
    """The closing brackets of a link, or ABSENT if another link or a paragraph starts first."""
    brackets = 0
    while True:
        at = seek(src, at, limit, c.IS_BRACKET | c.ENDS_LINE)
        if at + 1 >= limit or is_a(src[at] + 0, c.IS_STRUCTURE):
            return ABSENT
        byte = src[at]
        if src[at + 1] == byte:
            if byte != c.RIGHT_BRACKET:
                return ABSENT
            return at + 1 if brackets > 0 and peek(src, at + 2) == byte else at
        brackets += byte == c.LEFT_BRACKET
        at += 1


@inner
def _read_link(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable, end: int) -> None:
    """The link at `s.at`, whose target ends at `end`."""
    start = skip(src, s.at + 2, end, c.IS_SPACE)
    has_colon = src[start] == c.COLON
    prefix, title_start, title_end = _read_target(s, src, lexicon, start, end)
    kind = kind_of(lexicon, prefix) & ~known.IS_LINKED
    is_file = kind == known.FILE or (not kind and _names_image(s, lexicon, title_start, title_end))
    if is_file and not has_colon:
        read_image(s, src, out, rows, lexicon, start)
        return
    close = _label_end(src, end, top(s).limit)
    if close == ABSENT or not has_room(s):
        s.at = end + 1 if src[end] == c.PIPE else s.at + 2
        return
    title = s.target[title_start:title_end]
    if (kind == known.CATEGORY or kind == known.LANGUAGE) and not has_colon:
        is_category = kind == known.CATEGORY
        row_kind = LINK_ROW + (w.CATEGORY if is_category else w.LANGUAGE)
        _add_link(s, out, rows, lexicon, row_kind, ABSENT if is_category else prefix, title)
        s.at = close + 2
        return
    anchor_start = _prefix_start(s, out) if s.has_prefixes else s.end
    frame = open_frame(s, out, w.LINK, top(s).link_kind)
    if _is_linked(lexicon, prefix):
        frame.row = _add_link(s, out, rows, lexicon, LINK_ROW + frame.link_kind, prefix, title)
    if frame.row != NO_ROW:
        rows[frame.row].start = anchor_start
    s.at, frame.limit = _shown_span(src, start + has_colon, end, close, prefix != ABSENT)
    frame.resume = close + 2


@inner
def _names_image(s: State, lexicon: StringTable, start: int, end: int) -> bool:
    """Whether the target is like "Xyz:Name.jpg", with a word for File that we do not know."""
    title = s.target[:]
    ending = skip_back(title, start, end, c.IS_LETTER)
    if ending == start or title[ending - 1] != c.DOT or find(title, start, end, c.COLON) == end:
        return False
    return kind_of(lexicon, look_up(s, lexicon, known.SETTINGS, title, ending, end)) == known.FILE


@inner
def _is_linked(lexicon: StringTable, prefix: int) -> bool:
    return prefix == ABSENT or kind_of(lexicon, prefix) > known.IS_LINKED


@inner
def _shown_span(src: U8, start: int, end: int, close: int, has_prefix: bool) -> tuple[int, int]:
    """The source of a link's text: its label, else its target."""
    if close > end + 1 and skip(src, end + 1, close, c.IS_BLANK) < close:
        return end + 1, close
    if close != end + 1:
        return start, end
    # An empty label asks for the title without prefix and qualifier.
    if has_prefix:
        start = min(find(src, start, end, c.COLON) + 1, end)
    stop = find(src, start, end, c.LEFT_PAREN)
    if stop == end:
        stop = find(src, start, end, c.COMMA)
    return start, skip_back(src, start, stop, c.IS_SPACE) if stop > start else end


@inner
def _prefix_start(s: State, out: U8) -> int:
    """Where the letters begin that join the link about to be written."""
    start = s.end
    while start > s.floor:
        at = start - 1
        while at > s.floor and out[at] & 0xC0 == 0x80:
            at -= 1
        code = read_character(out, at, start)[0]
        if code >= LETTERS or not s.letters[code] & IN_PREFIX:
            break
        start = at
    return int(start)


@inner
def read_trail(s: State, src: U8, out: U8, limit: int) -> None:
    """Copy the letters after a link that are part of its anchor."""
    while s.at < limit:
        code, after = read_character(src, s.at, limit)
        if code >= LETTERS or not s.letters[code] & IN_TRAIL or is_a(src[s.at] + 0, c.IS_CONTROL):
            return
        s.end = copy(src, s.at, after, out, s.end)
        s.at = after


@inner
def read_redirect(s: State, src: U8, out: U8, rows: Array, lexicon: StringTable) -> None:
    """If the page is a redirect, record its target as the first row."""
    start = skip(src, 0, len(src), c.IS_WHITE)
    link = seek(src, start, min(start + KEY_BYTES, len(src)), c.IS_BRACKET)
    if peek(src, link) != c.LEFT_BRACKET or peek(src, link + 1) != c.LEFT_BRACKET:
        return
    word_end = skip_back(src, start, link, c.IS_WHITE | c.IS_INDENT)
    if look_up(s, lexicon, known.REDIRECTS, src, start, word_end) == ABSENT:
        return
    end = seek(src, link + 2, len(src), _ENDS_TARGET)
    close = _label_end(src, end, len(src))
    if close != ABSENT:
        prefix, title_start, title_end = _read_target(s, src, lexicon, link + 2, end)
        title = s.target[title_start:title_end]
        if _add_link(s, out, rows, lexicon, REDIRECT_ROW, prefix, title) != NO_ROW:
            s.at = close + 2
