"""The phrases of a reading that could be the answer."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Array, offsets_of
from wikisense.qa.context import Reading
from wikisense.qa.english import english
from wikisense.qa.question import Expected
from wikisense.qa.results import is_short
from wikisense.text.phrases import HashedTexts, find_phrases

NUMERIC = (Expected.DATE, Expected.COUNT, Expected.MEASURE)
_YEAR = re.compile(r"(?<![\w$£€])(?<!\d[.,])(?:1\d{3}|20\d\d|(?<=\b[Ii]n )\d{3})(?!\w|[.,]\d)")
_YEARS = re.compile(r"\b\d{4}(?: to | and | until | ?[-–] ?)\d{4}\b")
_DAY = re.compile("[A-Z][a-z]")  # a month or a weekday
_EXTENT = re.compile(r"(?: \([^()]{0,30}\))? (long|wide|deep|high|tall|away|from(?!.{0,30} to ))\b")
_RATE = re.compile(r" (?:a|an|per|each|every) (?:year|month|week|day|hour|century)\b")
_QUOTED = re.compile(r'["“]([^\W_][^"“”\n]{0,60}?)[.,]?["”]')
_ERA = re.compile(r"\b(?:AD|A\.D\.) \d{1,4}\b|\b\d{1,4} ?(?:B\.C\.|A\.D\.|BCE?\b)")


class Form(IntFlag):
    NAME = auto()  # a whole run of capitalised words
    LONG_NAME = auto()  # several, with words such as "of" between them
    POSSESSIVE_NAME = auto()  # Hadrian's Wall
    NAME_AND_REGION = auto()  # Duluth, Minnesota
    TITLE = auto()  # a name that the wiki knows
    QUOTED = auto()
    WORDS = auto()  # a whole run of words in lower case
    WORD = auto()
    DATE = auto()
    YEAR = auto()
    YEARS = auto()
    NUMBER = auto()
    MEASURE = auto()
    ASKED_UNIT = auto()


# These read a sentence's shape, in which each word is what parts it from the last (a space, a
# comma, or | for anything else) and then its class: Capital, digits, joiner, possessive,
# stop word or word.
_NAME = r"C(?:(?: p)? C)*(?: d(?! [Cw]))?"
_SHAPES = {
    Form.NAME: re.compile(r"C(?: C)*(?: d(?! [Cw]))?"),
    Form.POSSESSIVE_NAME: re.compile(r"C(?: C)* p(?: C)+"),
    Form.LONG_NAME: re.compile(rf"(?<!C )(?=({_NAME}(?: j){{1,2}} {_NAME}))"),
    Form.NAME_AND_REGION: re.compile(rf"(?<!C[ ,])(?=({_NAME},{_NAME})(?!,C| j C))"),
    Form.WORDS: re.compile("w(?: w)*"),
    Form.WORD: re.compile("w"),
}
_Spans = Iterator[tuple[int, int, int]]


class Candidates(NamedTuple):
    texts: list[str]
    starts: I64  # in code points
    ends: I64
    firsts: I64  # in tokens
    stops: I64
    forms: I64

    def sums(self, values: Array) -> Array:
        """For each candidate, the sum of a value of its tokens."""
        totals = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, 0)])
        sums: Array = totals[self.stops] - totals[self.firsts]
        return sums


def find_candidates(reading: Reading) -> Candidates:
    expected = reading.question.expected
    if expected == Expected.DATE:
        spans = _dates(reading.text, years_only=reading.question.focus == "year")
    else:
        spans = _amounts(reading) if expected in NUMERIC else _phrases(reading)
    forms: dict[tuple[int, int], int] = {}
    for start, end, form in spans:
        forms[start, end] = forms.get((start, end), 0) | int(form)
    rows = [(*span, form) for span, form in forms.items() if is_short(reading.text[slice(*span)])]
    starts, ends, kinds = np.array(sorted(rows), np.int64).reshape(-1, 3).T
    firsts = np.searchsorted(reading.ends, starts, "right")
    stops = np.searchsorted(reading.starts, ends)
    # A phrase that only repeats the question is no answer; nor, to "who", is a bare rank.
    is_new = ~reading.is_asked & ~reading.is_stop
    if expected == Expected.PERSON:
        is_new &= ~reading.among(english().personal_titles)
    news = offsets_of(is_new)
    is_kept = news[stops] > news[firsts]
    columns = [column[is_kept] for column in (starts, ends, firsts, stops, kinds)]
    texts = [reading.text[a:b] for a, b in zip(*(c.tolist() for c in columns[:2]), strict=True)]
    return Candidates(texts, *columns)


def dates_in(text: str, years_only: bool = False) -> list[tuple[int, int]]:
    """The dates and years of a text, in order, and none within another."""
    spans = sorted((a, -b) for a, b, form in _dates(text, years_only) if form != Form.YEARS)
    found: list[tuple[int, int]] = []
    for start, end in spans:
        if not found or start >= found[-1][1]:
            found.append((start, -end))
    return found


def _dates(text: str, years_only: bool) -> _Spans:
    covered = np.zeros(len(text), np.bool_)
    dates = [(a, b) for a, b, label in english().quantities.find(text) if label == "DATE"]
    dates += [found.span() for found in _ERA.finditer(text)]
    if " ago" in text:
        dates += [found.span() for found in english().amounts.finditer(text) if found["ago"]]
    for start, end in dates:
        if not text[start:end].isdecimal() and not (years_only and _DAY.search(text, start, end)):
            covered[start:end] = True
            yield start, end, Form.DATE
    for found in _YEAR.finditer(text):
        if not covered[found.start()]:
            yield *found.span(), Form.YEAR
    for found in _YEARS.finditer(text):
        yield *found.span(), Form.YEARS


def _amounts(reading: Reading) -> _Spans:
    lists, question = english(), reading.question
    is_dated = np.zeros(len(reading.text), np.bool_)
    for start, end, label in lists.quantities.find(reading.text):
        is_dated[start:end] = label == "DATE"
    for found in lists.amounts.finditer(reading.text):
        dimensions = {"money"} if found["sign"] else lists.unit_dimensions.get(found["unit"], set())
        if not dimensions and is_dated[found.start()]:
            continue
        if _is_of_other_extent(reading, found.end()):
            continue
        if dimensions & question.dimensions or found["unit"] in question.words:
            yield *found.span(), Form.ASKED_UNIT
        elif dimensions and not question.dimensions:
            yield *found.span(), Form.MEASURE
        elif not dimensions and (not question.dimensions or {"old", "age"} & {*question.words}):
            yield *found.span(), Form.YEAR if _YEAR.fullmatch(found[0]) else Form.NUMBER


def _is_of_other_extent(reading: Reading, end: int) -> bool:
    """What is "10 m deep" does not say how long it is; nor does "10 m a year"."""
    extent, question = _EXTENT.match(reading.text, end), reading.question
    if question.dimensions == {"length"} and _RATE.match(reading.text, end):
        return True
    if not (extent and "length" in question.dimensions):
        return False
    if extent[1] in ("from", "away"):
        return {"far", "close", "distance"}.isdisjoint(question.words)
    is_size = not {"big", "large", "size"}.isdisjoint(question.words)
    return not is_size and english().related[extent[1]].isdisjoint(question.stems)


def _phrases(reading: Reading) -> _Spans:
    starts, ends, shape = reading.starts.tolist(), reading.ends.tolist(), shape_of(reading)
    is_person = reading.question.expected == Expected.PERSON
    for form, pattern in _SHAPES.items():
        if is_person and form in (Form.WORDS, Form.WORD, Form.NAME_AND_REGION):
            continue
        for found in pattern.finditer(shape):
            first, stop = found.span(found.lastindex or 0)
            yield starts[first // 2], ends[stop // 2 - 1], form
    known = find_phrases(reading.library.store.phrases.slots, HashedTexts.of(reading.tokens))
    inside = "C" if is_person else "Cw"
    for first, length in zip(known.firsts.tolist(), known.lengths.tolist(), strict=True):
        own = shape[2 * first + 1 : 2 * (first + length)]
        if own[0] in inside and own[-1] in "Cwd" and "|" not in own:
            yield starts[first], ends[first + length - 1], Form.TITLE
    for found in _QUOTED.finditer(reading.text):
        yield *found.span(1), Form.QUOTED


def shape_of(reading: Reading) -> str:
    lists, starts, ends = english(), reading.starts, reading.ends
    before = np.roll(ends, 1)
    gaps, is_short_word = starts - before, np.roll(ends - starts <= 2, 1)
    is_joined = (gaps == 1) & reading.is_character(before, " -'’\xa0&")
    after_initial = reading.is_character(before, ".") & is_short_word & (gaps <= 2)
    is_joined |= after_initial & np.roll(reading.is_capital, 1)
    is_comma = (gaps == 2) & reading.is_character(before, ",")
    parting = np.select([reading.is_opening, is_joined, is_comma], list(b"| ,"), ord("|"))

    # A capital that opens a sentence makes no name of a word that is also in lower case here.
    is_common = np.isin(reading.numbers, reading.numbers[~reading.is_capital]) | reading.is_stop
    opens_name = np.roll(reading.is_capital & (parting == ord(" ")), -1) & ~reading.is_stop
    is_name = reading.is_capital & ~(reading.is_opening & is_common & ~opens_name)
    is_name &= ~reading.among(lists.calendar)
    is_digits = reading.is_character(starts, "0123456789")
    kinds = [
        is_name,
        is_digits,
        reading.among(lists.joiners),
        reading.among({"s"}),
        reading.is_stop,
    ]
    classes = np.select(kinds, list(b"Cdjps"), ord("w"))
    return np.stack([parting, classes], 1).astype(np.uint8).tobytes().decode()
