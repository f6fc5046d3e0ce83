"""Expands the grammar of generated dumps. A page depends on the seed and its own number alone."""

import itertools
import re
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from benchmarks.building.generated_grammar import COMMON_WORDS, KINDS, RULES
from wikisense._core.arrays import ABSENT, F32, I32, I64, U8, Out, offsets_of
from wikisense._core.jit.kernel import inner, kernel
from wikisense._core.strings import Strings, copy_bytes
from wikisense.ml.hashing import mixed

Field = IntEnum(
    "Field",
    """ROOM NAMESAKE SELF PICK PICK_PERSON PICK_PLACE CAPITAL
    WORD TERM PROPER FORENAME NICKNAME INDEX UPKEEP NUMBER YEAR ID
    CATEGORY OWN_CATEGORY PARENT OTHER_PARENT LINK TITLE NAME SURNAME ALIAS REDIRECT""",
    start=256,
)
# In compiled rules, a code is a byte, a field, or one of these plus the number of a rule.
_RULE, _RULE_BY_KIND = 1000, 2000
_BY_KIND = ("kind", "kinds")
RULE_NAMES = [f"{kind}_{rule}" for rule in _BY_KIND for kind in KINDS]
RULE_NAMES += [name for name in RULES if name not in RULE_NAMES]

KIND_COUNT = len(KINDS)
UPKEEP_CATEGORIES = 50
LONGEST_PAGE = 400_000
# Words follow Zipf's law with exponent 1 up to this rank, and with a steeper one beyond, as in
# real text. That makes the vocabulary grow as the 0.57th power of the text (Heaps' law).
_CORE_WORDS, _TAIL_EXPONENT = 5000, 1.75
_TOPIC_WORDS, _OWN_WORDS = 0.15, 0.15
_LINKS_IN_TOPIC = 0.6
# A draw to this power picks a page, so in-links fall as the 0.71st power of a page's rank.
_HUBNESS = 3.5
_CYCLES = 0.01

# The places of the pen: what changes as a page is written.
_AT, _RANDOM, _ITEM, _PAGE, _TARGET, _LIMIT, _CAPITAL, _ID = range(8)


class Grammar(NamedTuple):
    codes: I32
    offsets: I64  # of each alternative's codes
    alternatives: I64  # of each rule
    common_words: Strings
    syllables: Strings


class World(NamedTuple):
    """Pages come most linked first. A page's topic is the remainder of its number."""

    seed: int
    topics: int
    kinds: U8
    sizes: F32
    names: Strings
    titles: Strings
    namesakes: I32  # the next page of the same name, or ABSENT
    redirects: Strings
    redirect_offsets: I64  # of each page
    categories: Strings


def _compiled(alternative: str) -> list[int]:
    codes: list[int] = []
    for name, literal in re.findall(r"\$(\w+)|([^$]+)", alternative):
        if literal:
            codes += literal.encode()
        elif name in _BY_KIND:
            codes.append(_RULE_BY_KIND + KIND_COUNT * _BY_KIND.index(name))
        else:
            codes.append(Field[name] if name.isupper() else _RULE + RULE_NAMES.index(name))
    return codes


def _grammar() -> Grammar:
    alternatives = [_compiled(each) for name in RULE_NAMES for each in RULES[name]]
    onsets = [*"bdfghklmnpstvz", "ch", "st", "pl", "br"]
    syllables = itertools.product(("", "r"), "aeiou", onsets)
    return Grammar(
        np.fromiter(itertools.chain(*alternatives), np.int32),
        offsets_of(np.array(list(map(len, alternatives)))),
        offsets_of(np.array([len(RULES[name]) for name in RULE_NAMES])),
        Strings.from_texts(COMMON_WORDS.split()),
        Strings.from_texts(onset + vowel + coda for coda, vowel, onset in syllables),
    )


_GRAMMAR = _grammar()


def expanded(world: World, rules: I64, items: I64, pages: I64, first_id: int = 0) -> Strings:
    """A text for each item, by its rule and about its page."""
    data, parts = np.empty(32 << 20, np.uint8), []
    while len(items):
        offsets = np.zeros(len(items) + 1, np.int64)
        done = _expand_all(_GRAMMAR, world, rules, items, pages, first_id, data, offsets)
        parts.append(Strings(data[: offsets[done]].copy(), offsets[: done + 1]))
        rules, items, pages, first_id = rules[done:], items[done:], pages[done:], first_id + done
    return Strings.joined(parts)


