"""Finds the sentences that name a topic, and not something else of the same name."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Array, Bools
from wikisense._core.strings import Strings
from wikisense.store.names import IS_REDIRECT, IS_TITLE
from wikisense.text.phrases import HashedTexts, find_phrases
from wikisense.text.tokens import tokenise_spans
from wikisense.wiqa.prose import Prose, running_text
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import (
    Cue,
    SentenceTokens,
    content_terms,
    dot_products,
    idf_weighted,
    normalised_rows,
)

_CONTEXT_BYTES = 3000
_LEAST_LIKENESS = 0.05


class TopicMentions(NamedTuple):
    """The first and last token of each mention of the topic."""

    firsts: I64
    lasts: I64


def sentences_naming(topic: Topic, prose: Prose) -> Prose:
    """The sentences of running text that have one of the topic's names, or a link to it."""
    prose = prose.only(prose.is_running)
    tokens = tokenise_spans(prose.data, prose.starts, prose.ends, topic.store.alphabet)
    links = prose.links.starts[prose.links.values == topic.page]
    has_link = np.searchsorted(links, prose.ends) > np.searchsorted(links, prose.starts)
    return prose.only(has_link | (np.diff(topic.matches(tokens).bounds) > 0))


def find_mentions(topic: Topic, prose: Prose, wording: SentenceTokens) -> TopicMentions:
    """The links to the topic, and its names where they are not part of a link."""
    targets = prose.links.at(prose.starts[wording.owners] + wording.tokens.starts)
    is_link = (targets == topic.page) & (targets != ABSENT)
    firsts, lasts = _unlinked(topic, prose, wording, targets)
    firsts = np.append(firsts, np.flatnonzero(is_link & ~wording.before(is_link)))
    lasts = np.append(lasts, np.flatnonzero(is_link & ~wording.after(is_link)))
    order = np.lexsort((-lasts, firsts))
    firsts, lasts = firsts[order], lasts[order]
    is_outer = firsts > np.append(ABSENT, np.maximum.accumulate(lasts))[:-1]
    return TopicMentions(firsts[is_outer], lasts[is_outer])


def _unlinked(topic: Topic, prose: Prose, wording: SentenceTokens, targets: I64) -> TopicMentions:
    """The topic's names, outside links and longer names, in pages that mean the topic by them."""
    found = topic.matches(wording.tokens)
    firsts = found.firsts.astype(np.int64)
    lasts, owners = firsts + found.lengths - 1, prose.owners[wording.owners[firsts]]
    is_sure, is_title, is_word = topic.is_sure[found.phrases], found.phrases == 0, firsts == lasts
    fits = _in_its_case(topic, wording, firsts)
    if topic.is_proper:
        # A sentence's first capital says nothing, in a page that also speaks of "mercury".
        fits &= (wording.places[firsts] > 0) | ~np.isin(owners, owners[~fits])
        # The band Queen is not "the Queen".
        is_definite = wording.before(wording.has(Cue.ARTICLES))[firsts]
        fits &= ~(is_definite & is_title & (is_word | ~is_sure)) | topic.takes_article
    is_plain = (targets[firsts] == ABSENT) & (targets[lasts] == ABSENT)
    is_beside = _beside_a_name(wording, firsts, lasts)
    fits &= is_plain & ~is_beside & ~_in_longer_title(topic, wording, firsts, lasts)
    fits &= ~_names_its_page(topic, prose)[owners, found.phrases]

    is_short = is_word & ~(is_title & np.isin(prose.articles, topic.linking)[owners])
    is_ours = ((targets[firsts] == topic.page) & ~is_plain) | (fits & ~is_word)
    is_ours = np.isin(firsts, firsts[is_ours]) | np.isin(lasts, lasts[is_ours])
    is_led = wording.before(wording.is_name & wording.is_spaced)[firsts]
    is_others = ~is_ours & np.where(is_title, is_led, is_beside | ~is_plain)
    fits &= ~(is_short & _follows_a_namesake(owners, is_ours, is_others))

    kept = (
        fits
        & _pages_meaning_topic(topic, prose, owners[fits & is_sure], owners[fits & is_title])[
            owners
        ]
    )
    return TopicMentions(firsts[kept], lasts[kept])


