"""The one seam for sentence encoders: a pretrained model, or any function from texts to vectors."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

import numpy as np

from wikisense._core.arrays import F32
from wikisense._core.validation import shown
from wikisense.errors import InputError
from wikisense.ml.encoders.pretrained import model_source
from wikisense.ml.encoders.transformer import sentence_model
from wikisense.ml.vectors import unit_rows

# "text" is for comparing like with like; the others are the two sides of a search.
Role = Literal["text", "query", "document"]
EncoderLike = str | os.PathLike[str] | Callable[[list[str]], Any]

_TEXTS_A_CALL = 256
# A function may cut off what it is given. This much English fits a window of 256 tokens.
_PIECE_BYTES = 1000
_BOUNDARIES = (re.compile(r"[.!?]\s+|[。！？\n]\s*"), re.compile(r"\s+"))
# Two encoders are the same if they give this text nearly the same vector.
_PROBE = "The history of the city, its river and its people: 12 questions about music and science."
_SAME_COSINE = 0.98


class Encoder:
    """Turns texts into unit vectors. It is safe to share between threads.

    Args:
        source: A model's name on the Hugging Face hub (optionally "name@revision"), its folder,
            a function from a list of texts to a 2-D array, or an object with such an `encode`.
        query_prompt: What goes before a query, in place of the model's own prompt.
        document_prompt: What goes before a document, in place of the model's own prompt.

    Raises:
        InputError: The source is none of these, or the model cannot be loaded.

    Example:
        >>> encoder = wikisense.Encoder(lambda texts: [[len(text), 4] for text in texts])
        >>> encoder.encode(["cat"])
        array([[0.6, 0.8]], dtype=float32)
    """

    def __init__(
        self,
        source: EncoderLike,
        *,
        query_prompt: str | None = None,
        document_prompt: str | None = None,
    ) -> None:
        self._prompts = {"query": query_prompt, "document": document_prompt}
        if not all(isinstance(prompt, str | None) for prompt in self._prompts.values()):
            raise InputError("An encoder's prompt must be a str.")
        # The name or folder that loads it again; None for a function.
        self.model: str | None = None
        if isinstance(source, str | os.PathLike):
            self.name = self.model = model_source(source, "encoder")
            sentence_model(self.model)
            return
        self._function: Any = getattr(source, "encode", source)
        if not callable(self._function):
            raise InputError(
                "An encoder must be a model's name or folder, or a function from a list of texts "
                f"to a 2-D array, not {shown(source)}."
            )
        self.name = getattr(source, "__qualname__", type(source).__name__)

    def __repr__(self) -> str:
        return f"<Encoder {self.name}>"

    def encode(self, texts: Sequence[str], role: Role = "text") -> F32:
        """A float32 row of length 1 for each text; zeros for a blank one.

        Each distinct text is encoded once. A long one is the mean of its pieces, so none is cut.
        """
        numbers: dict[str, int] = {}
        places = [numbers.setdefault(text, len(numbers)) if text.strip() else -1 for text in texts]
        if not numbers:
            return np.zeros((len(texts), self.dimensions), np.float32)
        # A lone surrogate, which no tokeniser takes, becomes "?".
        distinct = [text.encode(errors="replace").decode() for text in numbers]
        rows = unit_rows(self._encode(distinct, role))
        return np.concatenate([rows, np.zeros_like(rows[:1])])[places]

    @property
    def dimensions(self) -> int:
        return len(self._probe)

    def identity(self) -> dict[str, Any]:
        """What to store as JSON beside this encoder's vectors, for `matches` and `restored`."""
        probe = np.round(self._probe.astype(float), 4).tolist()
        return {"name": self.name, "model": self.model, "prompts": self._prompts, "probe": probe}

    def matches(self, identity: Mapping[str, Any]) -> bool:
        """Whether vectors stored with `identity` can be compared with this encoder's.

        It goes by behaviour, so a model that was moved, or wrapped in a function, still matches.
        """
        probe = np.array(identity["probe"], np.float32)
        if probe.shape != self._probe.shape:
            return False
        return bool(np.sum((probe - self._probe) ** 2) < 2 * (1 - _SAME_COSINE))

    @classmethod
    def restored(cls, identity: Mapping[str, Any]) -> "Encoder | None":
        """The model that `identity` names, loaded again; None if the encoder was a function."""
        if identity["model"] is None:
            return None
        query, document = (identity["prompts"][role] for role in ("query", "document"))
        return cls(identity["model"], query_prompt=query, document_prompt=document)

    @cached_property
    def _probe(self) -> F32:
        probe: F32 = self.encode([_PROBE], "document")[0]
        return probe

    def _encode(self, texts: list[str], role: Role) -> F32:
        prompt = self._prompts.get(role)
        if self.model is not None:
            model = sentence_model(self.model)
            return model.encode(texts, model.prompts[role] if prompt is None else prompt)
        pieces = [list(_pieces(text)) for text in texts]
        distinct = list(dict.fromkeys(piece for own in pieces for piece in own))
        blocks = [
            self._call([(prompt or "") + piece for piece in distinct[at : at + _TEXTS_A_CALL]])
            for at in range(0, len(distinct), _TEXTS_A_CALL)
        ]
        if len({block.shape[1] for block in blocks}) > 1:
            raise InputError(f"The encoder {self.name} returned vectors of different lengths.")
        row_of = dict(zip(distinct, unit_rows(np.concatenate(blocks)), strict=True))
        return np.array([sum(len(p) * row_of[p] for p in own) for own in pieces], np.float32)

    def _call(self, texts: list[str]) -> F32:
        result = self._function(texts)
        try:
            rows = np.asarray(result.toarray() if hasattr(result, "toarray") else result, "f4")
        except (TypeError, ValueError) as error:
            raise InputError(
                f"The encoder {self.name} must return a 2-D array of numbers, not {shown(result)}."
            ) from error
        if rows.ndim != 2 or len(rows) != len(texts) or not rows.shape[1]:
            raise InputError(
                f"The encoder {self.name} must return a row for each text. For {len(texts)} "
                f"texts it returned the shape {rows.shape}."
            )
        if not (finite := np.isfinite(rows).all(axis=1)).all():
            text = shown(texts[int(np.argmin(finite))])
            raise InputError(f"The encoder {self.name} returned NaN or infinity for {text}.")
        return rows


def _pieces(text: str) -> Iterator[str]:
    """A text in pieces that a function will not cut, ended at a sentence or word if possible."""
    most, start = _PIECE_BYTES * len(text) // len(text.encode()), 0
    while len(text) - start > most:
        ends = (
            [found.end() for found in boundary.finditer(text, start + most // 2, start + most)]
            for boundary in _BOUNDARIES
        )
        end = next(filter(None, ends), [start + most])[-1]
        if piece := text[start:end].strip():
            yield piece
        start = end
    if text[start:].strip():
        yield text[start:]
