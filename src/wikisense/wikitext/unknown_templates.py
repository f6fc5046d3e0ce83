"""What can be saved of a template that has no pattern and could not be expanded."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import first_given, value_of
from wikisense.wikitext.lexicon import look_up
from wikisense.wikitext.reading import (
    contains,
    copy,
    find,
    is_a,
    peek,
    raised,
    read_character,
    seek,
    skip,
    skip_back,
    trimmed,
)
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import KEY_BYTES, State

_TEXT_ARGUMENTS = np.frombuffer(b"text|label|content|code", np.uint8)
_MOST_ARGUMENTS = 3
_LONGEST_CODE = 3
_LOOK_BACK = 100
# An infobox has at least this many fields, and at most this many bytes before it.
_INFOBOX_FIELDS = 4
_INFOBOX_PLACE = 600
# Scripts from Thai on include those written without spaces.
_FIRST_UNSPACED = 0xE00
_IDEOGRAPHIC_FULL_STOP, _LEFT_GUILLEMET = map(ord, "。«")
_ENDS_CLAUSE = c.IS_CONTROL | c.IS_PIPE | c.IS_EQUALS | c.IS_BANG | c.IS_BULLET


@inner
def note_dropped(s: State, work: U8, start: int, end: int, dropped: U8) -> None:
    """Add a line with the template's name."""
    start, end = trimmed(work, start, end)
    end = seek(work, start, min(end, start + KEY_BYTES), c.IS_CONTROL)
    if start < end and s.dropped_end + end - start < len(dropped):
        s.dropped_end = copy(work, start, end, dropped, s.dropped_end) + 1
        dropped[s.dropped_end - 1] = c.NEWLINE


@inner
def looks_like_infobox(s: State, work: U8, start: int, name: int) -> bool:
    """Whether it heads the page, with only named arguments, on lines of their own."""
    line = skip_back(work, max(start - _LOOK_BACK, 0), start - 2, c.IS_VOID)
    if s.depth or line > _INFOBOX_PLACE or peek(work, line - 1) >= c.SPACE:
        return False
    if work[name] == c.HASH or find(work, 0, line, c.EQUALS) < line:
        return False
    fields = 0
    for index in range(s.argument_count):
        argument = s.arguments[index]
        first, last = value_of(s, work, index)
        if first < last and argument.number:
            return False
        fields += first < last and find(work, last, argument.end + 0, c.NEWLINE) < argument.end
    return fields >= _INFOBOX_FIELDS


@inner
def _character_before(work: U8, end: int) -> int:
    at = end - 1
    while at > 0 and end - at < 4 and work[at] & 0xC0 == 0x80:
        at -= 1
    return read_character(work, at, end)[0] if end > 0 else c.NEWLINE


@inner
def put_words_in_place(s: State, work: U8, lexicon: StringTable, start: int) -> None:
    """Keep the author's words of the template at `start`, where a sentence needs them."""
    line = skip_back(work, max(start - _LOOK_BACK, 0), start - 2, c.IS_SPACE)
    is_item = peek(work, line - 1) == c.STAR and peek(work, line - 2) <= c.STAR
    is_needed = _is_in_sentence(s, work, start)
    index = first_given(s, work, _TEXT_ARGUMENTS, 0, len(_TEXT_ARGUMENTS))
    if index != ABSENT and (is_needed or is_item):
        first, last = value_of(s, work, index)
        put_span(s, work, work, first, last)
    elif is_needed:
        _put_unnamed(s, work, lexicon)


@inner
def _is_in_sentence(s: State, work: U8, start: int) -> bool:
    """A footnote or a tag is not: it touches the word or note before it, or follows a full stop."""
    end, floor = start - 2, max(start - _LOOK_BACK, 0)
    while end > floor and (work[end - 1] == c.APOSTROPHE or work[end - 1] == c.JOIN):
        end -= 1
    touched = _character_before(work, end)
    if touched in (c.GAP, _IDEOGRAPHIC_FULL_STOP):
        return False
    if c.SPACE < touched < _FIRST_UNSPACED:
        return touched in (c.LEFT_PAREN, c.QUOTE, c.MINUS, c.SLASH, _LEFT_GUILLEMET)
    end = skip_back(work, floor, end, c.IS_VOID)
    last = _character_before(work, end)
    if last in (c.COLON, c.SEMICOLON) and peek(work, end - 2) > c.SEMICOLON:
        return True  # After a word, these are no marks of a list.
    is_after_stop = last in (c.DOT, c.QUESTION_MARK, c.SLASH, _IDEOGRAPHIC_FULL_STOP)
    if not is_after_stop and (last >= 0x80 or not is_a(last, _ENDS_CLAUSE)):
        return True
    # It begins a sentence if one goes on after it.
    after = int(s.at)
    while after < s.stop and work[after] == c.APOSTROPHE:
        after += 1
    word = skip(work, after, s.stop, c.IS_SPACE)
    code = read_character(work, word, s.stop)[0] if word < s.stop else 0
    if word == after:
        return code == c.COMMA or code >= _FIRST_UNSPACED
    return c.SMALL_A <= code <= c.SMALL_Z or code == c.LEFT_PAREN or raised(code) != code


@inner
def _put_unnamed(s: State, work: U8, lexicon: StringTable) -> None:
    """Write the first unnamed arguments that are not settings."""
    kept = numbers = 0
    for index in range(s.argument_count):
        start, end = value_of(s, work, index)
        if not s.arguments[index].number or start == end:
            continue
        numbers += skip(work, start, end, c.IS_DIGIT | c.HUGS_LEFT) == end
        if numbers > 1:
            s.made = s.stop  # They are the input of a calculation, such as an age.
            return
        if kept == _MOST_ARGUMENTS:
            continue
        is_unit = kept == 1 and is_a(work[s.made - 1] + 0, c.IS_DIGIT)
        if not is_unit and _is_setting(s, work, lexicon, start, end):
            continue
        # Of a title and a shorter label, the label is shown.
        if kept and end - start <= KEY_BYTES and contains(work, s.stop, s.made, work[start:end]):
            s.made, kept = s.stop, 0
        if kept:
            put(s, work, c.SPACE)
        put_span(s, work, work, start, end)
        kept = _MOST_ARGUMENTS if is_unit else kept + 1


@inner
def _is_setting(s: State, work: U8, lexicon: StringTable, start: int, end: int) -> bool:
    """Whether a value is a code, a colour, a size, a file or an address."""
    if seek(work, start, end, c.IS_SPACE | c.IS_BRACKET) == end:
        colon = find(work, start, end, c.COLON)
        if work[start] == c.HASH or (colon + 1 < end and work[colon + 1] == c.SLASH):
            return True
    small = start
    while small < end and c.SMALL_A <= work[small] <= c.SMALL_Z:
        small += 1
    if small == end and end - start <= _LONGEST_CODE:
        if s.argument_count > 1 and end - start < _LONGEST_CODE:
            return True
        if look_up(s, lexicon, known.PREFIXES, work, start, end) != ABSENT:
            return True
    ending = skip_back(work, start, end, c.IS_LETTER)
    is_suffix = ending > start and (work[ending - 1] == c.DOT or work[ending - 1] <= c.ZERO + 9)
    if ending > start and (not is_suffix or work[ending - 1] == c.SPACE):
        return False
    return look_up(s, lexicon, known.SETTINGS, work, ending, end) != ABSENT
