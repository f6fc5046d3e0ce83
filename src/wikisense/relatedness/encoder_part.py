"""A sentence encoder's part in one call: its vectors, and its cosines on the blend's scale."""

from collections import OrderedDict
from collections.abc import Sequence

import numpy as np

from wikisense._core.arrays import F32, F64, I32, Bools
from wikisense.relatedness.embeddings.arithmetic import are_known, as_scores
from wikisense.store.encoding import WikiEncoder

# A call remembers this much of its vectors and texts, the most recently used first.
_BYTES_REMEMBERED = 1 << 29


class EncoderPart:
    def __init__(self, encoder: WikiEncoder) -> None:
        self._encoder = encoder
        self._remembered: OrderedDict[str, F32] = OrderedDict()
        self._bytes = 0

    @classmethod
    def of(cls, encoder: WikiEncoder | None) -> "EncoderPart | None":
        return None if encoder is None else cls(encoder)

    def vectors(self, texts: Sequence[str]) -> F32:
        """A unit row for each of one or more texts. Only those not yet seen are encoded."""
        remembered = self._remembered
        if new := [text for text in dict.fromkeys(texts) if text not in remembered]:
            for text, row in zip(new, self._encoder.encode(new), strict=True):
                remembered[text] = row.copy()
                self._bytes += len(text) + row.nbytes
        rows = np.array([remembered[text] for text in texts])
        for text in texts:
            remembered.move_to_end(text)
        while self._bytes > _BYTES_REMEMBERED:
            text, row = remembered.popitem(last=False)
            self._bytes -= len(text) + row.nbytes
        return rows

    def compare(self, texts: Sequence[str], pairs: I32, as_text: F64) -> tuple[F64, Bools]:
        """Each pair's score from 0 to 1, and whether neither text is blank.

        `as_text` says how far each pair is one of texts rather than words, since unrelated words
        get other cosines from an encoder than unrelated texts do.
        """
        vectors = self.vectors(texts)
        first, second = vectors[pairs[:, 0]], vectors[pairs[:, 1]]
        cosines = np.einsum("ij,ij->i", first, second).astype(np.float64)
        rescaled = np.zeros(len(pairs))
        if (as_text < 1).any():
            rescaled += (1 - as_text) * self._encoder.baseline("word").rescaled(cosines)
        if as_text.any():
            rescaled += as_text * self._encoder.baseline("sentence").rescaled(cosines)
        known = are_known(first) & are_known(second)
        return as_scores(rescaled) * known, known