@kernel
def _expand_all(
    grammar: Grammar,
    world: World,
    rules: I64,
    items: I64,
    pages: I64,
    first_id: int,
    out: Out[U8],
    offsets: Out[I64],
) -> int:
    """Returns how many items had room."""
    pen, stack = np.zeros(8, np.int64), np.empty((LONGEST_PAGE, 2), np.int64)
    for place, item in enumerate(items):
        if pen[_AT] + 2 * LONGEST_PAGE > len(out):
            return place
        pen[_RANDOM] = mixed(mixed(world.seed + 1, rules[place]), item)
        pen[_ITEM], pen[_PAGE], pen[_TARGET] = item, pages[place], pages[place]
        pen[_LIMIT], pen[_ID] = pen[_AT] + world.sizes[pages[place]], first_id + place
        _expand(grammar, world, rules[place], pen, stack, out)
        offsets[place + 1] = pen[_AT]
    return len(items)


@inner
def _expand(grammar: Grammar, world: World, rule: int, pen: I64, stack: I64, out: U8) -> None:
    (at, end), depth = _alternative(grammar, rule, pen), 0
    while at < end or depth:
        if at == end:
            depth -= 1
            at, end = stack[depth, 0], stack[depth, 1]
            continue
        code = grammar.codes[at]
        at += 1
        if code < Field.ROOM:
            _put_byte(code, pen, out)
        elif code >= _RULE:
            stack[depth, 0], stack[depth, 1] = at, end
            depth += 1
            by_kind = code - _RULE_BY_KIND + world.kinds[pen[_PAGE]]
            at, end = _alternative(grammar, by_kind if code >= _RULE_BY_KIND else code - _RULE, pen)
        elif code <= Field.CAPITAL:
            at = at if _steer(code, world, pen) else end
        elif code <= Field.UPKEEP:
            _put_word(_word(code, world, pen), grammar, pen, out)
        elif code <= Field.ID:
            _put_number(_number(code, pen), pen, out)
        elif code <= Field.OTHER_PARENT:
            _put(world.categories, _category(code, world, pen), pen, out)
        else:
            _put_name(code, world, pen, out)


@inner
def _alternative(grammar: Grammar, rule: int, pen: I64) -> tuple[int, int]:
    first, stop = grammar.alternatives[rule], grammar.alternatives[rule + 1]
    chosen = first + int(_draw(pen) * (stop - first))
    return grammar.offsets[chosen], grammar.offsets[chosen + 1]


@inner
def _uniform(key: int, value: int) -> float:
    return (mixed(mixed(key, value), 1) >> 11 & (1 << 52) - 1) / (1 << 52)


@inner
def _draw(pen: I64) -> float:
    pen[_RANDOM] += 0x2545F4914F6CDD1D
    return _uniform(pen[_RANDOM], 0)


@inner
def _steer(field: int, world: World, pen: I64) -> bool:
    """Returns whether the alternative goes on."""
    if field == Field.NAMESAKE:
        pen[_TARGET] = world.namesakes[pen[_TARGET]]
        return pen[_TARGET] != ABSENT and pen[_AT] < pen[_LIMIT] + LONGEST_PAGE // 40
    if field == Field.SELF:
        pen[_TARGET] = pen[_PAGE]
    elif field == Field.CAPITAL:
        pen[_CAPITAL] = 1
    elif field != Field.ROOM:
        for _ in range(1 if field == Field.PICK else 30):
            pen[_TARGET] = _in_topic(len(world.kinds), world, pen)
            if world.kinds[pen[_TARGET]] == field - Field.PICK_PERSON:
                break
    return field != Field.ROOM or pen[_AT] < pen[_LIMIT]


@inner
def _in_topic(count: int, world: World, pen: I64) -> int:
    """One of so many pages or categories: mostly of the page's topic, and often an early one."""
    chosen = int(count * _draw(pen) ** _HUBNESS)
    if _draw(pen) < _LINKS_IN_TOPIC:
        chosen += pen[_PAGE] % world.topics - chosen % world.topics
    return min(chosen, count - 1)


@inner
def _rank(draw: float) -> int:
    tail = 1 / (_TAIL_EXPONENT - 1)
    place = draw * (np.log(_CORE_WORDS) + tail) - np.log(_CORE_WORDS)
    growth = np.exp(place) if place < 0 else max(1 - place / tail, 1e-9) ** -tail
    return int(_CORE_WORDS * growth) - 1


