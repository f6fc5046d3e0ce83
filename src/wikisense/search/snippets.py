"""What to show of a hit: the stretch where the query weighs most, and why it matched."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wikisense._core.arrays import I32, Array, IdIndex
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense.relatedness.esa.measure import Esa, explanation
from wikisense.store.generation import Store
from wikisense.text.doc import Docs
from wikisense.text.spellings import base_forms
from wikisense.text.terms import Words

_WORDS_SHOWN, _WORDS_BEFORE = 36, 5
_LONGEST_SNIPPET = 400
_MOST_TERMS, _MOST_CONCEPTS = 8, 5


def snippet_and_terms(
    title: str | None,
    text: str,
    query: tuple[I32, Array],
    asked: I32,
    store: Store,
    term_table: Callable[[Strings], I32],
) -> dict[str, Any]:
    """A hit's fields `snippet` and `terms`, with the heavy terms first.

    `query` is (terms, weights), of which the user gave those `asked`.
    """
    docs = Docs([text, title or ""], store)
    tokens = docs.tokens
    numbers, words = Words(tokens.words, tokens.bounds, tokens.hashes).numbered()
    table = np.hstack([term_table(words), term_table(base_forms(words, store.site.lang))])
    places = IdIndex(query[0]).find(table.astype(np.int64)).max(axis=1)[numbers]
    matched = np.flatnonzero(places >= 0)
    places = places[matched]
    distinct, firsts = np.unique(places, return_index=True)
    heaviest = np.argsort(-query[1][distinct], stable=True)[:_MOST_TERMS]
    terms = tokens.words.texts_of(matched[firsts[heaviest]])

    size = int(tokens.bounds[1])
    if not size:
        shown = " ".join((text.strip() or title or "").split())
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
    is_cut = stop < size or len(shown) > _LONGEST_SNIPPET
    return {"snippet": "…" * (first > 0) + shown[:_LONGEST_SNIPPET] + "…" * is_cut, "terms": terms}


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
