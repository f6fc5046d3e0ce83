"""What an article is missing (WiQA, CLEF 2006): sentences about its topic from other pages."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64
from wikisense.errors import InputError
from wikisense.results import Result
from wikisense.store.encoding import WikiEncoder
from wikisense.store.generation import Store
from wikisense.store.pages import DISAMBIGUATION
from wikisense.wiqa import baseline
from wikisense.wiqa.candidates import Candidates, candidates_for
from wikisense.wiqa.learned import Judged, judge
from wikisense.wiqa.novelty import falling_ramp, statements
from wikisense.wiqa.topic import Topic
from wikisense.wiqa.words import dot_products, idf_weighted, normalised_rows

THRESHOLD = 0.2


class _Selection(NamedTuple):
    """How a method chooses among the scored sentences."""

    threshold: float
    same_page: float  # multiplies a score once for each better sentence from the same page
    repeats: tuple[float, float]  # the cosines of words over which distinctness falls from 1 to 0


_SELECTIONS = {
    "learned": _Selection(THRESHOLD, 1.0, (0.15, 0.5)),
    "wiqa": _Selection(0.005, 0.9, (0.1, 0.45)),
}
# Likewise for the cosines of an encoder.
_SAME_MEANING = 0.65, 0.85


@dataclass(frozen=True, slots=True)
class Snippet(Result):
    """A sentence of another page that an article may be missing.

    Attributes:
        text: The sentence, as its page has it.
        title: That page's title.
        url: That page's address, if the wiki has one.
        score: The product of the five parts below, each from 0 to 1. With the default method,
            it is the chance that the sentence is worth adding.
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


def snippets(
    store: Store,
    title: str,
    k: int,
    other: Store | None,
    method: str,
    threshold: float | None,
    encoder: WikiEncoder | None,
) -> list[Snippet]:
    """Best first. With `other`, the sentences are that wiki's."""
    if method not in _SELECTIONS:
        raise InputError(f"There is no method {method!r:.80}. Choose {' or '.join(_SELECTIONS)}.")
    selection = _SELECTIONS[method]
    if threshold is not None:
        selection = selection._replace(threshold=threshold)
    own = topic = Topic.titled(store, title)
    if own.has_article and store.pages.articles.flags[own.page] & DISAMBIGUATION:
        return []
    with (other or store).reading():
        if other is not None:
            from wikisense.wiqa.cross_lingual import topic_across

            topic = topic_across(own, other)
        found = candidates_for(topic)
        if found is None:
            return []
        judged = _judged(own, found, method, encoder)
        return list(islice(_diverse_best(found, judged, selection), k))


def _judged(own: Topic, found: Candidates, method: str, encoder: WikiEncoder | None) -> Judged:
    """`own` has the article. The candidates may be another wiki's."""
    said, topic = statements(own.store, own.page), found.topic
    is_comparable = topic.store.site.lang == own.store.site.lang
    if method == "learned":
        judged = judge(found, said if is_comparable else [], encoder)
    else:
        new = baseline.novelty(found, said, topic is own)
        judged = Judged(found.about, found.standalone, baseline.importance(found), new)
    if is_comparable:
        return judged
    from wikisense.wiqa.cross_lingual import novelty_across

    return judged._replace(novelty=novelty_across(own, topic, found.prose.sentences.texts(), said))


def _diverse_best(found: Candidates, judged: Judged, selection: _Selection) -> Iterator[Snippet]:
    """Greedy selection, as in maximal marginal relevance: each choice marks down those like it."""
    store, articles, scores = found.topic.store, found.articles, judged.scores
    vectors = normalised_rows(idf_weighted(store, found.terms, found.topic.terms), 2)
    differences: F64 = falling_ramp(dot_products(vectors, vectors), *selection.repeats)
    if judged.cosines is not None:
        differences = np.minimum(differences, falling_ramp(judged.cosines, *_SAME_MEANING))
    np.fill_diagonal(differences, 0)
    unlike, from_new_page = np.ones((2, found.size))
    while True:
        distinctness = unlike * from_new_page
        best = int(np.argmax(scores * distinctness))
        score = float(scores[best] * distinctness[best])
        if score <= 0 or score < selection.threshold:
            return
        text, title = (
            found.wording.sentences.text(best),
            store.pages.titles.strings.text(articles[best]),
        )
        parts = (float(part[best]) for part in (*judged.parts, distinctness))
        yield Snippet(text, title, store.site.url(title), score, *parts)
        unlike = np.minimum(unlike, differences[best])
        from_new_page[articles == articles[best]] *= selection.same_page