@inner
def _word(field: int, world: World, pen: I64) -> int:
    draw, source = _draw(pen), _draw(pen)
    if field == Field.WORD:
        if source > _TOPIC_WORDS + _OWN_WORDS:
            return _rank(draw)
        owner = -1 - pen[_PAGE] % world.topics if source < _TOPIC_WORDS else pen[_PAGE]
        return _rank(0.5 + 0.5 * _uniform(owner, int(200**draw)))
    if field == Field.INDEX or field == Field.UPKEEP:
        return 100 + 8 * (pen[_ITEM] if field == Field.INDEX else int(UPKEEP_CATEGORIES * draw**3))
    if field == Field.TERM:
        return _rank(0.6 + 0.4 * draw)
    pen[_CAPITAL] = 1
    if field == Field.NICKNAME:
        return _rank(0.6 + 0.4 * _uniform(pen[_TARGET], int((1 - draw) ** -1.2)))
    # Most names are rare words.
    return 3 * _CORE_WORDS + int((300 if field == Field.FORENAME else 60_000) * draw / (1 - draw))


@inner
def _number(field: int, pen: I64) -> int:
    if field == Field.YEAR:
        return 2025 - int(200 * _draw(pen) ** 2)
    return pen[_ID] if field == Field.ID else int(20_000 ** _draw(pen))


@inner
def _category(field: int, world: World, pen: I64) -> int:
    """Categories come in sets of one for each kind. A set has a topic, as a page has."""
    own, sets = pen[_ITEM] // KIND_COUNT, (len(world.categories.offsets) - 1) // KIND_COUNT
    if field == Field.CATEGORY:
        return _in_topic(sets, world, pen) * KIND_COUNT + world.kinds[pen[_PAGE]]
    if field == Field.OWN_CATEGORY:
        return pen[_ITEM]
    if field == Field.OTHER_PARENT:
        parent = int(_draw(pen) * (sets if _draw(pen) < _CYCLES else own))
    elif own >= world.topics:
        parent = own // world.topics * 2 // 3 * world.topics + own % world.topics
    else:
        parent = own * 2 // 3
    return parent * KIND_COUNT + pen[_ITEM] % KIND_COUNT * (own > 0)


@inner
def _put_name(field: int, world: World, pen: I64, out: U8) -> None:
    page, start = pen[_TARGET], pen[_AT]
    if field == Field.LINK:
        _put_link(world, pen, out)
    elif field == Field.REDIRECT:
        _put(world.redirects, pen[_ITEM], pen, out)
    elif field == Field.ALIAS and world.redirect_offsets[page] < world.redirect_offsets[page + 1]:
        first, stop = world.redirect_offsets[page], world.redirect_offsets[page + 1]
        _put(world.redirects, first + int(_draw(pen) ** 3 * (stop - first)), pen, out)
    else:
        _put(world.names if Field.NAME <= field <= Field.SURNAME else world.titles, page, pen, out)
    if field == Field.SURNAME:
        last = pen[_AT]
        while last > start and out[last - 1] != ord(" "):
            last -= 1
        copy_bytes(out[last : pen[_AT]], out[start:])
        pen[_AT] -= last - start


@inner
def _put_link(world: World, pen: I64, out: U8) -> None:
    """Its anchor is the page's name, in lower case for a concept."""
    page = pen[_TARGET]
    for _ in range(2):
        _put_byte(ord("["), pen, out)
    start = pen[_AT]
    _put(world.titles, page, pen, out)
    if pen[_AT] - start > world.names.offsets[page + 1] - world.names.offsets[page]:
        _put_byte(ord("|"), pen, out)
        start = pen[_AT]
        _put(world.names, page, pen, out)
    if world.kinds[page] == KIND_COUNT - 1:
        out[start] |= 0x20
    for _ in range(2):
        _put_byte(ord("]"), pen, out)


@inner
def _put_word(rank: int, grammar: Grammar, pen: I64, out: U8) -> None:
    if rank < len(grammar.common_words.offsets) - 1:
        _put(grammar.common_words, rank, pen, out)
        return
    # One word in eight is the plural of the one before.
    is_plural, base = rank % 8 == 7, len(grammar.syllables.offsets) - 1
    rest = rank - is_plural + base
    while rest:
        _put(grammar.syllables, rest % base, pen, out)
        rest //= base
    if is_plural:
        _put_byte(ord("s"), pen, out)


@inner
def _put_number(number: int, pen: I64, out: U8) -> None:
    unit = 1
    while unit * 10 <= number:
        unit *= 10
    while unit:
        _put_byte(ord("0") + number // unit % 10, pen, out)
        unit //= 10


@inner
def _put(strings: Strings, number: int, pen: I64, out: U8) -> None:
    for at in range(strings.offsets[number], strings.offsets[number + 1]):
        _put_byte(strings.data[at], pen, out)


@inner
def _put_byte(byte: int, pen: I64, out: U8) -> None:
    out[pen[_AT]] = byte - 0x20 * (pen[_CAPITAL] and byte >= ord("a"))
    pen[_AT] += 1
    pen[_CAPITAL] = 0
