"""The measures that the blend draws on, each working from one reading of the texts."""

from typing import Protocol

from wikisense._core.arrays import F64, I32, Bools
from wikisense.relatedness.batches import own_texts
from wikisense.relatedness.embeddings.measure import Vectors, compared
from wikisense.relatedness.esa.measure import Esa, explanation
from wikisense.relatedness.explaining import Support
from wikisense.relatedness.inputs import TextBatch
from wikisense.relatedness.methods import Method
from wikisense.store.generation import Store


class BlendedMeasure(Protocol):
    """Making one raises UnsupportedError if the knowledge base cannot support it."""

    def compare(self, inputs: TextBatch, pairs: I32) -> tuple[F64, Bools]:
        """Each pair's score from 0 to 1, and whether both its texts are known."""

    def evidence(self, inputs: TextBatch, score: float) -> Support:
        """What is behind the score of two texts."""


class EsaPart:
    def __init__(self, store: Store, esa: Esa) -> None:
        self._esa = esa

    def compare(self, inputs: TextBatch, pairs: I32) -> tuple[F64, Bools]:
        return self._esa.cosines(inputs.concepts, pairs), _both(inputs.concepts.lengths > 0, pairs)

    def evidence(self, inputs: TextBatch, score: float) -> Support:
        return Support(explanation(self._esa, inputs.concepts, []).concepts, [])


class VectorsPart:
    def __init__(self, store: Store, esa: Esa) -> None:
        self._vectors = Vectors(store, esa)

    def compare(self, inputs: TextBatch, pairs: I32) -> tuple[F64, Bools]:
        return self._vectors.compare(inputs, pairs)

    def evidence(self, inputs: TextBatch, score: float) -> Support:
        return Support(self._vectors.between(inputs, self._vectors.topics(inputs), score), [])


class TopicsPart:
    """ESA's concepts by their vectors, so that similar articles count as well as shared ones."""

    def __init__(self, store: Store, esa: Esa) -> None:
        self._vectors = Vectors(store, esa)

    def compare(self, inputs: TextBatch, pairs: I32) -> tuple[F64, Bools]:
        return compared(self._vectors.of_concepts(inputs.concepts), pairs)

    def evidence(self, inputs: TextBatch, score: float) -> Support:
        topics = self._vectors.of_concepts(inputs.concepts)
        return Support(self._vectors.between(inputs, topics, score), [])


class LinksPart:
    def __init__(self, store: Store, esa: Esa) -> None:
        from wikisense.relatedness.link_measure.measure import LinkMeasure

        self._links = LinkMeasure(store, Method("links"))

    def compare(self, inputs: TextBatch, pairs: I32) -> tuple[F64, Bools]:
        texts, own_pairs = own_texts(inputs.texts, pairs)
        return self._links.scores(texts, own_pairs), _both(self._links.knows(texts), own_pairs)

    def evidence(self, inputs: TextBatch, score: float) -> Support:
        why = self._links.explain(*inputs.texts)
        return Support(why.concepts, why.paths)


def _both(known: Bools, pairs: I32) -> Bools:
    return known[pairs[:, 0]] & known[pairs[:, 1]]
