"""What an article is missing (WiQA, CLEF 2006): sentences about its topic from other pages."""

from dataclasses import dataclass

import numpy as np

from wikisense._core.arrays import F64, Array, Bools
from wikisense._core.csr import Csr
from wikisense._core.topk import top_k
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.wiqa.importance import importance
from wikisense.wiqa.mentions import find_mentions, sentences_naming
from wikisense.wiqa.novelty import falling_ramp, novelty, statements
from wikisense.wiqa.prose import Prose, read_prose
from wikisense.wiqa.sentence_form import aboutness, independence
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import (
    SentenceTokens,
    content_terms,
    dot_products,
    idf_weighted,
    normalised_rows,
)

_MOST_SENTENCES = 1000
# Multiplies a sentence's novelty when the article links to its page.
_ALREADY_LINKED = 0.85
# Multiplies a score once for each better sentence from the same page.
_SAME_PAGE = 0.9
_LEAST_SCORE = 0.005


@dataclass(frozen=True, slots=True)
class Snippet(Result):
    """A sentence of another page that an article may be missing.

    Attributes:
        text: The sentence, as its page has it.
        title: That page's title.
        url: That page's address, if the wiki has one.
        score: The product of the five parts below, each from 0 to 1.
        about: How far the topic is what the sentence speaks of.
        standalone: How well it can be read without its page.
        importance: How likely it is to matter to the topic.
        novelty: How little of it the article already says.
        distinctness: How little of it the better snippets say.
    """

    text: str
    title: str
    url: str | None
    score: float
    about: float
    standalone: float
    importance: float
    novelty: float
    distinctness: float


def snippets(store: Store, title: str, k: int = 10, other: Store | None = None) -> list[Snippet]:
    """Best first. With `other`, the sentences are that wiki's."""
    own = Topic.titled(store, title)
    if own.has_article and store.pages.articles.flags[own.page] & DISAMBIGUATION:
        return []
    if other is None:
        return _snippets(own, own, k)
    from wikisense.wiqa.cross_lingual import topic_across

    with other.reading():
        return _snippets(own, topic_across(own, other), k)


def _snippets(own: Topic, topic: Topic, k: int) -> list[Snippet]:
    """`own` has the article, and `topic` is the same in the wiki that gives the sentences."""
    source = topic.store
    prose, form = _candidates(topic)
    if not len(form):
        return []
    texts, articles = prose.sentences.texts(), prose.articles[prose.owners]
    terms = content_terms(source, prose.sentences)
    new = _novelty(own, topic, texts, terms)
    if topic is own:
        new *= np.where(np.isin(articles, topic.linked()), _ALREADY_LINKED, 1)
    parts = np.column_stack([form, importance(topic, prose, terms), new])
    found = []
    vectors = idf_weighted(source, terms, topic.terms)
    for at, distinctness in _diverse_best(parts.prod(axis=1), vectors, articles, k):
        title = source.pages.titles.strings.text(articles[at])
        values = [*parts[at].tolist(), distinctness]
        score = float(np.prod(values))
        found.append(Snippet(texts[at], title, source.site.url(title), score, *values))
    return found


def _candidates(topic: Topic) -> tuple[Prose, F64]:
    """The best-formed sentences, and for each how far it is about the topic and stands alone."""
    prose = sentences_naming(topic, read_prose(topic.store, topic.sources()))
    if not len(prose.starts):
        return prose, np.zeros((0, 2))
    wording = SentenceTokens(topic.store, prose.sentences)
    mentions = find_mentions(topic, prose, wording)
    alone = independence(wording, mentions, _defining(topic, prose, wording))
    form = np.column_stack([aboutness(topic, wording, mentions), alone])
    best = top_k(form.prod(axis=1), _MOST_SENTENCES)
    return prose.only(best), form[best]


def _defining(topic: Topic, prose: Prose, wording: SentenceTokens) -> Bools:
    """For each token, whether its page opens with that word, as a song's does with "song"."""
    store, width = topic.store, topic.store.terms.postings.size + 1
    openings = content_terms(store, prose.definitions)
    terms = store.terms.vocabulary.terms_of(wording.tokens.words)
    known = openings.entry_rows().astype(np.int64) * width + openings.ids
    return np.isin(prose.owners[wording.owners] * width + terms, known)


def _novelty(own: Topic, topic: Topic, texts: list[str], terms: Csr) -> F64:
    said = statements(own.store, own.page)
    if topic.store.site.lang == own.store.site.lang:
        return novelty(topic, terms, said)
    from wikisense.wiqa.cross_lingual import novelty_across

    return novelty_across(own, topic, texts, said)


def _diverse_best(scores: F64, terms: Csr, articles: Array, k: int) -> list[tuple[int, float]]:
    """Greedy selection, as in maximal marginal relevance: each choice marks down those like it.

    Returns the place and the distinctness of each chosen sentence.
    """
    vectors, chosen = normalised_rows(terms, 2), list[tuple[int, float]]()
    unlike, apart = np.ones((2, len(scores)))
    while len(chosen) < k:
        left = unlike * apart
        best = int(np.argmax(scores * left))
        if scores[best] * left[best] < _LEAST_SCORE:
            break
        chosen.append((best, float(left[best])))
        cosines = dot_products(vectors, vectors.between(best, best + 1))[:, 0]
        unlike = np.minimum(unlike, falling_ramp(cosines, 0.1, 0.45))
        unlike[best] = 0
        apart[articles == articles[best]] *= _SAME_PAGE
    return chosen
