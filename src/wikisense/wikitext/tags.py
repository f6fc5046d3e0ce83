"""Comments and tags, in the first pass: drops them, or leaves a signal for the second."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.formulas import make_formula
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import contains, find, is_a, peek, seek, skip, skip_back
from wikisense.wikitext.replacements import emit, place_result
from wikisense.wikitext.state import State

INFOBOX_CLASS = np.frombuffer(b"infobox", np.uint8)
_HIDDEN_STYLE = np.frombuffer(b"display:none", np.uint8)
_LONGEST_NAME = 20
_UNICODE_MINUS_LEAD = 0xE2


@inner
def read_tag(s: State, work: U8, lexicon: StringTable) -> None:
    """Handle whatever the `<` at `s.at` begins."""
    at, stop = s.at, s.stop
    s.at = comment_end(work, at, stop, peek(work, s.end - 1) == c.NEWLINE)
    if s.at > at:
        return
    is_closing = at + 1 < stop and work[at + 1] == c.SLASH
    name = at + 2 if is_closing else at + 1
    name_end = skip(work, name, min(stop, name + _LONGEST_NAME), c.IS_LETTER | c.IS_DIGIT)
    entry, end = ABSENT, stop
    if name < name_end < stop and (
        work[name_end] <= c.SPACE or work[name_end] + 0 in (c.SLASH, c.GREATER)
    ):
        entry = look_up(s, lexicon, known.TAGS, work, name, name_end)
    if entry != ABSENT:
        end = seek(work, name_end, stop, c.IS_ANGLE)
    if end == stop or work[end] != c.GREATER:
        _read_unfinished(s, work, name_end, name_end if entry == ABSENT else end)
        return
    s.at = end + 1
    if kind_of(lexicon, entry) >= known.HIDDEN:
        _read_extension(s, work, lexicon, entry, name, name_end)
    elif is_closing:
        emit(s, work, lexicon.data[entry + 2] + 0)
    else:
        emit(s, work, _opening_signal(s, work, lexicon, entry, name, name_end))


@inner
def _read_unfinished(s: State, work: U8, name_end: int, end: int) -> None:
    """A known tag with an attribute but no `>` is dropped; any other `<` is text."""
    attribute = skip(work, name_end, end, c.IS_SPACE)
    equals = skip(work, attribute, end, c.IS_LETTER)
    if attribute + 1 < equals < end and work[equals] == c.EQUALS:
        s.at = seek(work, equals, end, c.IS_WHITE | c.IS_BRACE | c.IS_PIPE)
        emit(s, work, c.GAP)
    else:
        s.at += 1
        emit(s, work, c.LESS)


@inner
def comment_end(text: U8, at: int, stop: int, starts_line: bool) -> int:
    """Where the comment at `at` ends; `at` if there is none. Alone on a line, it takes the line."""
    if at + 3 >= stop or text[at + 1] != c.BANG or not text[at + 2] == text[at + 3] == c.MINUS:
        return at
    at = min(at + 6, stop)
    while True:
        at = find(text, at, stop, c.GREATER)
        if at == stop or text[at - 1] == text[at - 2] == c.MINUS:
            break
        at += 1
    end = min(at + 1, stop)
    after = skip(text, end, stop, c.IS_SPACE)
    return after + 1 if starts_line and after < stop and text[after] == c.NEWLINE else end


@inner
def _opening_signal(
    s: State, work: U8, lexicon: StringTable, entry: int, name: int, name_end: int
) -> int:
    kind, signal = kind_of(lexicon, entry), peek(lexicon.data, entry + 1)
    if signal == c.TABLE and contains(work, name_end, s.at, INFOBOX_CLASS):
        return c.INFOBOX_TABLE
    if kind == known.SUPERSCRIPT and s.at < s.stop and is_a(peek(work, s.end - 1), c.IS_DIGIT):
        # Ten to the sixth must not read as 106.
        following = work[s.at] + 0
        if is_a(following, c.IS_DIGIT) or following in (c.MINUS, c.AMPERSAND, _UNICODE_MINUS_LEAD):
            return c.CARET
    if kind == known.SPAN and contains(work, name_end, s.at, _HIDDEN_STYLE):
        close = find(work, s.at, s.stop, c.LESS)
        if closing_end(work, close, s.stop, name, name_end) != ABSENT:
            s.at = close
    return signal


@inner
def closing_end(work: U8, at: int, stop: int, name: int, name_end: int) -> int:
    """The end of the tag at `at` if it closes the one with this name, else ABSENT."""
    length = name_end - name
    if at + length + 2 >= stop or work[at + 1] != c.SLASH:
        return ABSENT
    for step in range(length):
        if work[at + 2 + step] | c.CASE_BIT != work[name + step] | c.CASE_BIT:
            return ABSENT
    end = skip(work, at + 2 + length, stop, c.IS_WHITE)
    return end + 1 if end < stop and work[end] == c.GREATER else ABSENT


@inner
def find_closing(
    s: State, work: U8, at: int, stop: int, number: int, name: int, name_end: int
) -> tuple[int, int]:
    """The span of the tag that closes this one. A search that fails is not made twice."""
    while at < stop and not s.never_closes[number]:
        at = find(work, at, stop, c.LESS)
        end = closing_end(work, at, stop, name, name_end)
        if end != ABSENT:
            return at, end
        at += 1
    s.never_closes[number] = True
    return ABSENT, ABSENT


@inner
def _read_extension(
    s: State, work: U8, lexicon: StringTable, entry: int, name: int, name_end: int
) -> None:
    """A tag whose content is not ordinary wikitext. `s.at` is just after it."""
    kind, start = kind_of(lexicon, entry), s.at
    if kind == known.GALLERY and start <= s.gallery_end:
        emit(s, work, c.CLOSE if start == s.gallery_end else c.GAP)
        return
    if kind == known.TABS:
        emit(s, work, c.BLOCK)
        if work[name - 1] != c.SLASH:
            close = find_closing(
                s, work, s.at, s.stop, lexicon.data[entry + 1] + 0, name, name_end
            )[0]
            s.budget -= max(close - start, 0)
            _mark_tabs(work, start, close if s.budget > 0 else start)
        return
    close, end = ABSENT, ABSENT
    is_empty = work[skip_back(work, name_end, start - 1, c.IS_WHITE) - 1] == c.SLASH
    if work[name - 1] != c.SLASH and not is_empty:
        close, end = find_closing(
            s, work, s.at, s.stop, lexicon.data[entry + 1] + 0, name, name_end
        )
    if close == ABSENT:
        emit(s, work, c.JOIN if kind == known.LITERAL else c.GAP)
    elif kind == known.GALLERY:
        s.gallery_end = end
        emit(s, work, c.GALLERY)
        emit(s, work, c.NEWLINE)
    else:
        s.at = end
        _replace_content(s, work, lexicon, kind, start, close)


@inner
def _mark_tabs(work: U8, start: int, end: int) -> None:
    """In `One=text |-| Two=text`, make a paragraph of each label and of each text."""
    is_label = True
    for at in range(start, end):
        byte = c.TO_PLAIN[work[at]]
        if byte == c.MINUS and c.TO_PLAIN[work[at - 1]] == c.TO_PLAIN[work[at + 1]] == c.PIPE:
            work[at - 1] = work[at] = work[at + 1] = c.SOURCE_BLOCK
            is_label = True
        elif is_label and byte == c.EQUALS:
            work[at], is_label = c.SOURCE_BLOCK, False


@inner
def _is_code_block(s: State, work: U8, kind: int, start: int, end: int) -> bool:
    """Code of several lines or on a line of its own; also <nowiki> on a line set off by a space."""
    line = skip_back(work, 0, s.end, c.IS_SPACE)
    after = skip(work, s.at, s.stop, c.IS_SPACE)
    stands_alone = peek(work, line - 1) == c.NEWLINE and after < s.stop and work[after] == c.NEWLINE
    if kind == known.CODE:
        return stands_alone or find(work, start, end, c.NEWLINE) < end
    return bool(stands_alone and line < s.end and s.depth == 0)


@inner
def _replace_content(
    s: State, work: U8, lexicon: StringTable, kind: int, start: int, end: int
) -> None:
    if kind != known.HIDDEN:
        for at in range(start, end):
            work[at] = c.TO_PLAIN[work[at]]
    if kind == known.FORMULA:
        s.made = s.stop
        make_formula(s, work, lexicon, start, end)
        place_result(s, work, s.end)
    elif kind == known.HIDDEN:
        emit(s, work, c.GAP)
    elif _is_code_block(s, work, kind, start, end):
        emit(s, work, c.BLOCK)
    else:
        is_after_stop = kind == known.CODE and peek(work, s.end - 1) == c.DOT
        emit(s, work, c.SPACE if is_after_stop else c.JOIN)
        for at in range(start, end):
            byte = work[at] + 0
            # Entities are decoded even here.
            is_kept = byte == c.SEMICOLON or (
                byte == c.HASH and peek(work, s.end - 1) == c.AMPERSAND
            )
            emit(s, work, byte if is_kept else c.TO_LITERAL[byte] + 0)
