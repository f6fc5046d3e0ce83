"""The phrases of the gathered sentences that could be the answer."""

import re
from collections.abc import Iterator
from enum import IntFlag, auto
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array, offsets_of
from wikisense.qa.context import QuestionContext
from wikisense.qa.english import english
from wikisense.qa.question import NUMERIC, AnswerType
from wikisense.qa.results import is_short
from wikisense.text.phrases import HashedTexts, find_phrases

_PRONOUNS = frozenset({"it", "he", "she", "his", "her", "its", "they"})
_ASKS_EXPANSION = frozenset({"stand", "stands", "short", "abbreviation", "acronym", "mean"})
_YEAR = re.compile(r"(?<![\w$£€])(?<!\d[.,])(?:1\d{3}|20\d\d|(?<=\b[Ii]n )\d{3})(?!\w|[.,]\d)")
_YEARS = re.compile(r"\b\d{4}(?: to | and | until | ?- ?)\d{4}\b")
_DAY = re.compile("[A-Z][a-z]")  # a month or a weekday
_EXTENT = re.compile(r"(?: \([^()]{0,30}\))? (long|wide|deep|high|tall|away|from(?!.{0,30} to ))\b")
# The rest of "5 ft 9 in", and the same measure in other units.
_CONVERSION = re.compile(
    r"(?: \d\d? in(?:ches)?\b(?! \w))?(?: \(-?\d[\d,.]* ?[^\d\s(),.][^(),]{0,14}\))?"
)
_TIME_OF_DAY_OR_YEAR = re.compile(
    r"\b(?:at (?:night|dawn|dusk|noon|midnight)|(?:in|during) (?:the )?(?:early |late )?"
    r"(?:spring|summer|autumn|winter|morning|afternoon|evening|daytime))\b(?! of)"
)
_RATE = re.compile(r" (?:a|an|per|each|every) (?:year|month|week|day|hour|century)\b")
_QUOTED = re.compile(r'"([^\W_][^"\n]{0,60}?)[.,]?"')
_ERA = re.compile(r"\b(?:AD|A\.D\.) \d{1,4}\b|\b\d{1,4} ?(?:B\.C\.|A\.D\.|BCE?\b)")


class SpanForm(IntFlag):
    NAME = auto()  # a whole run of capitalised words
    LONG_NAME = auto()  # several, with words such as "of" between them
    POSSESSIVE_NAME = auto()  # Hadrian's Wall
    NAME_AND_REGION = auto()  # Duluth, Minnesota
    TITLE = auto()  # a name that the wiki knows
    QUOTED = auto()
    PRONOUN = auto()  # it stands for the page's title
    WORDS = auto()  # a whole run of words in lower case
    WORD = auto()
    WORD_PAIR = auto()
    JOINED_WORDS = auto()  # copper and tin
    NAMED_THING = auto()  # Hodgkin's disease
    DATE = auto()
    YEAR = auto()
    YEARS = auto()
    NUMBER = auto()
    MEASURE = auto()
    ASKED_UNIT = auto()
    TIME = auto()  # of the day or the year: at night
    EXPANSION = auto()  # its initials are a word of the question


# These read a sentence's shape, in which each word is what parts it from the last (a space, a
# comma, or | for anything else) and then its class: Capital, digits, joiner, possessive,
# stop word or word.
_NAME = r"C(?:(?: p)? C)*(?: d(?! [Cw]))?"
_SHAPES = {
    SpanForm.NAME: re.compile(r"C(?: C)*(?: d(?! [Cw]))?"),
    SpanForm.POSSESSIVE_NAME: re.compile(r"C(?: C)* p(?: C)+"),
    SpanForm.LONG_NAME: re.compile(rf"(?<!C )(?=({_NAME}(?: j){{1,2}} {_NAME}))"),
    SpanForm.WORD_PAIR: re.compile("(?=(w w))"),
    SpanForm.JOINED_WORDS: re.compile("(?=(w j w)(?! w))"),
    SpanForm.NAMED_THING: re.compile("C(?: C)*(?: p)? w(?! w)"),
    SpanForm.NAME_AND_REGION: re.compile(rf"(?<!C[ ,])(?=({_NAME},{_NAME})(?!,C| j C))"),
    SpanForm.WORDS: re.compile("w(?: w)*"),
    SpanForm.WORD: re.compile("w"),
}
_IMPERSONAL = (
    SpanForm.WORDS
    | SpanForm.WORD
    | SpanForm.WORD_PAIR
    | SpanForm.JOINED_WORDS
    | SpanForm.NAMED_THING
    | SpanForm.NAME_AND_REGION
)
_Spans = Iterator[tuple[int, int, int]]


