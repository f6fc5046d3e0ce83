"""Whether a sentence matters: by its words, and by how closely its page is tied to the topic."""

import numpy as np

from wikisense._core.arrays import F64, I32
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense._core.topk import top_k
from wikisense.store.generation import Store
from wikisense.text.tokens import tokenise
from wikisense.wiqa.prose import Prose, running_text
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import Cue, SentenceTokens, content_terms

_PEERS = 24
_FEWEST_PEERS = 3
_PEER_BYTES = 10_000
_MEMBERS_SEEN = 2000
_DEFINITION_BYTES = 300
_LEAD_BYTES = 1000
# Keeps two pages with hardly any links from looking alike.
_ASSUMED_LINKS = 5

# Log odds, rounded from a logistic regression on model-labelled development topics.
_BIAS, _TYPICAL, _NOTABLE, _DATED, _IN_LEAD = -4.0, 2.2, 0.4, 0.5, 0.4
_SUBTOPIC, _LINKS_TO_IT, _SHARES_LINKS = 0.5, 1.5, 1.5


def importance(topic: Topic, prose: Prose, terms: Csr) -> F64:
    """For each sentence, a logistic model's score from 0 to 1. `terms` are its content terms."""
    wording = SentenceTokens(topic.store, prose.sentences)
    is_year = wording.is_number & (wording.tokens.words.lengths == 4)
    odds = (
        _BIAS
        + _TYPICAL * _typicality(topic, terms)
        + _page_log_odds(topic, prose.articles)[prose.owners]
    )
    odds += _NOTABLE * (wording.count(wording.has(Cue.NOTABLE)) > 0)
    odds += _DATED * (wording.count(is_year) > 0)
    odds += _IN_LEAD * (prose.starts - prose.bases[prose.owners] < _LEAD_BYTES)
    scores: F64 = 1 / (1 + np.exp(-odds))
    return scores


def _page_log_odds(topic: Topic, articles: I32) -> F64:
    """What each page adds to the log odds of its sentences, by its links to and with the topic."""
    store, linked = topic.store, topic.linked()
    # A page such as "Economy of Chad" says little that is beside the point.
    titles = tokenise(store.pages.titles.strings.take(articles), store.alphabet)
    is_subtopic = np.diff(topic.matches(titles).bounds) > 0
    links = store.links.outgoing.take(articles)
    shared = np.bincount(links.entry_rows(), np.isin(links.ids, linked), links.size)
    cosines = shared / np.sqrt((links.lengths + _ASSUMED_LINKS) * (len(linked) + _ASSUMED_LINKS))
    # Where none links to it, as in a text-only wiki, the lack of a link says nothing.
    is_linking = np.isin(articles, topic.linking())
    is_linking |= not is_linking.any()
    ties: F64 = _SUBTOPIC * is_subtopic + _LINKS_TO_IT * is_linking
    return ties + _SHARES_LINKS * np.sqrt(cosines)


def _typicality(topic: Topic, terms: Csr) -> F64:
    """From 0 to 1: how much more the topic's peers use each sentence's words than the wiki does."""
    store, peers = topic.store, _peers_of(topic)
    if not len(peers):
        return np.full(terms.size, 0.5)
    texts = Strings.from_bytes([running_text(store, peer, _PEER_BYTES) for peer in peers.tolist()])
    used = np.sort(content_terms(store, texts).ids)
    users = np.searchsorted(used, terms.ids, "right") - np.searchsorted(used, terms.ids)
    usual = store.terms.document_frequencies(terms.ids) / store.pages.article_count
    gains = np.log((users + 1) / (usual * len(peers) + 1)).clip(0, None)
    gains *= ~np.isin(terms.ids, topic.terms)
    means = np.bincount(terms.entry_rows(), gains, terms.size) / (terms.lengths + 3)
    scores: F64 = means / np.maximum(means + means.mean(), 1e-9)
    return scores


def _peers_of(topic: Topic) -> I32:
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
    return members[top_k(sums, _PEERS)]
