"""An encoder joined to a wiki, whose texts show what cosine unrelated texts get from it.

Models differ: unrelated sentences get about 0.0 from MiniLM and 0.7 from E5. Rescaled cosines
let one set of weights serve them all.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, Array
from wikisense.errors import UnsupportedError
from wikisense.ml.encoders.encoder import Encoder, Role
from wikisense.store.generation import Store
from wikisense.text.doc import Doc

# What is compared: two short names, or two sentences.
Comparison = Literal["word", "sentence"]

# For each kind of sample text, how many there are and their words. They are few, since the
# first call waits for them; n texts still give n * (n - 1) / 2 cosines.
_SAMPLES = {"word": (64, 0), "sentence": (40, 12)}
_ARTICLES_DRAWN = 256


class CosineBaseline(NamedTuple):
    """The mean of an encoder's cosines between unrelated texts."""

    mean: float

    def rescaled(self, cosines: Array) -> Array:
        """0 for unrelated texts on average, and 1 for equal ones. It can be negative."""
        return (cosines - self.mean) / max(1 - self.mean, 1e-6)


class WikiEncoder:
    """What `wiki.encoder` is. Each baseline is measured once, when it is first needed."""

    def __init__(self, encoder: Encoder, store: Store) -> None:
        self.encoder = encoder
        self._store = store
        self._baselines: dict[Comparison, CosineBaseline] = {}

    def encode(self, texts: Sequence[str], role: Role = "text") -> F32:
        """A unit row for each text in its normalised form; zeros for a blank one."""
        return self.encoder.encode([Doc(text, self._store).text for text in texts], role)

    def baseline(self, comparison: Comparison) -> CosineBaseline:
        if comparison not in self._baselines:
            self._baselines[comparison] = self._measure(comparison)
        return self._baselines[comparison]

    def _measure(self, comparison: Comparison) -> CosineBaseline:
        vectors = self.encode(sample_texts(self._store, comparison))
        cosines = (vectors @ vectors.T)[~np.eye(len(vectors), dtype=np.bool_)]
        return CosineBaseline(float(cosines.mean()) if len(cosines) else 0.0)


def sample_texts(store: Store, kind: str) -> list[str]:
    """Titles, or runs of words from the middle of articles. They are the same at every call."""
    count, length = _SAMPLES[kind]
    total = store.pages.article_count
    articles = np.random.default_rng(0).choice(total, min(total, _ARTICLES_DRAWN), replace=False)
    titles = store.pages.titles.strings.texts_of(articles)
    if not length:
        return sorted(titles, key=lambda title: title.count(" "))[:count]
    texts: list[str] = []
    for article in articles.tolist():
        try:
            lines = store.pages.text(article).split("\n")
        except UnsupportedError:  # It was built for linking alone, and has no text.
            break
        # Openings are too alike ("X is a town in Y"), so the longest paragraph's end is taken.
        words = max(lines, key=len).split()
        if len(words) >= length:
            texts.append(" ".join(words[-length:]))
        if len(texts) == count:
            break
    return list(dict.fromkeys(texts + titles))[:count] if len(texts) < count // 4 else texts
