"""Finds the sentences that name a topic, and not something else of the same name."""

from typing import NamedTuple

import numpy as np

from wikisense.answers.missing_prose import Prose, running_text
from wikisense.answers.missing_topic import Topic
from wikisense.answers.missing_words import Wording, content_terms, products, shares, weighted
from wikisense.arrays import ABSENT, I64, Array, Bools
from wikisense.store.names import IS_REDIRECT, IS_TITLE
from wikisense.strings import Strings
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.tokens import tokenise_spans

_CONTEXT_BYTES = 3000
_LEAST_LIKENESS = 0.05


class Mentions(NamedTuple):
    """Runs of tokens."""

    firsts: I64
    lasts: I64


def naming(topic: Topic, prose: Prose) -> Prose:
    """The sentences of running text that have one of the topic's names."""
    prose = prose.only(prose.is_running)
    tokens = tokenise_spans(prose.data, prose.starts, prose.ends, topic.store.alphabet)
    return prose.only(np.diff(topic.matches(tokens).bounds) > 0)


def find_mentions(topic: Topic, prose: Prose, wording: Wording) -> Mentions:
    """A link decides. Elsewhere a name keeps the sense that it has in the rest of its page."""
    found = topic.matches(wording.tokens)
    firsts = found.firsts.astype(np.int64)
    lasts, sentences = firsts + found.lengths - 1, wording.owners[firsts]
    targets = prose.links.at(prose.starts[sentences] + wording.tokens.starts[firsts])
    is_link = (targets == topic.page) & (targets != ABSENT)
    is_free = (targets == ABSENT) & _in_its_case(topic, wording, firsts)
    is_free &= ~_in_longer_name(topic, wording, firsts, lasts)

    owners = prose.owners[sentences]
    is_vouched = np.isin(prose.articles, topic.linking())
    is_vouched[owners[is_free & topic.is_sure[found.phrases]]] = True
    doubted = np.unique(owners[is_free & (found.phrases == 0) & ~is_vouched[owners]])
    is_vouched[doubted] = _is_nearest_sense(topic, prose.articles[doubted])
    kept = is_link | (is_free & is_vouched[owners])
    order = np.lexsort((-lasts[kept], firsts[kept]))
    firsts, lasts = firsts[kept][order], lasts[kept][order]
    is_outer = firsts > np.append(-1, np.maximum.accumulate(lasts))[:-1]
    return Mentions(firsts[is_outer], lasts[is_outer])


def _in_its_case(topic: Topic, wording: Wording, firsts: Array) -> Bools:
    if topic.is_proper is None:
        return np.ones(len(firsts), np.bool_)
    is_capital = wording.is_capital[firsts]
    fits: Bools = (is_capital == topic.is_proper) | (wording.places[firsts] == 0)
    if topic.is_proper:
        # "the Beatles"
        fits |= wording.is_stop[firsts] & wording.after(wording.is_capital)[firsts]
    return fits


def _in_longer_name(topic: Topic, wording: Wording, firsts: Array, lasts: Array) -> Bools:
    """As "York" is in "New York", "York Minster" and "Duke of York"."""
    is_name = wording.is_capital & ~wording.is_stop
    is_part: Bools = wording.is_spaced[lasts] & wording.after(is_name)[lasts]
    # A rank or calling may lead a full name.
    is_part |= wording.before(is_name & wording.is_spaced)[firsts] & (firsts == lasts)
    is_part &= wording.is_capital[firsts]
    is_hyphened = wording.marks == ord("-")
    is_part |= is_hyphened[lasts] | wording.before(is_hyphened)[firsts]
    store = topic.store
    if not store.has("phrases"):
        return is_part
    found = find_phrases(store.phrases.slots, HashedTexts.of(wording.tokens))
    long = np.flatnonzero((found.lengths > 1) & ~wording.is_stop[found.firsts])
    names = store.phrases.names.take(found.phrases[long])
    pages = store.names.pages.take(names.ids)
    is_other = (pages.values & (IS_TITLE | IS_REDIRECT) > 0) & (pages.ids != topic.page)
    others = long[names.entry_rows()[pages.entry_rows()[is_other]]]
    # For each token, the last token of the longest other title that starts there.
    reach = np.full(len(wording.owners), ABSENT)
    np.maximum.at(reach, found.firsts[others], found.firsts[others] + found.lengths[others] - 1)
    earlier = np.append(ABSENT, np.maximum.accumulate(reach))
    is_part |= (reach[firsts] > lasts) | (earlier[firsts] >= lasts)
    return is_part


def _is_nearest_sense(topic: Topic, articles: Array) -> Bools:
    """Whether each article opens more as the topic's does than as any of its namesakes' do."""
    if not (topic.has_article and len(articles)):
        return np.zeros(len(articles), np.bool_)
    store, senses = topic.store, [topic.page, *topic.rivals]
    texts = [running_text(store, page, _CONTEXT_BYTES) for page in [*senses, *articles.tolist()]]
    terms = content_terms(store, Strings.from_bytes(texts))
    vectors = shares(weighted(store, terms, topic.terms), 2)
    cosines = products(vectors.between(len(senses), vectors.size), vectors.between(0, len(senses)))
    is_nearest: Bools = (cosines.argmax(axis=1) == 0) & (cosines[:, 0] >= _LEAST_LIKENESS)
    return is_nearest
