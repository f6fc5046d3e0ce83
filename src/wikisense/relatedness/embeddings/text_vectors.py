"""One dense vector for each text, whose cosines come close to the blend's scores.

Its first dimensions hold the text's topic. The next hold hashes of the words that the wiki knows
too little of, so that a product code or a new name still matches itself. An encoder's come last.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from wikisense._core.arrays import ABSENT, F32, Array, rows_of
from wikisense._core.csr import Csr
from wikisense.ml.vectors import unit_rows
from wikisense.relatedness.batches import text_batches
from wikisense.relatedness.compared_texts import ComparedTexts
from wikisense.relatedness.embeddings.measure import Vectors
from wikisense.relatedness.embeddings.stored import STORED_LENGTH
from wikisense.relatedness.embeddings.table import DIMENSIONS
from wikisense.relatedness.encoder_part import EncoderPart
from wikisense.relatedness.word_weights import WordWeigher
from wikisense.store.encoding import WikiEncoder

_HASHED_DIMENSIONS = 64
# These were chosen on the development sets.
_CONCEPTS_WEIGHT = 0.6
_ENCODER_WEIGHT = 3.0


class Embedder:
    def __init__(self, weigher: WordWeigher, encoder: WikiEncoder | None) -> None:
        self.weigher, self.encoder = weigher, encoder
        store = weigher.store
        self.vectors = Vectors(store, weigher.esa) if store.has("vectors") else None

    def embed(self, texts: Iterable[str]) -> F32:
        """A unit row for each text. All texts without a word share one row."""
        part = EncoderPart.of(self.encoder)
        blocks = [self._joined(batch, part) for batch in text_batches(texts)]
        if not blocks:
            return self._joined(["text"], part)[:0]
        return blocks[0] if len(blocks) == 1 else np.concatenate(blocks)

    def of_wiki(self, texts: ComparedTexts) -> F32:
        """The wiki's dimensions alone: a unit row for each text, or zeros if it has no word."""
        words = texts.words
        tokens, weights = words.tokens[: words.bounds[-1]], words.weights[: words.bounds[-1]]
        if self.vectors is None:
            is_unknown = texts.docs.token_terms[tokens] == ABSENT
            known_weights = np.bincount(
                rows_of(words.bounds), (weights * ~is_unknown) ** 2, len(texts.texts)
            )
            topics = _folded(texts.concepts) * np.sqrt(known_weights, dtype=np.float32)[:, None]
        else:
            is_unknown = ~words.has_vector[: len(tokens)]
            topics = words.sums / np.float32(STORED_LENGTH)
        hashed = np.zeros((len(topics), _HASHED_DIMENSIONS), np.float32)
        if is_unknown.any():
            signs = _signs(texts.docs.tokens.hashes[tokens[is_unknown]])
            weights = weights[is_unknown, None] / np.sqrt(_HASHED_DIMENSIONS)
            np.add.at(hashed, rows_of(words.bounds)[is_unknown], weights * signs)
        rows = unit_rows(np.hstack([topics, hashed]))
        if self.vectors is not None:
            of_concepts = self.vectors.of_concepts(texts.concepts)
            rows[:, :DIMENSIONS] += _CONCEPTS_WEIGHT * of_concepts
        return unit_rows(rows)

    def _joined(self, batch: Sequence[str], part: EncoderPart | None) -> F32:
        texts = ComparedTexts(self.weigher, batch)
        rows = self.of_wiki(texts)
        # A vector database refuses a row of zeros. This one is at right angles to every topic.
        rows[~rows.any(axis=1), DIMENSIONS] = 1
        if self.encoder is None or part is None:
            return rows
        # An encoder whose cosines all lie near 1 needs more weight for the same effect.
        weight = _ENCODER_WEIGHT / max(1 - self.encoder.baseline("sentence").mean, 1e-3)
        return unit_rows(np.hstack([rows, np.float32(weight**0.5) * part.vectors(texts.texts)]))


def _folded(concepts: Csr) -> F32:
    """For a wiki too small for vectors: ESA's, by feature hashing. Exact for few articles."""
    laps, places = np.divmod(concepts.ids, DIMENSIONS)
    signs = np.where(laps > 0, _signs(concepts.ids.astype(np.int64))[:, 0], 1)
    cells = concepts.entry_rows().astype(np.int64) * DIMENSIONS + places
    sums = np.bincount(cells, signs * concepts.values, concepts.size * DIMENSIONS)
    return sums.reshape(-1, DIMENSIONS).astype(np.float32)


def _signs(keys: Array) -> Array:
    """For each 64-bit key, 64 values of 1 or -1 that look random (SplitMix64's mixing)."""
    mixed = keys.astype(np.uint64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ mixed >> np.uint64(shift)) * np.uint64(factor)
    bits = np.unpackbits(mixed.astype("<u8").view(np.uint8)).reshape(-1, _HASHED_DIMENSIONS)
    return 2 * bits.astype(np.int8) - 1
