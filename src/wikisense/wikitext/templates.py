"""Replaces a template, whose inner templates are already replaced, by what it stands for."""

import numpy as np

from wikisense._core.arrays import U8
from wikisense._core.jit.kernel import inner
from wikisense._core.strings import ABSENT, StringTable
from wikisense.wikitext import codes as c
from wikisense.wikitext import lexicon as known
from wikisense.wikitext.arguments import (
    are_equal,
    nesting_step,
    next_argument,
    put_entry,
    split_arguments,
    word_entry,
)
from wikisense.wikitext.filling import fill_pattern, fill_quantity
from wikisense.wikitext.lexicon import exact_entry, fold, kind_of, look_up
from wikisense.wikitext.reading import copy, find, seek, skip_back, trimmed
from wikisense.wikitext.replacements import put, put_span
from wikisense.wikitext.state import State
from wikisense.wikitext.unknown_templates import (
    looks_like_infobox,
    note_dropped,
    put_words_in_place,
)

_COUNTRY, _INFOBOX, _LABEL, _DATA = (
    np.frombuffer(word, np.uint8) for word in (b"country", b"Infobox", b"label", b"data")
)


@inner
def make_template(
    s: State, work: U8, lexicon: StringTable, start: int, end: int, dropped: U8
) -> None:
    """Make the result for the template whose braces hold `work[start:end]`."""
    name_end = arguments = find(work, start, end, c.PIPE)
    entry, name, separator, is_module = identify(s, work, lexicon, start, name_end)
    if is_module:
        separator = arguments = find(work, min(name_end + 1, end), end, c.PIPE)
    kind = kind_of(lexicon, entry)
    if kind == known.PAGE_NAME:
        for at in range(s.title_length):
            put(s, work, max(s.title[at] + 0, c.SPACE))
    elif kind == known.LINKS_ONLY or kind == known.DISAMBIGUATION:
        s.is_disambiguation |= kind == known.DISAMBIGUATION
        _put_links(s, work, arguments, end)
    elif kind == known.INFOBOX:
        _put_infobox(s, work, name, name_end, arguments, end)
    elif kind or not _put_country(s, work, lexicon, name, name_end):
        split_arguments(s, work, separator, end, separator == arguments)
        if kind:
            _put_text(s, work, lexicon, entry)
            if kind == known.NEEDS_ARGUMENTS and s.made == s.stop:
                note_dropped(s, work, name, name_end, dropped)
        elif looks_like_infobox(s, work, start, name):
            _put_infobox(s, work, name, name_end, arguments, end)
        else:
            note_dropped(s, work, start if is_module else name, name_end, dropped)
            if work[name] != c.HASH:
                put_words_in_place(s, work, lexicon, start)
            if s.made == s.stop:
                _put_links(s, work, arguments, end)


@inner
def _put_text(s: State, work: U8, lexicon: StringTable, entry: int) -> None:
    kind = kind_of(lexicon, entry)
    if kind == known.CONVERT:
        fill_quantity(s, work, lexicon)
    else:
        fill_pattern(s, work, lexicon, entry + 1)
    if kind == known.HATNOTE:
        made = s.made
        _put_links(s, work, s.stop, made)
        s.made = copy(work, made, s.made, work, s.stop)


@inner
def identify(
    s: State, work: U8, lexicon: StringTable, start: int, end: int
) -> tuple[int, int, int, bool]:
    """A template's entry, where its name starts, and the separator before its arguments.

    The last value tells a Lua module's call. It has the entry of the template of the same name.
    """
    colon, is_module = find(work, start, end, c.COLON), False
    while colon < end and not is_module:
        entry = look_up(s, lexicon, known.FUNCTIONS, work, start, colon)
        kind = kind_of(lexicon, entry)
        if entry == ABSENT:
            break
        if kind == known.INFOBOX:
            return entry, colon + 1, end, False
        if kind != known.PREFIX and kind != known.MODULE:
            return entry, start, colon, False
        start, is_module = colon + 1, kind == known.MODULE
        colon = find(work, start, end, c.COLON)
    length = fold(s, known.TEMPLATES, work, start, end)
    entry = exact_entry(lexicon, s.key[:], 0, length)
    if entry == ABSENT:
        entry = _family_entry(s.key[:], length, lexicon)
    return entry, start, end, is_module


