"""A sentence encoder's vectors of passages: making, storing and comparing them."""

import logging
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wikisense._core.arrays import F32, Array, rows_of
from wikisense._core.strings import Strings
from wikisense.errors import InputError
from wikisense.search.segment import IndexSegment
from wikisense.text.normalisation import normal_form

if TYPE_CHECKING:
    from wikisense.ml.encoders.encoder import Encoder

log = logging.getLogger(__name__)

_LARGEST_LEVEL = 127
_ROWS_AT_ONCE = 2048

# By a passage's text for the encoder, its row and scale.
KnownVectors = dict[str, tuple[Array, Array]]


class QuantisedVectors(NamedTuple):
    """A byte for each dimension. A row times its scale is the unit vector."""

    rows: Array
    scales: F32

    @classmethod
    def of(cls, vectors: F32) -> "QuantisedVectors":
        scales = np.maximum(np.abs(vectors).max(axis=1), np.float32(1e-9)) / _LARGEST_LEVEL
        return cls(np.rint(vectors / scales[:, None]).astype(np.int8), scales)

    def cosines(self, queries: F32) -> F32:
        """A row for each query."""
        starts = range(0, len(self.rows), _ROWS_AT_ONCE)
        parts = [queries @ self.rows[at : at + _ROWS_AT_ONCE].astype("f4").T for at in starts]
        cosines: F32 = np.hstack(parts) * self.scales
        return cosines


class IndexEncoder:
    """The encoder whose vectors an index has. `identity` is what the index stores about it."""

    def __init__(self, identity: Mapping[str, Any], given: "Encoder | None") -> None:
        self.identity, self._given = identity, given
        if given is not None and not given.matches(identity):
            raise InputError(
                f"The index has vectors of the encoder {identity['name']}, and {given.name} is "
                "another model. Open it with that one, or index the documents anew."
            )

    @cached_property
    def _encoder(self) -> "Encoder | None":
        from wikisense.ml.encoders.encoder import Encoder

        encoder = self._given or Encoder.restored(self.identity)
        if encoder is None:
            log.warning("%s Until then, it is searched without them.", self._how_to_open)
        elif encoder is not self._given:
            IndexEncoder(self.identity, encoder)  # The model may have changed under its name.
        return encoder

    @property
    def _how_to_open(self) -> str:
        return (
            f"The index has vectors of the function {self.identity['name']}. To use it, open the "
            "index with wiki.with_encoder(function).open_index(path)."
        )

    def queries(self, texts: list[str]) -> F32 | None:
        return self._encoder.encode(texts, "query") if self._encoder else None

    def passages(self, texts: list[str], known: KnownVectors) -> QuantisedVectors:
        """Only the passages that are not `known` are encoded."""
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            if self._encoder is None:
                raise InputError(f"{self._how_to_open} Nothing was changed.")
            made = QuantisedVectors.of(self._encoder.encode(new, "document"))
            known = known | dict(zip(new, zip(*made, strict=True), strict=True))
        rows, scales = zip(*(known[text] for text in texts), strict=True)
        return QuantisedVectors(np.array(rows), np.array(scales))


def texts_to_encode(
    titles: Strings, texts: Strings, bounds: Array, starts: Array, ends: Array, sections: Strings
) -> list[str]:
    """Each passage after its document's title and its headings, in normal form."""
    owners = rows_of(bounds)
    bases = texts.offsets[owners]
    bodies = Strings.from_spans(texts.data, bases + starts, bases + ends).texts()
    rows: Iterable[Any] = zip(titles.texts_of(owners), sections.texts(), bodies, strict=True)
    return ["\n".join(normal_form(part) for part in row if part) for row in rows]


def known_vectors(segment: IndexSegment, documents: Array) -> KnownVectors:
    """The stored vectors of some documents, in rising order, so that they are not made again."""
    known: KnownVectors = {}
    if segment.part.has("encoded.rows"):
        rows, scales = segment.part.columns("encoded", QuantisedVectors)
        for some, fields in segment.stored(documents):
            own, bounds = segment.passages_of(some)
            spans = segment.spans.starts[own], segment.spans.ends[own], segment.sections.take(own)
            texts = texts_to_encode(fields.titles, fields.texts, bounds, *spans)
            known.update(zip(texts, zip(rows[own], scales[own], strict=True), strict=True))
    return known
