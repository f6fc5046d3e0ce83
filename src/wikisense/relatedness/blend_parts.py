"""The measures that the blend draws on. All work from one analysis of the texts."""

from typing import Protocol

import numpy as np

from wikisense._core.arrays import F64, I32, Bools
from wikisense._core.strings import Strings
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.alignment import align
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.compared_texts import ComparedTexts
from wikisense.relatedness.embeddings.arithmetic import compared
from wikisense.relatedness.embeddings.measure import Vectors
from wikisense.relatedness.esa.measure import explanation
from wikisense.relatedness.explaining import Support, heaviest
from wikisense.relatedness.methods import Method
from wikisense.relatedness.results import SharedWord
from wikisense.relatedness.word_weights import WordWeigher

Scores = list[float | None]


class BlendedMeasure(Protocol):
    """Making one raises UnsupportedError if the knowledge base cannot support it."""

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        """Each pair's score from 0 to 1; None unless both its texts are known."""

    def support(self, texts: ComparedTexts, score: float) -> Support:
        """What is behind the score of two texts."""


class EsaPart:
    def __init__(self, weigher: WordWeigher) -> None:
        self._esa = weigher.esa

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        return _of_known(self._esa.cosines(texts.concepts, pairs).tolist(), texts, pairs)

    def support(self, texts: ComparedTexts, score: float) -> Support:
        return Support(explanation(self._esa, texts.concepts, []).concepts)


class VectorsPart:
    def __init__(self, weigher: WordWeigher) -> None:
        self._vectors = Vectors(weigher.store, weigher.esa)

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        return listed(*self._vectors.compare(texts, pairs))

    def support(self, texts: ComparedTexts, score: float) -> Support:
        return Support(self._vectors.between(texts, self._vectors.topics(texts), score))


class TopicsPart:
    """ESA's concepts by their vectors, so that similar articles count as well as shared ones."""

    def __init__(self, weigher: WordWeigher) -> None:
        self._vectors = Vectors(weigher.store, weigher.esa)

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        return listed(*compared(self._vectors.concept_sums(texts.concepts), pairs))

    def support(self, texts: ComparedTexts, score: float) -> Support:
        topics = self._vectors.of_concepts(texts.concepts)
        return Support(self._vectors.between(texts, topics, score))


class WordsPart:
    """The cosine of the texts' weighted sums of word vectors."""

    def __init__(self, weigher: WordWeigher) -> None:
        self._vectors = Vectors(weigher.store, weigher.esa)

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        return _of_known(listed(*compared(texts.words.sums, pairs)), texts, pairs)

    def support(self, texts: ComparedTexts, score: float) -> Support:
        return Support(self._vectors.between(texts, unit_rows(texts.words.sums), score))


class AlignmentPart:
    def __init__(self, weigher: WordWeigher) -> None:
        """It needs only the wiki's terms. Without vectors, words match by spelling alone."""

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        scores = align(texts.words, texts.docs.tokens, pairs).scores
        return _of_known(scores.tolist(), texts, pairs)

    def support(self, texts: ComparedTexts, score: float) -> Support:
        words, (starts, ends, _) = texts.words, texts.docs.token_spans
        _, partners, similarities = align(words, texts.docs.tokens, ONE_PAIR)
        count = min(words.bounds[1], len(partners))
        matched = similarities[:count] * words.weights[:count]
        best = heaviest(matched)
        best = best[matched[best] > 0]
        first, second = (
            Strings.from_spans(texts.docs.strings.data, starts[tokens], ends[tokens]).texts()
            for tokens in (words.tokens[best], words.tokens[words.bounds[1] + partners[best]])
        )
        shares = (matched[best].astype(np.float64) / matched.sum()).tolist()
        return Support([], words=list(map(SharedWord, first, second, shares)))


class LinksPart:
    def __init__(self, weigher: WordWeigher) -> None:
        from wikisense.relatedness.link_measure.measure import LinkMeasure

        self._links = LinkMeasure(weigher.store, Method("links"))

    def compare(self, texts: ComparedTexts, pairs: I32) -> Scores:
        if not texts.senses.lengths[pairs].all(axis=1).any():
            return [None] * len(pairs)
        return listed(*self._links.compare(texts.senses, pairs))

    def support(self, texts: ComparedTexts, score: float) -> Support:
        why = self._links.explain(*texts.texts)
        return Support(why.concepts, why.paths, why.senses)


def listed(scores: F64, known: Bools) -> Scores:
    found = zip(scores.tolist(), known.tolist(), strict=True)
    return [score if is_known else None for score, is_known in found]


def _of_known(scores: Scores, texts: ComparedTexts, pairs: I32) -> Scores:
    """Only the scores of pairs whose texts both have concepts."""
    known, found = texts.has_concepts, zip(scores, pairs.tolist(), strict=True)
    return [score if known[a] and known[b] else None for score, (a, b) in found]
