"""Finds where sentences end, in any language, by the rules in `data/sentences.toml`."""

import functools
import tomllib
import unicodedata
from importlib import resources
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I64, U8, U16, Out
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings, StringTable, find_span
from wikisense.text.utf8 import decode

# Bits of SentenceRules.classes. ATTACHED characters belong to the one before them.
STOP, UNSPACED_STOP, CLOSER, OPENER, UNSPACED_OPENER, CONTINUER = (1 << bit for bit in range(6))
LOWER, UPPER, DIGIT, IN_WORD, SPACE, ATTACHED, JOINER = (1 << bit for bit in range(6, 13))

_LISTED = {
    "stops": STOP,
    "unspaced_stops": UNSPACED_STOP,
    "closers": CLOSER,
    "openers": OPENER,
    "unspaced_openers": UNSPACED_OPENER,
    "continuers": CONTINUER,
    "joiners": JOINER,
}
_TABLE_SIZE = 0x10000
_ZERO_WIDTH_JOINER = 0x200D
_NEWLINE, _FULL_STOP = b"\n."
_LONGEST_ABBREVIATION = 24
_LONGEST_ORDINAL = 2


class SentenceRules(NamedTuple):
    classes: U16  # of each character in the basic plane
    words: StringTable  # abbreviations; then those that count only before a number
    abbreviation_count: int
    has_ordinals: bool


@functools.cache
def sentence_rules(lang: str) -> SentenceRules:
    """A language without an entry of its own gets the rules that all share."""
    languages = _data()["languages"]
    layers = languages["any"], languages.get(lang.lower().partition("-")[0], {})

    def words(name: str) -> set[str]:
        listed = [word for layer in layers for word in layer.get(name, "").split()]
        return {*listed, *(word[0].upper() + word[1:] for word in listed)}

    always = sorted(words("abbreviations"))
    table = StringTable.of([*always, *sorted(words("before_numbers"))])
    return SentenceRules(_classes(), table, len(always), layers[1].get("ordinals", False))


def sentences(text: str, lang: str = "en") -> list[tuple[int, int]]:
    """The start and end of each sentence, in code points. A line's end also ends one."""
    data = np.frombuffer(text.encode(errors="replace"), np.uint8)
    starts, ends = in_characters(data, np.array(sentence_spans(data, lang))).tolist()
    return list(zip(starts, ends, strict=True))


def sentence_spans(data: U8, lang: str) -> tuple[I64, I64]:
    """The starts and the ends of the sentences, in bytes of UTF-8."""
    return sentence_spans_of(Strings(data, np.array([0, len(data)])), lang)[:2]


def sentence_spans_of(texts: Strings, lang: str) -> tuple[I64, I64, I64]:
    """The sentences' starts and ends in `texts.data`, and where each text's own begin in those."""
    room = texts.offsets.item(-1) - texts.offsets.item(0)
    starts, ends = np.empty(room, np.int64), np.empty(room, np.int64)
    bounds = np.zeros(len(texts.offsets), np.int64)
    count = _find_sentences(sentence_rules(lang), *texts, starts, ends, bounds)
    return starts[:count].copy(), ends[:count].copy(), bounds


def in_characters(data: U8, offsets: I64) -> I64:
    """Offsets in bytes of UTF-8 as offsets in code points."""
    return offsets - np.searchsorted(np.flatnonzero(data & 0xC0 == 0x80), offsets)


@functools.cache
def _data() -> dict[str, Any]:
    return tomllib.loads((resources.files(__package__) / "data/sentences.toml").read_text("utf-8"))


@functools.cache
def _classes() -> U16:
    characters = np.arange(_TABLE_SIZE, dtype=np.uint32).view("U1")
    classes = np.zeros(_TABLE_SIZE, np.uint16)
    for bit, test in (
        (LOWER, np.strings.islower),
        (UPPER, np.strings.isupper),
        (DIGIT, np.strings.isdecimal),
        (IN_WORD, np.strings.isalnum),
        (SPACE, np.strings.isspace),
    ):
        classes[test(characters)] |= bit
    others = np.flatnonzero(classes == 0).tolist()
    marks = [point for point in others if unicodedata.category(chr(point))[0] == "M"]
    classes[[*marks, _ZERO_WIDTH_JOINER]] |= IN_WORD | ATTACHED
    listed = _data()["characters"]
    for name, bit in _LISTED.items():
        classes[list(map(ord, listed[name]))] |= bit
    for first, last in listed["caseless"]:
        classes[first : last + 1] &= ~np.uint16(LOWER)
    return classes


