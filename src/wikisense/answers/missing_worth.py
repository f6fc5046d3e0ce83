"""What a sentence's words show: whether it matters, and whether the article says it already."""

import numpy as np

from wikisense.answers.missing_prose import PAGE_BYTES, running_text
from wikisense.answers.missing_topic import Topic
from wikisense.answers.missing_words import (
    content_terms,
    frequencies,
    present,
    products,
    shares,
    weighted,
)
from wikisense.arrays import F64, I32, Array
from wikisense.rows import Rows
from wikisense.search.best import Ranking
from wikisense.store.generation import Store
from wikisense.store.passages import cut_passages
from wikisense.store.scanned import scanned_articles
from wikisense.strings import Strings
from wikisense.text.sentences import sentences

_PEERS = 24
_FEWEST_PEERS = 3
_PEER_BYTES = 10_000
_MEMBERS_SEEN = 2000
_DEFINITION_BYTES = 300
_STATEMENTS_AT_ONCE = 1000


def importance(topic: Topic, terms: Rows) -> F64:
    """From 0 to 1: how much more the topic's peers use each sentence's words than the wiki does."""
    store, peers = topic.store, peers_of(topic)
    if not len(peers):
        return np.full(terms.size, 0.5)
    texts = Strings.from_bytes([running_text(store, peer, _PEER_BYTES) for peer in peers.tolist()])
    used = np.sort(content_terms(store, texts).ids)
    users = np.searchsorted(used, terms.ids, "right") - np.searchsorted(used, terms.ids)
    usual = frequencies(store, terms.ids) / store.pages.article_count
    gains = np.log((users + 1) / (usual * len(peers) + 1)).clip(0, None)
    gains *= ~np.isin(terms.ids, topic.terms)
    means = np.bincount(terms.entry_rows(), gains, terms.size) / (terms.lengths + 3)
    scores: F64 = means / np.maximum(means + means.mean(), 1e-9)
    return scores


def peers_of(topic: Topic) -> I32:
    """The articles that share its narrowest categories; failing those, that are defined alike."""
    if not topic.has_article:
        return np.zeros(0, np.int32)
    peers = _sharing_categories(topic.store, topic.page)
    return peers if len(peers) >= _FEWEST_PEERS else _defined_alike(topic)


def _sharing_categories(store: Store, article: int) -> I32:
    categories = store.categories.of_articles.row(article)[0]
    rows = [
        store.categories.members.row(c)[0] for c in categories if not store.categories.hidden[c]
    ]
    return _commonest(store, article, rows)


def _defined_alike(topic: Topic) -> I32:
    store = topic.store
    opening = Strings.from_bytes([running_text(store, topic.page, _DEFINITION_BYTES)])
    terms = np.setdiff1d(content_terms(store, opening).ids, topic.terms)
    return _commonest(store, topic.page, [store.terms.postings.row(term)[0] for term in terms])


def _commonest(store: Store, article: int, groups: list[I32]) -> I32:
    """The other articles that are in most groups, where a small group counts for more."""
    seen = [group[:: len(group) // _MEMBERS_SEEN + 1] for group in groups]
    worth = np.repeat([1 / np.log(len(group) + 2) for group in groups], list(map(len, seen)))
    members, places = np.unique(np.concatenate([np.zeros(0, np.int32), *seen]), return_inverse=True)
    is_peer = (members != article) & (store.pages.articles.flags[members] == 0)
    sums = np.bincount(places, worth, len(members)) * is_peer
    return members[next(Ranking.of_scores([sums], 1, _PEERS).rows())[0]]


def statements(store: Store, article: int) -> list[str]:
    """All that an article says: its sentences, and the rows of its infoboxes and tables."""
    if article >= store.pages.article_count:
        return []
    scanned, lang = scanned_articles(store, range(article, article + 1)), store.site.lang
    passages = cut_passages(scanned, lang, PAGE_BYTES, asides=True).texts.texts()
    return [text[start:end] for text in passages for start, end in sentences(text, lang)]


def coverage(asked: Rows, said: Rows) -> F64:
    """From 0 to 1: how much of each sentence's weight is in one statement, and in any."""
    asked, said = shares(asked), present(said)
    in_one = np.zeros(asked.size)
    for start in range(0, said.size, _STATEMENTS_AT_ONCE):
        some = said.between(start, min(start + _STATEMENTS_AT_ONCE, said.size))
        in_one = np.maximum(in_one, products(asked, some).max(axis=1))
    in_any = np.bincount(
        asked.entry_rows(), asked.values * np.isin(asked.ids, said.ids), asked.size
    )
    covered: F64 = 0.7 * in_one + 0.3 * in_any
    return covered


def novelty(topic: Topic, terms: Rows, said: list[str]) -> F64:
    """From 0 for a sentence that the statements, in its own language, repeat, to 1."""
    store, ignored = topic.store, topic.terms
    known = content_terms(store, Strings.from_texts(said))
    return fading(coverage(weighted(store, terms, ignored), known), 0.25, 0.65)


def fading(values: Array, start: float, end: float) -> F64:
    """1 up to `start`, falling to 0 at `end`."""
    faded: F64 = np.clip((end - values) / (end - start), 0, 1)
    return faded
