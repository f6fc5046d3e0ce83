"""What to show of a hit: the stretch where the query weighs most, and why it matched."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from wikisense._core.arrays import I32, U8, Array, IdIndex
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.esa.measure import Esa, explanation
from wikisense.search.scanning import KeywordScanner
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.spellings import base_forms
from wikisense.text.terms import Words

_WORDS_SHOWN, _WORDS_BEFORE = 36, 5
_LONGEST_SNIPPET = 400
_BYTES_AROUND, _LONGEST_WORD = 1000, 40
_MOST_TERMS, _MOST_CONCEPTS = 8, 5


class Excerpt(NamedTuple):
    """As much of a hit as its snippet and terms need."""

    text: str
    others: str  # its title, and the words of the query that stand elsewhere
    is_first: bool = True
    is_last: bool = True


def excerpt_of(title: str | None, data: U8, scanner: KeywordScanner, weights: Array) -> Excerpt:
    """A short text whole; of a long one, the surroundings of the place with most keywords."""
    text = data.tobytes()
    if len(text) <= 2 * _BYTES_AROUND:
        return Excerpt(text.decode(errors="ignore"), title or "")
    hits, places = scanner.hits_in(data, np.array([0]), np.array([len(text)]))
    word = _best_start(hits.places, hits.keywords, weights)
    middle = int(places[hits.places.searchsorted(word)]) if word > 0 else 0
    start, end = _whole_words(text, middle - _BYTES_AROUND // 2, middle + _BYTES_AROUND)
    firsts = places[np.unique(hits.keywords, return_index=True)[1]].tolist()
    others = (text[slice(*_whole_words(text, at - 1, at))].decode(errors="ignore") for at in firsts)
    shown = text[start:end].decode(errors="ignore")
    return Excerpt(shown, " ".join([title or "", *others]), not start, end == len(text))


def _whole_words(text: bytes, start: int, end: int) -> tuple[int, int]:
    """The span, widened to the nearest spaces if there are any close by."""
    start, end = max(start, 0), min(end, len(text))
    before, after = (
        text.rfind(b" ", max(start - _LONGEST_WORD, 0), start),
        text.find(b" ", end, end + _LONGEST_WORD),
    )
    return (
        before + 1 if before >= 0 else max(start - _LONGEST_WORD, 0),
        after if after >= 0 else min(end + _LONGEST_WORD, len(text)),
    )


def snippet_and_terms(
    excerpt: Excerpt,
    query: tuple[I32, U8, Array],
    asked: I32,
    store: Store,
    term_table: Callable[[Strings], I32],
) -> dict[str, Any]:
    """A hit's fields `snippet` and `terms`, with the heavy terms first.

    `query` is (terms, weights), of which the user gave those `asked`.
    """
    docs = Docs(excerpt[:2], store)
    tokens = docs.tokens
    numbers, words = Words(tokens.words, tokens.bounds, tokens.hashes).numbered()
    table, bases = term_table(words), base_forms(words, store.site.lang)
    if bases is not words:
        table = np.hstack([table, term_table(bases)])
    places = IdIndex(query[0]).find(table.astype(np.int64)).max(axis=1)[numbers]
    matched = np.flatnonzero(places >= 0)
    places = places[matched]
    distinct, firsts = np.unique(places, return_index=True)
    heaviest = np.argsort(-query[1][distinct], stable=True)[:_MOST_TERMS]
    terms = tokens.words.texts_of(matched[firsts[heaviest]])

    size = int(tokens.bounds[1])
    if not size:
        shown = " ".join((excerpt.text.strip() or excerpt.others).split())
        return {"snippet": shown[:_LONGEST_SNIPPET], "terms": terms}
    in_text = matched < size
    own = in_text & np.isin(query[0], asked)[places]
    chosen = own if own.any() else in_text
    first = _best_start(matched[chosen], places[chosen], query[1])
    first = max(min(first, size - _WORDS_SHOWN), 0)
    stop, content = first + _WORDS_SHOWN, docs.strings.raw(0)
    start = tokens.starts[first] if first else 0
    end = tokens.ends[stop - 1] if stop < size else len(content)
    shown = " ".join(content[start:end].decode().split())
    before = "…" * (first > 0 or not excerpt.is_first)
    after = "…" * (stop < size or len(shown) > _LONGEST_SNIPPET or not excerpt.is_last)
    return {"snippet": before + shown[:_LONGEST_SNIPPET] + after, "terms": terms}


def _best_start(words: Array, places: Array, weights: Array) -> int:
    """The word to start at. A term that has just been seen counts for nothing more."""
    if not len(words):
        return 0
    order = np.argsort(places, stable=True)
    is_repeat = (np.diff(places[order]) == 0) & (np.diff(words[order]) < _WORDS_SHOWN)
    worth = weights[places].astype(np.float64)
    worth[order[1:][is_repeat]] = 0
    totals = np.append(0, worth.cumsum())
    ends = np.searchsorted(words, words + _WORDS_SHOWN - _WORDS_BEFORE)
    best = int(np.argmax(totals[ends] - totals[:-1]))
    return 0 if words[ends[best] - 1] < _WORDS_SHOWN else int(words[best]) - _WORDS_BEFORE


def shared_concepts(esa: Esa, query: Csr, document: Csr) -> list[str]:
    concepts = explanation(esa, Csr.stacked(query, document), []).concepts
    return [concept.title for concept in concepts[:_MOST_CONCEPTS]]
