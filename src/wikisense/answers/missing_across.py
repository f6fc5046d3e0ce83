"""Finds a topic in another wiki, and judges that wiki's sentences against the article."""

import functools
import unicodedata

import numpy as np

from wikisense.answers.missing_topic import Topic
from wikisense.answers.missing_words import products, rarities
from wikisense.answers.missing_worth import coverage, fading
from wikisense.arrays import ABSENT, F64, rows_of
from wikisense.errors import InputError
from wikisense.relatedness.bridge import Bridge, counterparts
from wikisense.rows import Rows
from wikisense.store.generation import Store
from wikisense.strings import Numbering, Strings
from wikisense.text.terms import words_of

# Names, numbers and learned words mostly start alike in languages that share a script.
_LETTERS_COMPARED = 5


def topic_across(store: Store, page: int, other: Store) -> Topic:
    """By Wikidata id or language link; in a wiki of the same language, also by title."""
    title = store.pages.titles.strings.text(page)
    names = [title] if other.site.lang == store.site.lang else []
    if page < store.pages.article_count:
        if (found := int(_counterparts(store, other)[page])) != ABSENT:
            return Topic.of(other, found, other.pages.titles.strings.text(found))
        linked = store.languages.of_article(page)
        names = [linked[code] for code in other.site.link_codes if code in linked] + names
    if not names:
        raise InputError(
            f"No language link or Wikidata id says what {title!r} is called in the other "
            f"knowledge base, whose language is {other.site.lang!r}."
        )
    return Topic.of(other, other.find_title(names[0]), names[0])


def novelty_across(store: Store, topic: Topic, texts: list[str], said: list[str]) -> F64:
    """From 0 for a text that one of the statements translates, to 1."""
    return fading(likeness_across(store, topic, texts, said), 0.3, 0.55)


def likeness_across(store: Store, topic: Topic, texts: list[str], said: list[str]) -> F64:
    """The mean of two views: the words that are spelt alike, and the concepts that are shared."""
    numbering = Numbering()
    asked, known = _spellings(topic.store, texts, numbering), _spellings(store, said, numbering)
    is_own = np.isin(asked.ids, _spellings(topic.store, topic.names[:1], numbering).ids)
    spelt = coverage(asked._replace(values=asked.values * ~is_own), known)
    own, other = _bridge(store, topic.store).spaces
    cosines = products(other.vectors(texts), own.vectors(said)).max(axis=1, initial=0)
    likeness: F64 = (spelt + cosines) / 2
    return likeness


def _spellings(store: Store, texts: list[str], numbering: Numbering) -> Rows:
    """For each text, the beginnings of its words without accents, and the words' rarities."""
    words = words_of(Strings.from_texts(texts), store.alphabet)
    numbers, distinct = words.numbered()
    starts = numbering.add(Strings.from_texts(map(_beginning, distinct.texts())))
    terms = store.terms.vocabulary.terms_of(distinct)
    weights = rarities(store, terms.clip(0)) * (terms != ABSENT) + (terms == ABSENT)
    return Rows.summed(rows_of(words.bounds), starts[numbers], weights[numbers], len(texts))


def _beginning(word: str) -> str:
    letters = unicodedata.normalize("NFD", word)
    return "".join(c for c in letters if not unicodedata.combining(c))[:_LETTERS_COMPARED]


# Joining two wikis reads all their language links and postings, so the last pair is kept.
_counterparts = functools.lru_cache(1)(counterparts)
_bridge = functools.lru_cache(1)(Bridge)
