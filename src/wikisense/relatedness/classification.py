"""Sorts texts into a user's labels with no training, by their cosine with each label's vector.

A label's vector is the mean of its name, description and examples, expanded with the articles
nearest to it. That is how "sport" comes to cover a text on tennis.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from wikisense._core.arrays import F32, F64, Array, offsets_of
from wikisense._core.topk import top_k
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.batches import text_batches
from wikisense.relatedness.compared_texts import ComparedTexts
from wikisense.relatedness.embeddings.table import DIMENSIONS
from wikisense.relatedness.embeddings.text_vectors import Embedder
from wikisense.relatedness.encoder_part import EncoderPart
from wikisense.relatedness.labels import CheckedLabels
from wikisense.relatedness.results import LabelScore

# These were chosen on sentences from articles, labelled by the articles' categories.
_ARTICLES_FOR_A_LABEL = 50
_ENCODER_WEIGHT = 2.0
# The expansion takes no more than this share of a small wiki, whose subjects have few articles.
_MOST_SHARE_OF_ARTICLES = 0.01


class Classifier:
    def __init__(self, embedder: Embedder, labels: CheckedLabels) -> None:
        self._embedder, self.labels = embedder, labels
        texts = ComparedTexts(embedder.weigher, [text for _, own in labels for text in own])
        starts = offsets_of(np.array([len(own) for _, own in labels]))
        self._of_wiki = self._expanded(
            unit_rows(np.add.reduceat(embedder.of_wiki(texts), starts[:-1]))
        )
        if embedder.encoder:
            sums = np.add.reduceat(embedder.encoder.encode(texts.texts), starts[:-1])
            self._of_encoder = sums / np.diff(starts)[:, None].astype(np.float32)

    def classify(self, texts: Iterable[str]) -> list[list[LabelScore]]:
        ranked = []
        for block in self._similarities(texts):
            orders = np.argsort(-block, axis=1, stable=True)
            scores = np.take_along_axis(block, orders, axis=1).clip(0, 1)
            for order, row in zip(orders.tolist(), scores.tolist(), strict=True):
                ranked.append(list(map(LabelScore, (self.labels[n][0] for n in order), row)))
        return ranked

    def _similarities(self, texts: Iterable[str]) -> Iterator[F64]:
        """For each batch, a row for each text and a column for each label."""
        encoder = self._embedder.encoder
        part = EncoderPart.of(encoder)
        for batch in text_batches(texts):
            analysed = ComparedTexts(self._embedder.weigher, batch)
            cosines = _products(self._embedder.of_wiki(analysed), self._of_wiki)
            if encoder and part:
                # Centring takes out what all of an encoder's vectors share. Without it, a label
                # with more examples would be nearer to every text.
                rescaled, rows = encoder.baseline("sentence").rescaled, part.vectors(analysed.texts)
                lengths = np.sqrt(rescaled((self._of_encoder**2).sum(axis=1)).clip(1e-6))
                own = rescaled(_products(rows, self._of_encoder)) / lengths
                own *= rows.any(axis=1, keepdims=True)
                cosines = (cosines + _ENCODER_WEIGHT * own) / (1 + _ENCODER_WEIGHT)
            yield cosines

    def _expanded(self, labels: F32) -> F32:
        """Each label's vector plus the mean of its nearest articles'."""
        if (vectors := self._embedder.vectors) is None:
            return labels
        articles = self._embedder.weigher.store.pages.article_count
        count = min(_ARTICLES_FOR_A_LABEL, int(_MOST_SHARE_OF_ARTICLES * articles))
        for topic in labels[:, :DIMENSIONS]:
            if count and topic.any():
                nearest = top_k(vectors.closeness(topic), count)
                sums = vectors.pages.take(nearest).sum(axis=0, keepdims=True)
                # A label that is mostly unknown words gets little from this.
                topic += np.linalg.norm(topic) * unit_rows(sums)[0]
        return unit_rows(labels)


def _products(texts: F32, labels: Array) -> F64:
    """In double precision, so that a text's scores do not depend on the rest of its batch."""
    return np.round(texts.astype(np.float64) @ labels.astype(np.float64).T, 7)