@inner
def _is_word_break(byte: int) -> bool:
    return byte == c.SPACE or byte == c.MINUS or byte == c.SLASH or byte == c.COLON


@inner
def _family_entry(key: U8, length: int, lexicon: StringTable) -> int:
    """The entry that matches the name's first words, as `lang-*` does, or else its last words."""
    for at in range(length - 2, 1, -1):
        if _is_word_break(key[at] + 0):
            following, key[at + 1] = key[at + 1], c.STAR
            entry = exact_entry(lexicon, key, 0, at + 2)
            key[at + 1] = following
            if entry != ABSENT:
                return entry
    for at in range(2, length - 1):
        if _is_word_break(key[at] + 0):
            key[at - 2], key[at - 1] = known.TEMPLATES, c.STAR
            entry = exact_entry(lexicon, key, at - 2, length)
            if entry != ABSENT:
                return entry
    return ABSENT


@inner
def _put_country(s: State, work: U8, lexicon: StringTable, start: int, end: int) -> bool:
    """A template named by a country's code, in capitals, links to that country."""
    entry = word_entry(s, work, lexicon, _COUNTRY, start, end) if end - start <= 3 else ABSENT
    if entry == ABSENT:
        return False
    put(s, work, c.LEFT_BRACKET)
    put(s, work, c.LEFT_BRACKET)
    put_entry(s, work, lexicon, entry)
    put(s, work, c.RIGHT_BRACKET)
    put(s, work, c.RIGHT_BRACKET)
    return True


@inner
def _put_infobox(s: State, work: U8, name: int, name_end: int, at: int, end: int) -> None:
    put(s, work, c.INFOBOX)
    name, name_end = trimmed(work, name, seek(work, name, name_end, c.IS_STRUCTURE))
    for place in range(name, name_end):
        put(s, work, c.SPACE if work[place] == c.UNDERSCORE else work[place] + 0)
    label = label_end = 0
    while at < end:
        equals, stop = next_argument(work, at + 1, end)
        value = max(equals, at) + 1
        first, last = trimmed(work, value, stop)
        field, field_end = at + 1, max(equals, at + 1)
        # The plain {{Infobox}} has a field's name in label1, and its value in data1.
        if label < label_end and _is_numbered(work, field, field_end, _DATA):
            field, field_end = label, label_end
        label = label_end = 0
        if _is_numbered(work, field, field_end, _LABEL) and name_end - name == len(_INFOBOX):
            label, label_end = first, last
        elif first < last:
            put(s, work, c.FIELD)
            put_span(s, work, work, field, field_end)
            put(s, work, c.VALUE)
            if work[first] == c.STAR or work[first] == c.LEFT_BRACE:
                put(s, work, c.NEWLINE)
            put_span(s, work, work, value, last)
        at = stop
    put(s, work, c.CLOSE)
    put(s, work, c.GAP)


@inner
def _is_numbered(work: U8, start: int, end: int, word: U8) -> bool:
    """Whether a name is this word and a number."""
    start, end = trimmed(work, start, end)
    number = skip_back(work, start, end, c.IS_DIGIT)
    return number < end and are_equal(work, start, number, word, 0, len(word))


@inner
def _put_links(s: State, work: U8, at: int, end: int) -> None:
    """All that is kept of a dropped template: its links, and any infobox or gallery in it."""
    start, depth, made = at, 0, s.made
    while True:
        at = seek(work, at, end, c.IS_BRACKET | c.IS_STRUCTURE)
        if at == end:
            break
        start = at if depth == 0 else start
        step, at = nesting_step(work, at, end)
        if depth == 1 and step == -1:
            if work[start] == c.LEFT_BRACKET and work[at - 1] == c.RIGHT_BRACKET:
                put(s, work, c.NOTE)
                put_span(s, work, work, start, at)
                put(s, work, c.CLOSE)
            elif work[start] != c.LEFT_BRACKET:
                put_span(s, work, work, start, at - 1)
                put(s, work, c.CLOSE)
        depth = max(depth + step, 0)
    if s.made > made:
        put(s, work, c.GAP)


@inner
def make_parameter(s: State, work: U8, start: int, end: int) -> None:
    """Outside a template, {{{name|default}}} is its default."""
    pipe = next_argument(work, start, end)[1]
    if pipe < end:
        put_span(s, work, work, pipe + 1, next_argument(work, pipe + 1, end)[1])