class CandidateSpans(NamedTuple):
    """A value for each candidate phrase. `forms` holds `SpanForm` bits."""

    texts: list[str]
    starts: I64  # in code points
    ends: I64
    firsts: I64  # in tokens
    stops: I64
    forms: I64
    sentences: Array

    def sums(self, values: Array) -> Array:
        """For each candidate, the sum of a value of its tokens."""
        totals = np.concatenate([np.zeros((1, *values.shape[1:])), np.cumsum(values, 0)])
        sums: Array = totals[self.stops] - totals[self.firsts]
        return sums


def find_candidates(context: QuestionContext) -> CandidateSpans:
    answer_type = context.question.answer_type
    if answer_type == AnswerType.DATE:
        spans = [*_dates(context.text, years_only=context.question.focus == "year")]
        times = (
            () if context.question.focus == "year" else _TIME_OF_DAY_OR_YEAR.finditer(context.text)
        )
        spans += [(*found.span(), SpanForm.TIME) for found in times]
    elif answer_type in NUMERIC:
        spans = [*_amounts(context)]
    else:
        spans = [*_phrases(context), *_expansions(context)]
        # No list has all the nouns that ask for an amount, as "half-life" and "pH" do.
        if answer_type == AnswerType.THING or (
            answer_type == AnswerType.MEMBER and context.question.role
        ):
            spans += _amounts(context)
    titles = {} if answer_type in NUMERIC else _pronouns(context)
    forms: dict[tuple[int, int], int] = dict.fromkeys(titles, int(SpanForm.PRONOUN))
    for start, end, form in spans:
        forms[start, end] = forms.get((start, end), 0) | int(form)
    rows = [(*span, form) for span, form in forms.items() if is_short(context.text[slice(*span)])]
    starts, ends, kinds = np.array(sorted(rows), np.int64).reshape(-1, 3).T
    firsts = np.searchsorted(context.ends, starts, "right")
    stops = np.searchsorted(context.starts, ends)
    # A phrase that only repeats the question is no answer.
    is_new = ~context.is_asked & ~context.is_stop
    news = offsets_of(is_new)
    is_kept = (news[stops] > news[firsts]) | (kinds & int(SpanForm.PRONOUN) > 0)
    columns: list[Array] = [column[is_kept] for column in (starts, ends, firsts, stops, kinds)]
    kept = zip(columns[0].tolist(), columns[1].tolist(), strict=True)
    texts = [titles.get(span) or context.text[slice(*span)] for span in kept]
    columns.append(context.sentence_of[columns[2]])
    return CandidateSpans(texts, *columns)


def _pronouns(context: QuestionContext) -> dict[tuple[int, int], str]:
    """The span of each sentence's first pronoun, with the title of its page."""
    found, places = {}, np.flatnonzero(context.among(_PRONOUNS))
    for at in places[np.diff(context.sentence_of[places], prepend=-1) > 0].tolist():
        sentence = context.sentence_of[at]
        title = (context.passages[context.owners[sentence]].title or "").partition(" (")[0]
        is_new = context.in_title[sentence].sum() < context.title_lengths[sentence]
        if is_new and title and is_short(title) and title not in context.sentences[sentence]:
            found[int(context.starts[at]), int(context.ends[at])] = title
    return found


def dates_in(text: str, years_only: bool = False) -> list[tuple[int, int]]:
    """The dates and years of a text, in order, and none within another."""
    spans = sorted((a, -b) for a, b, form in _dates(text, years_only) if form != SpanForm.YEARS)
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
            yield start, end, SpanForm.DATE
    for found in _YEAR.finditer(text):
        if not covered[found.start()]:
            yield *found.span(), SpanForm.YEAR
    for found in _YEARS.finditer(text):
        yield *found.span(), SpanForm.YEARS


def _amounts(context: QuestionContext) -> _Spans:
    lexicon, question = english(), context.question
    is_dated = np.zeros(len(context.text), np.bool_)
    for start, end, label in lexicon.quantities.find(context.text):
        is_dated[start:end] = label == "DATE"
    end = 0
    for found in lexicon.amounts.finditer(context.text):
        dimensions = (
            {"money"} if found["sign"] else lexicon.unit_dimensions.get(found["unit"], set())
        )
        if found.start() < end or (not dimensions and is_dated[found.start()]):
            continue
        if dimensions & question.dimensions or found["unit"] in question.words:
            again = _CONVERSION.match(context.text, found.end()) if question.dimensions else None
            end = again.end() if again else found.end()
            yield found.start(), end, SpanForm.ASKED_UNIT
        elif dimensions and not question.dimensions:
            yield *found.span(), SpanForm.MEASURE
        elif not dimensions and (not question.dimensions or {"old", "age"} & {*question.words}):
            yield *found.span(), SpanForm.YEAR if _YEAR.fullmatch(found[0]) else SpanForm.NUMBER


