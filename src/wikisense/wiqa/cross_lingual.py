"""Finds a topic in another wiki, and judges that wiki's sentences against the article."""

import copy
import unicodedata
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from wikisense._core.arrays import ABSENT, F64, rows_of
from wikisense._core.csr import Csr
from wikisense._core.strings import Numbering, Strings
from wikisense.errors import InputError
from wikisense.relatedness.cross_lingual import Bridge, counterparts
from wikisense.relatedness.esa.measure import Esa
from wikisense.store.generation import Store
from wikisense.text.lang import stop_words
from wikisense.text.terms import words_of
from wikisense.wiqa.novelty import coverage, falling_ramp
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import content_terms, dot_products

# Names, numbers and learned words mostly start alike in languages that share a script.
_LETTERS_COMPARED = 5

_Join = TypeVar("_Join")
_joins: WeakKeyDictionary[Store, WeakKeyDictionary[Store, dict[object, Any]]] = WeakKeyDictionary()


def _cached_join(join: Callable[[Store, Store], _Join], first: Store, second: Store) -> _Join:
    """Joining wikis reads all their language links or postings, so it lasts while both are open."""
    made = _joins.setdefault(first, WeakKeyDictionary()).setdefault(second, {})
    if join not in made:
        # A join that held the keys themselves would keep them, and their builds, for ever.
        made[join] = join(copy.copy(first), copy.copy(second))
    kept: _Join = made[join]
    return kept


def topic_across(own: Topic, other: Store) -> Topic:
    """By Wikidata id or language link; in a wiki of the same language, also by title."""
    store, title = own.store, own.store.pages.titles.strings.text(own.page)
    names = [title] if other.site.lang == store.site.lang else []
    if own.has_article:
        if (found := int(_cached_join(counterparts, store, other)[own.page])) != ABSENT:
            return Topic.of(other, found, other.pages.titles.strings.text(found))
        linked = store.languages.of_article(own.page)
        names = [linked[code] for code in other.site.link_codes if code in linked] + names
    if not names:
        raise InputError(
            f"No language link or Wikidata id says what {title!r} is called in the other "
            f"knowledge base, whose language is {other.site.lang!r}."
        )
    return Topic.of(other, other.find_title(names[0]), names[0])


def novelty_across(own: Topic, other: Topic, texts: list[str], said: list[str]) -> F64:
    """From 0 for a text of the other wiki that one of the statements translates, to 1."""
    return falling_ramp(likeness_across(own, other, texts, said), 0.3, 0.55)


def likeness_across(own: Topic, other: Topic, texts: list[str], said: list[str]) -> F64:
    """The mean of two views: the words that are spelt alike, and the concepts that are shared."""
    numbering = Numbering()
    asked, known = _spellings(other.store, texts, numbering), _spellings(own.store, said, numbering)
    is_name = np.isin(asked.ids, _spellings(other.store, other.names[:1], numbering).ids)
    spelt = coverage(asked._replace(values=asked.values * ~is_name), known)
    first, second = _cached_join(Bridge, own.store, other.store).spaces
    cosines = dot_products(_concepts(second, other, texts), _concepts(first, own, said))
    # Shared names and numbers can show a repeat that no shared article has words for.
    likeness: F64 = np.maximum((spelt + cosines.max(axis=1, initial=0)) / 2, 0.75 * spelt)
    return likeness


def _concepts(space: Esa, topic: Topic, texts: list[str]) -> Csr:
    """Without the topic's name, which would make all the texts alike."""
    terms = content_terms(topic.store, Strings.from_texts(texts))
    kept = ~np.isin(terms.ids, topic.terms)
    offsets = np.searchsorted(np.flatnonzero(kept), terms.offsets)
    return space.vectors_of_terms(Csr(offsets, terms.ids[kept], terms.values[kept]))


def _spellings(store: Store, texts: list[str], numbering: Numbering) -> Csr:
    """For each text, the beginnings of its words without accents, and the words' idf."""
    words = words_of(Strings.from_texts(texts), store.alphabet)
    numbers, distinct = words.numbered()
    starts = numbering.add(Strings.from_texts(map(_beginning, distinct.texts())))
    terms = store.terms.vocabulary.terms_of(distinct)
    weights = store.terms.idf(terms.clip(0)).astype(np.float64) * (terms != ABSENT) + (
        terms == ABSENT
    )
    weights *= stop_words(store.site.lang).find_all(distinct) == ABSENT
    return Csr.summed(rows_of(words.bounds), starts[numbers], weights[numbers], len(texts))


def _beginning(word: str) -> str:
    letters = unicodedata.normalize("NFD", word)
    return "".join(c for c in letters if not unicodedata.combining(c))[:_LETTERS_COMPARED]