def _follows_a_namesake(owners: Array, is_ours: Bools, is_others: Bools) -> Bools:
    """A short name means whoever last bore it: "Vincente Minnelli" turns "Minnelli" from Liza."""
    bearers = np.maximum.accumulate(np.where(is_ours | is_others, np.arange(len(owners)), 0))
    follows: Bools = is_others[bearers] & (owners[bearers] == owners)
    return follows


def _pages_meaning_topic(
    topic: Topic, prose: Prose, with_sure_name: Array, with_title: Array
) -> Bools:
    """For each page, whether it means the topic by its names."""
    is_vouched = np.isin(prose.articles, topic.linking)
    link_owners = np.searchsorted(prose.bases, prose.links.starts, "right") - 1
    is_torn = np.zeros_like(is_vouched)
    is_torn[link_owners[np.isin(prose.links.values, topic.rivals)]] = True
    is_vouched[with_sure_name] = True
    is_vouched &= ~is_torn
    doubted = np.unique(with_title[~is_vouched[with_title]])
    is_vouched[doubted] = _is_nearest_sense(topic, prose.articles[doubted])
    return is_vouched


def _names_its_page(topic: Topic, prose: Prose) -> Bools:
    """For each page and name, whether the name is short for the page, as in "Geneva College"."""
    titles = SentenceTokens(topic.store, topic.store.pages.titles.strings.take(prose.articles))
    found = topic.matches(titles.tokens)
    lasts = found.firsts + found.lengths - 1
    is_part = _beside_a_name(titles, found.firsts, lasts)
    is_part &= found.lengths == 1
    # Or is all of its name, as in "Darwin, Northern Territory".
    is_part |= (titles.places[found.firsts] == 0) & ~(titles.is_spaced | titles.is_possessor)[lasts]
    table = np.zeros((len(prose.articles), len(topic.names)), np.bool_)
    table[titles.owners[found.firsts[is_part]], found.phrases[is_part]] = True
    return table


def _in_its_case(topic: Topic, wording: SentenceTokens, firsts: Array) -> Bools:
    if topic.is_proper is None:
        return np.ones(len(firsts), np.bool_)
    is_capital = wording.is_capital[firsts]
    fits: Bools = (is_capital == topic.is_proper) | (wording.places[firsts] == 0)
    if topic.is_proper:
        # "the Beatles"
        fits |= wording.is_stop[firsts] & wording.after(wording.is_capital)[firsts]
    return fits


def _beside_a_name(wording: SentenceTokens, firsts: Array, lasts: Array) -> Bools:
    """Whether each match is part of a longer name, as "York" is in "New York" and "York Minster".

    A capitalised word before a match of several words may be a personal title, and is allowed.
    """
    is_part: Bools = wording.is_spaced[lasts] & wording.after(wording.is_capital)[lasts]
    is_part |= wording.before(wording.is_name & wording.is_spaced)[firsts] & (firsts == lasts)
    return is_part & wording.is_capital[lasts]


def _in_longer_title(topic: Topic, wording: SentenceTokens, firsts: Array, lasts: Array) -> Bools:
    """Whether each match is inside another page's title ("Duke of York") or a hyphenated word."""
    is_hyphened = wording.marks == ord("-")
    is_part: Bools = is_hyphened[lasts] | wording.before(is_hyphened)[firsts]
    store = topic.store
    if not store.has("phrases"):
        return is_part
    found = find_phrases(store.phrases.slots, HashedTexts.of(wording.tokens))
    long = np.flatnonzero((found.lengths > 1) & ~wording.is_stop[found.firsts])
    phrases, numbers = np.unique(found.phrases[long], return_inverse=True)
    names = store.phrases.names.take(phrases)
    pages = store.names.pages.take(names.ids)
    is_other = (pages.values & (IS_TITLE | IS_REDIRECT) > 0) & (pages.ids != topic.page)
    others = long[np.isin(numbers, names.entry_rows()[pages.entry_rows()[is_other]])]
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
    vectors = normalised_rows(idf_weighted(store, terms, topic.terms), 2)
    cosines = dot_products(
        vectors.between(len(senses), vectors.size), vectors.between(0, len(senses))
    )
    is_nearest: Bools = (cosines.argmax(axis=1) == 0) & (cosines[:, 0] >= _LEAST_LIKENESS)
    return is_nearest