def is_of_other_extent(context: QuestionContext, end: int) -> bool:
    """What is "10 m deep" does not say how long it is; nor does "10 m a year"."""
    extent, question = _EXTENT.match(context.text, end), context.question
    if question.dimensions == {"length"} and _RATE.match(context.text, end):
        return True
    if not (extent and "length" in question.dimensions):
        return False
    if extent[1] in ("from", "away"):
        return {"far", "close", "distance"}.isdisjoint(question.words)
    is_size = not {"big", "large", "size"}.isdisjoint(question.words)
    return not is_size and english().related[extent[1]].isdisjoint(question.stems)


def _phrases(context: QuestionContext) -> _Spans:
    starts, ends, shape = context.starts.tolist(), context.ends.tolist(), shape_of(context)
    # Users' own texts often have "the bank" or "a nurse" for who did something.
    is_person = context.question.answer_type == AnswerType.PERSON and context.articles[0] != ABSENT
    for form, pattern in _SHAPES.items():
        if is_person and form in _IMPERSONAL:
            continue
        for found in pattern.finditer(shape):
            first, stop = found.span(found.lastindex or 0)
            yield starts[first // 2], ends[stop // 2 - 1], form
    known = find_phrases(context.knowledge.store.phrases.slots, HashedTexts.of(context.tokens))
    inside = "C" if is_person else "Cw"
    for first, length in zip(known.firsts.tolist(), known.lengths.tolist(), strict=True):
        own = shape[2 * first + 1 : 2 * (first + length)]
        if own[0] in inside and own[-1] in "Cwd" and "|" not in own:
            yield starts[first], ends[first + length - 1], SpanForm.TITLE
    for found in _QUOTED.finditer(context.text):
        yield *found.span(1), SpanForm.QUOTED


def _expansions(context: QuestionContext) -> _Spans:
    """For "What does NATO stand for?", the runs of words that have those initials."""
    if _ASKS_EXPANSION.isdisjoint(context.question.words):
        return
    places = np.flatnonzero(~context.is_stop)
    initials = "".join(context.words[number][0] for number in context.numbers[places].tolist())
    for word in (k.word for k in context.question.keywords if k.word not in _ASKS_EXPANSION):
        for found in re.finditer(re.escape(word), initials) if len(word) > 1 else ():
            first, last = places[found.start()], places[found.end() - 1]
            if context.sentence_of[first] == context.sentence_of[last]:
                yield int(context.starts[first]), int(context.ends[last]), SpanForm.EXPANSION


def shape_of(context: QuestionContext) -> str:
    """Two characters for each token, which the patterns of `_SHAPES` read."""
    lexicon, starts, ends = english(), context.starts, context.ends
    before = np.roll(ends, 1)
    gaps, is_short_word = starts - before, np.roll(ends - starts <= 2, 1)
    is_joined = (gaps == 1) & context.is_character(before, " -'&/")
    after_initial = context.is_character(before, ".") & is_short_word & (gaps <= 2)
    is_joined |= after_initial & np.roll(context.is_capital, 1)
    is_comma = (gaps == 2) & context.is_character(before, ",")
    parting = np.select([context.is_opening, is_joined, is_comma], list(b"| ,"), ord("|"))

    # A capital that opens a sentence makes no name of a word that is also in lower case here.
    is_common = np.isin(context.numbers, context.numbers[~context.is_capital]) | context.is_stop
    opens_name = np.roll(context.is_capital & (parting == ord(" ")), -1) & ~context.is_stop
    is_name = context.is_capital & ~(context.is_opening & is_common & ~opens_name)
    is_name &= ~context.among(lexicon.calendar)
    is_digits = context.is_character(starts, "0123456789")
    kinds = [
        is_name,
        is_digits,
        context.among(lexicon.joiners),
        context.among({"s"}),
        context.is_stop,
    ]
    classes = np.select(kinds, list(b"Cdjps"), ord("w"))
    return np.stack([parting, classes], 1).astype(np.uint8).tobytes().decode()
