"""Markup within a line, links apart: emphasis, entities, switches, and the mending of gaps."""

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import find, is_a, peek, seek, skip, skip_run
from wikisense.wikitext.state import KEY_BYTES, State
from wikisense.wikitext.writing import (
    LABEL,
    has_room,
    last_byte,
    open_frame,
    top,
    write,
    write_space,
)

_LOOK_BACK = 60
_LONGEST_VARIANT_CODE = 12
_SHOWN_FLAGS = (ord("A"), ord("R"))


@inner
def mend_gap(s: State, src: U8, out: U8) -> None:
    """One step in tidying the punctuation where something was dropped."""
    byte = src[s.at] + 0
    end = s.end - 1 if s.end > s.floor and out[s.end - 1] == c.SPACE else s.end
    last = out[end - 1] + 0 if end > s.floor else 0
    is_full_stop = byte == c.DOT and peek(src, s.at + 1) <= c.SPACE
    is_stop = is_full_stop or is_a(byte, c.IS_CLAUSE_END)
    if is_a(byte, c.IS_VOID):
        s.at += 1
        if byte == c.SPACE and last != c.LEFT_PAREN:
            write_space(s, out)
    elif is_stop and (last == c.LEFT_PAREN or last_byte(s, out) == c.NEWLINE):
        s.at += 1
    elif byte == c.RIGHT_PAREN and last == c.LEFT_PAREN:
        s.at, s.end = s.at + 1, end - 1
    elif (is_stop or byte == c.RIGHT_PAREN) and is_a(last, c.IS_CLAUSE_END):
        s.end = end - 1
    else:
        if is_stop or byte == c.RIGHT_PAREN or byte == c.DOT == last or last == c.LEFT_PAREN:
            s.end = end
        s.is_after_gap = False


@inner
def read_apostrophes(s: State, src: U8, out: U8) -> None:
    """Two, three or five are emphasis; one left over is text. Longer runs are broken emphasis."""
    start = s.at
    s.at = skip_run(src, start, top(s).limit, c.APOSTROPHE)
    count = s.at - start
    kept = 1 if count in (1, 4, 6) else 0
    if count == 3:
        if start >= s.quotes_end:
            _balance_line(s, src, start)
        kept = 1 if start == s.apostrophe_at else 0
    for _ in range(kept):
        write(s, out, c.APOSTROPHE)
    s.is_after_gap |= last_byte(s, out) == c.SPACE and peek(src, s.at) == c.COMMA


@inner
def _balance_line(s: State, src: U8, at: int) -> None:
    """With odd numbers of both bold and italic marks, one bold is an apostrophe and an italic.

    Like MediaWiki, prefer one after a word of one letter, then after any word, then any.
    """
    while at > s.quotes_end and not c.CLASSES[src[at - 1]] & c.ENDS_LINE:
        at -= 1
    s.quotes_end = end = seek(src, at, len(src), c.ENDS_LINE)
    italics = bolds = best = 0
    while at < end:
        start = find(src, at, end, c.APOSTROPHE)
        at = skip_run(src, start, end, c.APOSTROPHE)
        italics += at - start == 2 or at - start >= 5
        bolds += at - start >= 3
        if at - start == 3:
            after_word = peek(src, start - 1) > c.SPACE or peek(src, start - 1) == c.JOIN
            rank = 1 if not after_word else 3 if peek(src, start - 2) == c.SPACE else 2
            if rank > best:
                best, s.apostrophe_at = rank, start
    if not italics & bolds & 1:
        s.apostrophe_at = ABSENT


@inner
def read_underscore(s: State, src: U8, out: U8, lexicon: StringTable) -> None:
    """Drop a switch such as __NOTOC__."""
    name = s.at + 2
    if peek(src, s.at + 1) == c.UNDERSCORE and peek(src, name) > c.SPACE:
        stop = min(len(src), name + KEY_BYTES)
        end = find(src, name, stop, c.UNDERSCORE)
        while name < end < stop and peek(src, end + 1) != c.UNDERSCORE:
            end = find(src, end + 1, stop, c.UNDERSCORE)
        if name < end < stop:
            kind = kind_of(lexicon, look_up(s, lexicon, known.SWITCHES, src, name, end))
            if kind:
                s.is_disambiguation |= kind == known.DISAMBIGUATION
                s.is_hidden |= kind == known.HIDDEN
                s.at = end + 2
                return
    s.at += 1
    write(s, out, c.UNDERSCORE)


@inner
def read_stray(s: State, src: U8, out: U8) -> None:
    """A brace or closing bracket. Doubled, it is broken markup, unless it closes single ones."""
    byte = src[s.at] + 0
    is_doubled = peek(src, s.at + 1) == byte
    s.at += 2 if is_doubled else 1
    for _ in range(min(_unclosed(s, out, byte), 2) if is_doubled else 1):
        write(s, out, byte)


@inner
def _unclosed(s: State, out: U8, closer: int) -> int:
    """How many brackets of this kind are open in the last words of the line."""
    if closer == c.LEFT_BRACE:
        return 0
    opener = c.LEFT_BRACE if closer == c.RIGHT_BRACE else c.LEFT_BRACKET
    balance = most = 0
    at = s.end
    while at > max(s.end - _LOOK_BACK, 0) and out[at - 1] != c.NEWLINE:
        at -= 1
        balance += 1 if out[at] == opener else -1 if out[at] == closer else 0
        most = max(most, balance)
    return most


@inner
def read_variants(s: State, src: U8, out: U8, lexicon: StringTable) -> bool:
    """Keep the first spelling of -{zh-hans:one;zh-hant:other}-, whose hyphen is written."""
    start, limit = s.at + 1, top(s).limit
    if s.end <= s.floor or out[s.end - 1] != c.MINUS or not has_room(s) or s.budget < 0:
        return False
    close = end = _at_own_level(src, start, limit, c.RIGHT_BRACE)
    s.budget -= close - start
    if close == limit or peek(src, close + 1) != c.MINUS:
        return False
    pipe = skip(src, start, end, c.IS_LETTER | c.IS_OPERATOR)
    if peek(src, pipe) == c.PIPE:
        start = pipe + 1 if peek(src, start) in _SHOWN_FLAGS else end
    arrow = _at_own_level(src, start, end, c.EQUALS)
    is_one_way = arrow < end and src[arrow + 1] == c.GREATER
    code = arrow + 2 if is_one_way else start
    colon = find(src, code, min(end, code + _LONGEST_VARIANT_CODE), c.COLON)
    if look_up(s, lexicon, known.VARIANTS, src, code, colon) != ABSENT and src[colon] == c.COLON:
        if is_one_way:
            end = arrow
        else:
            start, end = colon + 1, _at_own_level(src, colon, end, c.SEMICOLON)
    s.end -= 1
    frame = open_frame(s, out, LABEL, top(s).link_kind)
    s.at, frame.limit, frame.resume = start, end, close + 2
    return True


@inner
def _at_own_level(src: U8, at: int, end: int, wanted: int) -> int:
    """The next `wanted` byte outside braces, or `end`."""
    depth = 0
    while at < end and (depth > 0 or src[at] != wanted):
        if c.CLASSES[src[at]] & c.IS_STRUCTURE:
            return end
        depth += 1 if src[at] == c.LEFT_BRACE else -1 if src[at] == c.RIGHT_BRACE else 0
        at += 1
    return at
