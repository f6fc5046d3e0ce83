"""The method `wiqa`, after the systems of CLEF 2006.

A sentence matters if articles in the topic's categories use its words, and is new if the article
does not.
"""

import numpy as np

from wikisense._core.arrays import F64, I32
from wikisense._core.csr import Csr
from wikisense._core.strings import Strings
from wikisense._core.topk import top_k
from wikisense.ml.groups import sigmoid
from wikisense.store.generation import Store
from wikisense.wiqa.candidates import Candidates
from wikisense.wiqa.form_features import form_features
from wikisense.wiqa.novelty import coverage, falling_ramp
from wikisense.wiqa.prose import running_text
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import content_terms, idf_weighted

_PEERS = 24
_FEWEST_PEERS = 3
_PEER_BYTES = 10_000
_MEMBERS_SEEN = 2000
_DEFINITION_BYTES = 300
# Multiplies a sentence's novelty when the article links to its page.
_ALREADY_LINKED = 0.85

# Log odds, rounded from a logistic regression on model-labelled development topics.
_BIAS, _TYPICAL, _NOTABLE, _DATED, _IN_LEAD = -4.0, 2.2, 0.4, 0.5, 0.4
_IN_TITLE, _LINKS_TO_IT, _SHARES_LINKS = 0.5, 1.5, 1.5


def importance(found: Candidates) -> F64:
    """For each sentence, a logistic model's score from 0 to 1."""
    form = form_features(found)
    odds = _BIAS + _TYPICAL * _typicality(found.topic, found.terms)
    odds += _IN_TITLE * form["in_title"] + _SHARES_LINKS * np.nan_to_num(form["shared_links"])
    # Where none links to it, as in a text-only wiki, the lack of a link says nothing.
    odds += _LINKS_TO_IT * np.nan_to_num(form["links_to_topic"], nan=1)
    odds += _NOTABLE * form["notable"] + _DATED * form["year"] + _IN_LEAD * form["in_lead"]
    return sigmoid(odds)


def novelty(found: Candidates, said: list[str], is_own_wiki: bool) -> F64:
    """From 0 for a sentence whose rarer words the statements have, to 1."""
    topic = found.topic
    known = content_terms(topic.store, Strings.from_texts(said))
    covered = coverage(idf_weighted(topic.store, found.terms, topic.terms), known)
    is_linked = np.isin(found.articles, topic.linked()) & is_own_wiki
    return falling_ramp(covered, 0.25, 0.65) * np.where(is_linked, _ALREADY_LINKED, 1)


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
