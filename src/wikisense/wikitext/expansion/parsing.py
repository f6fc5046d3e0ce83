"""Finds the calls, parameters and arguments in wikitext, as MediaWiki's preprocessor does."""

import numpy as np

from wikisense._core.arrays import I32, U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.limits import NESTING_DEPTH
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.expansion.state import END, EQUALS, NEXT, PARAMETER, TEMPLATE
from wikisense.wikitext.lexicon import kind_of, look_up
from wikisense.wikitext.reading import copy, peek, seek, skip, skip_run
from wikisense.wikitext.state import EXTENSION_TAGS, State
from wikisense.wikitext.tags import comment_end, find_closing

_EMPTY_FOOTNOTE = np.frombuffer(b"<ref/>", np.uint8)
_LONGEST_NAME = 20
_INSIDE_CALLS = c.ENDS_SOURCE_RUN | c.IS_PIPE | c.IS_EQUALS | c.IS_BRACKET


@inner
def parse_calls(s: State, text: U8, work: U8, links: I32, to: int, lexicon: StringTable) -> int:
    """Copy `text` to `work[to:]` without comments and footnotes, and fill in its rows of `links`.

    Returns where the copy ends. It is never longer than the text.
    """
    for number in range(EXTENSION_TAGS):
        s.never_closes[number] = False
    s.open_count = s.fence = at = 0
    while True:
        ends_run = _INSIDE_CALLS if s.open_count else c.ENDS_SOURCE_RUN
        while at < len(text) and not c.CLASSES[text[np.uint64(at)]] & ends_run:
            work[np.uint64(to)] = text[np.uint64(at)]
            at, to = at + 1, to + 1
        if at == len(text):
            return to
        if s.fence and at >= s.fence_end:
            s.open_count, s.fence = s.fence, 0
        byte = text[at] + 0
        if byte == c.LESS:
            at, to = _read_tag(s, text, at, work, to, lexicon)
        elif byte < c.SPACE:
            work[to] = c.SPACE
            at, to = at + 1, to + (byte == c.TAB)
        else:
            count = _read_punctuation(s, text, at, work, links, to)
            at, to = at + count, copy(text, at, at + count, work, to)


@inner
def _read_punctuation(s: State, text: U8, at: int, work: U8, links: I32, to: int) -> int:
    """Note what the brace, bracket, pipe or equals sign means. Returns how many bytes it takes."""
    byte = text[at] + 0
    if byte == c.LEFT_BRACE or byte == c.LEFT_BRACKET:
        count = skip_run(text, at, len(text), byte) - at
        if count > 1 and s.open_count < NESTING_DEPTH:
            opening = s.openings[s.open_count]
            opening.byte, opening.end, opening.count = byte, to + count, count
            opening.first_pipe = opening.last_pipe = 0
            s.open_count += 1
        return count
    if s.open_count == s.fence:
        return 1
    opening = s.openings[s.open_count - 1]
    if opening.byte == c.LEFT_BRACKET:
        if byte != c.RIGHT_BRACKET or peek(text, at + 1) != byte:
            return 1
        opening.count -= 2
        s.open_count -= opening.count < 2
        return 2
    if byte == c.RIGHT_BRACE:
        count = skip_run(text, at, min(at + min(opening.count, 3), len(text)), byte) - at
        if count > 1:
            _close_call(s, work, links, to, count)
        return count
    if byte == c.PIPE:
        _add_part(s, links, to)
    elif byte == c.EQUALS and opening.last_pipe and not links[opening.last_pipe, EQUALS]:
        # The signs of a heading do not end an argument's name.
        is_doubled = peek(text, at + 1) == byte
        if is_doubled and work[to - 1] == c.NEWLINE:
            line = seek(text, at, len(text), c.IS_NEWLINE | c.IS_BRACE | c.IS_BRACKET | c.IS_ANGLE)
            return line - at
        count = skip_run(text, at, len(text), byte) - at
        if not is_doubled or peek(text, skip(text, at + count, len(text), c.IS_SPACE)) != c.NEWLINE:
            links[opening.last_pipe, EQUALS] = to
        return count
    return 1


@inner
def _add_part(s: State, links: I32, at: int) -> None:
    opening = s.openings[s.open_count - 1]
    if opening.last_pipe:
        links[opening.last_pipe, NEXT] = at
    else:
        opening.first_pipe = at
    opening.last_pipe, links[at, EQUALS] = at, 0


@inner
def _close_call(s: State, work: U8, links: I32, at: int, count: int) -> None:
    """Match `count` closing braces with the last of a run of opening ones."""
    _add_part(s, links, at)
    opening = s.openings[s.open_count - 1]
    opening.end -= count
    opening.count -= count
    work[opening.end] = TEMPLATE if count == 2 else PARAMETER
    links[opening.end, NEXT], links[opening.end, END] = opening.first_pipe, at + count
    opening.first_pipe = opening.last_pipe = 0
    s.open_count -= opening.count < 2


@inner
def _read_tag(
    s: State, text: U8, at: int, work: U8, to: int, lexicon: StringTable
) -> tuple[int, int]:
    """Pass over a comment, or a tag whose content is not wikitext. Returns `at` and `to`."""
    end = comment_end(text, at, len(text), peek(work, to - 1) == c.NEWLINE)
    if end > at:
        return end, to
    name_end = skip(text, at + 1, min(len(text), at + _LONGEST_NAME), c.IS_LETTER | c.IS_DIGIT)
    entry, following = ABSENT, peek(text, name_end)
    if following <= c.SPACE or following == c.SLASH or following == c.GREATER:
        entry = look_up(s, lexicon, known.TAGS, text, at + 1, name_end)
    kind = kind_of(lexicon, entry)
    if kind >= known.HIDDEN and (kind < known.GALLERY or (s.open_count and not s.fence)):
        close = seek(text, name_end, len(text), c.IS_ANGLE)
        if peek(text, close) == c.GREATER:
            number, end = lexicon.data[entry + 1] + 0, close + 1
            if text[close - 1] != c.SLASH:
                end = find_closing(s, text, end, len(text), number, at + 1, name_end)[1]
    if end <= at:
        end = at + 1
    elif kind >= known.GALLERY:
        # A gallery and tabs hold wikitext, but their pipes must not split a call around them.
        s.fence, s.fence_end, end = s.open_count, end, at + 1
    elif kind == known.HIDDEN and end - at > len(_EMPTY_FOOTNOTE):
        return end, copy(_EMPTY_FOOTNOTE, 0, len(_EMPTY_FOOTNOTE), work, to)
    for place in range(at, end):
        byte = text[place] + 0
        work[to + place - at] = byte if byte == c.NEWLINE else max(byte, c.SPACE)
    return end, to + end - at