@inner
def class_at(classes: U16, text: U8, at: int) -> tuple[int, int]:
    """The class of the character at `at`, and where the next starts. The end is a space."""
    if at >= len(text):
        return SPACE, at
    point, length = decode(text, at)
    return classes[point] + 0 if point < _TABLE_SIZE else 0, at + length


@inner
def skip_class(classes: U16, text: U8, at: int, wanted: int, unwanted: int) -> int:
    """Past the characters that have a `wanted` bit and no `unwanted` one."""
    while at < len(text):
        bits, after = class_at(classes, text, at)
        if not bits & wanted or bits & unwanted:
            break
        at = after
    return at


@inner
def end_after_stop(rules: SentenceRules, text: U8, at: int) -> int:
    """Where the sentence ends whose stop is at `at`, with its closing marks; or ABSENT."""
    classes = rules.classes
    bits, after = class_at(classes, text, at)
    if class_at(classes, text, after)[0] & (STOP | UNSPACED_STOP):
        return ABSENT
    if bits & UNSPACED_STOP:
        end = skip_class(classes, text, after, CLOSER, UNSPACED_OPENER)
        return ABSENT if class_at(classes, text, end)[0] & CONTINUER else end
    end = skip_class(classes, text, after, CLOSER, 0)
    if not class_at(classes, text, end)[0] & SPACE:
        return ABSENT
    start = skip_class(classes, text, end, SPACE, 0)
    # French sets a closing quotation mark off with a space.
    closed = skip_class(classes, text, start, CLOSER, UNSPACED_OPENER)
    is_adjacent = closed > start == class_at(classes, text, end)[1] and text[end] != _NEWLINE
    if is_adjacent and class_at(classes, text, closed)[0] & SPACE:
        end, start = closed, skip_class(classes, text, closed, SPACE, 0)
    following = class_at(classes, text, skip_class(classes, text, start, OPENER, 0))[0]
    if following & (LOWER | CONTINUER | STOP):
        return ABSENT
    if text[at] == _FULL_STOP and _is_shortened(rules, text[:at], following):
        return ABSENT
    return end


@inner
def _is_shortened(rules: SentenceRules, text: U8, following: int) -> bool:
    """Whether `text` ends in an initial, an abbreviation or an ordinal."""
    start, count, shared, bits = len(text), 0, -1, 0
    while start > 0 and count <= _LONGEST_ABBREVIATION:
        before = start - 1
        while before > 0 and text[before] & 0xC0 == 0x80:
            before -= 1
        bits = class_at(rules.classes, text, before)[0]
        if not bits & IN_WORD:
            break
        start, count, shared = before, count + 1, shared & bits
    if count == 0 or bits & JOINER:
        return False
    if shared & DIGIT:
        return rules.has_ordinals and count <= _LONGEST_ORDINAL
    if count == 1:
        return shared & (LOWER | UPPER) != 0
    word = find_span(rules.words, text, start, len(text))
    return word != ABSENT and (word < rules.abbreviation_count or following & DIGIT != 0)


@kernel
def _find_sentences(
    rules: SentenceRules, data: U8, offsets: I64, starts: Out[I64], ends: Out[I64], bounds: Out[I64]
) -> int:
    """Returns how many there are."""
    count = 0
    for number in range(len(offsets) - 1):
        base = offsets[number]
        text = data[base : offsets[number + 1]]
        at, is_open = 0, False
        while at < len(text):
            bits, after = class_at(rules.classes, text, at)
            if not bits & SPACE:
                if not is_open:
                    starts[count], count, is_open = base + at, count + 1, True
                end = end_after_stop(rules, text, at) if bits & (STOP | UNSPACED_STOP) else ABSENT
                if end != ABSENT:
                    after, is_open = end, False
                ends[count - 1] = base + after
            elif text[at] == _NEWLINE:
                is_open = False
            at = after
        bounds[number + 1] = count
    return count
