"""Finds the names of a normalised sentence, and its enumerations such as "A, B and C"."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from wikisense.text.lang.en import FUNCTION_WORDS, NAME_PARTICLES

_CAPITALISED = r"(?:[A-Z]\.|St\.|[A-ZÀ-Þ][\w'-]*)+"
_JOINER = "|".join(["of", "the", *sorted(NAME_PARTICLES)])
_PHRASE = rf"{_CAPITALISED}(?: (?:(?:{_JOINER}) ){{0,2}}{_CAPITALISED})*"
_NAME = re.compile(rf'"(?P<quoted>\w[^"]{{0,60}}?)[,.]?"|\b{_PHRASE}')
_POSSESSIVE = re.compile(r"'s?$")
_WORD = rf"(?!(?:{'|'.join(sorted(FUNCTION_WORDS - {'up', 'down'}))})\b)[^\W\d_][\w'-]*"
_WORDS = re.compile(rf"\b{_WORD}(?: +{_WORD})*")
_REMARK = re.compile(r"\([^()]*\)")
# Only this stands between the items of a tight enumeration. A loose one has remarks on its items:
# "Peru to the north, and Chile to the south".
_TIGHT = re.compile(r" *(?:[,;]? *(?:and|or) |[,;]| ) *(?:(?:the|an?|one|two|both) )?")
_SEPARATOR = re.compile(r"[,;]|\b(?:and|or)\b")
_CONJUNCTION = re.compile(r"\b(?:and|or)\b")
# "Other composers were" starts an enumeration of its own.
NEW_CLASS = re.compile(r"\b([a-z]+s) (?:are|were) $")
_LOOSE_WORDS = 8
_ITEM_WORDS = 3

Span = tuple[int, int]


class Enumeration(NamedTuple):
    items: list[Span]
    is_tight: bool
    has_conjunction: bool  # "and" or "or" stands before its last item


def names_in(sentence: str) -> list[Span]:
    """Capitalised phrases and quotations, outside brackets."""
    spans = []
    for found in _NAME.finditer(_without_remarks(sentence)):
        start, end = found.span("quoted" if found["quoted"] else 0)
        while not found["quoted"] and start < end:
            first = sentence[start:end].partition(" ")[0]
            if first.lower() not in FUNCTION_WORDS or (first == "The" and found.start()):
                break
            start += len(first) + 1
        if start < end:
            spans.append((start, start + len(_POSSESSIVE.sub("", sentence[start:end]))))
    return spans


def enumerations_in(sentence: str, is_name: Callable[[str], bool]) -> Iterator[Enumeration]:
    """Of names, and of common words. `is_name` knows names such as "Trinidad and Tobago"."""
    plain = _without_remarks(sentence).replace('"', " ")
    names = _rejoined(sentence, names_in(sentence), is_name)
    tight = list(_chains(plain, names, is_tight=True))
    yield from tight
    # A lone word that opens the sentence has a capital whatever it is.
    sure = [(start, end) for start, end in names if start or " " in sentence[start:end]]
    for chain in _chains(plain, sure, is_tight=False):
        if all(chain.items != other.items for other in tight):
            yield chain
    for chain in _chains(plain, [found.span() for found in _WORDS.finditer(plain)], is_tight=True):
        if any(plain[start:end].islower() for start, end in chain.items[1:-1] or chain.items):
            yield from _trimmed(plain, chain)


def _without_remarks(sentence: str) -> str:
    """With spaces in their place, so that offsets hold."""
    return _REMARK.sub(lambda remark: " " * len(remark[0]), sentence)


def _rejoined(sentence: str, names: list[Span], is_name: Callable[[str], bool]) -> list[Span]:
    joined: list[Span] = []
    for start, end in names:
        is_pair = bool(joined) and sentence[joined[-1][1] : start] == " and "
        if is_pair and is_name(sentence[joined[-1][0] : end]):
            start = joined.pop()[0]
        joined.append((start, end))
    return joined


def _chains(text: str, spans: list[Span], *, is_tight: bool) -> Iterator[Enumeration]:
    """The runs of two or more spans that separators join."""
    run: list[Span] = []
    has_conjunction = False
    for start, end in [*spans, (len(text) + 1, 0)]:
        gap = text[run[-1][1] : start] if run else ""
        fits = _TIGHT.fullmatch(gap) if is_tight else _is_loose_gap(gap)
        is_joined = bool(end and fits and _SEPARATOR.search(gap))
        # After "A and B" a mere comma starts a new clause.
        if is_tight and has_conjunction and len(run) > 2 and not _CONJUNCTION.search(gap):
            is_joined = False
        # In "It has staff and sells pumps, valves and filters" the first "and" joins clauses.
        is_clause = has_conjunction and len(run) == 2 and text[slice(*run[-1])].islower()
        if is_joined and is_clause and not _CONJUNCTION.search(gap):
            del run[0]
        if not is_joined:
            if len(run) > 2 or (len(run) == 2 and has_conjunction):
                yield Enumeration(run, is_tight, has_conjunction)
            run = []
        has_conjunction = is_joined and bool(_CONJUNCTION.search(gap))
        run.append((start, end))


def _is_loose_gap(gap: str) -> bool:
    return len(gap.split()) <= _LOOSE_WORDS and not NEW_CLASS.search(gap)


def _trimmed(text: str, chain: Enumeration) -> Iterator[Enumeration]:
    """The outer runs of words may take in a verb, so they are cut to the inner items' length."""
    first, *inner, last = chain.items
    lengths = [len(text[start:end].split()) for start, end in inner]
    if max(lengths, default=1) > _ITEM_WORDS:
        return
    for length in sorted({min(lengths, default=1), max(lengths, default=2)}):
        heads, tails = (list(re.finditer(r"\S+", text[slice(*span)])) for span in (first, last))
        opening = first[0] + heads[-length:][0].start(), first[1]
        is_closed = (
            text[last[1] :].lstrip()[:1] in ("", ".", ",", ";") and len(tails) <= _ITEM_WORDS
        )
        closing = last if is_closed else (last[0], last[0] + tails[:length][-1].end())
        yield chain._replace(items=[opening, *inner, closing])
