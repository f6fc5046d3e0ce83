"""The default measure: a weighted mean of others, with weights that follow the texts' lengths.

Each measure has a weight for four kinds of pair: entities, words, sentences and documents. A real
pair is a mixture of those kinds, so its weights change smoothly as its texts grow.
"""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F64, I32, Bools
from wikisense.errors import UnsupportedError
from wikisense.relatedness import blend_parts as parts
from wikisense.relatedness.batches import ONE_PAIR
from wikisense.relatedness.compared_texts import SENTENCE_WORDS, ComparedTexts, share_as_text
from wikisense.relatedness.encoder_part import EncoderPart
from wikisense.relatedness.explaining import (
    Support,
    no_known_word,
    pooled_concepts,
)
from wikisense.relatedness.results import BlendPart, Explanation
from wikisense.relatedness.word_weights import WordWeigher
from wikisense.store.encoding import WikiEncoder

ByKind = tuple[float, float, float, float]  # entities, words, sentences, documents


class _Role(NamedTuple):
    make: Callable[[WordWeigher], parts.BlendedMeasure]
    weights: ByKind
    powers: ByKind  # put the measures' scores on one scale


# These were chosen on the development sets.
_ROLES = {
    "esa": _Role(parts.EsaPart, (0.1, 0.13, 0.15, 0.35), (0.5, 0.5, 0.4, 0.45)),
    "vectors": _Role(parts.VectorsPart, (0.45, 0.61, 0, 0), (1, 1, 1, 1)),
    "topics": _Role(parts.TopicsPart, (0, 0.04, 0.12, 0.35), (1, 1, 1, 1)),
    "links": _Role(parts.LinksPart, (0.45, 0.22, 0, 0), (0.7, 1, 1, 1)),
    "words": _Role(parts.WordsPart, (0, 0, 0, 0.3), (1, 1, 1, 1)),
    "alignment": _Role(parts.AlignmentPart, (0, 0, 0.73, 0), (1, 1, 1.3, 1.3)),
}
_ENCODER_WEIGHTS: ByKind = (0.2, 0.6, 3.5, 1.2)
_ENCODER_POWERS: ByKind = (1, 1, 1, 1.35)
_NAMES = [*_ROLES, "encoder"]
_WEIGHTS = np.array([*(role.weights for role in _ROLES.values()), _ENCODER_WEIGHTS])
_POWERS = np.array([*(role.powers for role in _ROLES.values()), _ENCODER_POWERS])
# Between these numbers of words, sentences turn into documents.
_DOCUMENT_WORDS = (35, 80)


class _Settings(NamedTuple):
    """How one pair is scored."""

    kind: str
    as_text: float  # how far it is one of sentences or documents
    measures: dict[str, tuple[float, float]]  # the weight and power of each that has a weight


# For each measure that knows both texts of a pair: its name, score, weight and weighted score.
_Mix = list[tuple[str, float, float, float]]


class Blend:
    def __init__(self, weigher: WordWeigher, encoder: WikiEncoder | None = None) -> None:
        self._weigher = weigher
        self._encoder = encoder
        self._parts: dict[str, parts.BlendedMeasure | None] = {}

    def scores(self, texts: Sequence[str], pairs: I32) -> F64:
        return self.scorer()(texts, pairs)

    def scorer(self) -> Callable[[Sequence[str], I32], F64]:
        """`scores` for the batches of one call, which encodes a text once however many have it."""
        encoder = EncoderPart.of(self._encoder)
        return lambda texts, pairs: np.array(
            [*map(_mean, self._mix(self._analysed(texts), pairs, encoder))]
        )

    def knows(self, texts: Sequence[str]) -> Bools:
        if self._encoder:
            return np.array([bool(text.strip()) for text in self._analysed(texts).texts], np.bool_)
        with_itself = np.arange(len(texts), dtype=np.int32).repeat(2).reshape(-1, 2)
        return self.scores(texts, with_itself) > 0

    def explain(self, a: str, b: str) -> Explanation:
        texts = self._analysed([a, b])
        (mix,) = self._mix(texts, ONE_PAIR, EncoderPart.of(self._encoder))
        score, kind = _mean(mix), _settings_of(texts, ONE_PAIR)[0].kind
        unknown = self._weigher.esa.unknown_words([a, b])
        if not score:
            return Explanation(0.0, [], [], unknown, self._why_zero(a, b), kind)
        found, supports = [], []
        total = sum(weight for _, _, weight, _ in mix)
        for name, own, _, weighted in mix:
            part, added = self._parts.get(name), weighted / total
            supports.append(part.support(texts, own) if part else Support([]))
            found.append(BlendPart(name, own, added, added / score, supports[-1].concepts))
        found.sort(key=lambda part: -part.weight)
        return Explanation(
            score,
            pooled_concepts(found, score),
            [path for support in supports for path in support.paths],
            unknown,
            None,
            kind,
            found,
            [title for support in supports for title in support.senses],
            [word for support in supports for word in support.words],
        )

    def _analysed(self, texts: Sequence[str]) -> ComparedTexts:
        return ComparedTexts(self._weigher, texts)

    def _part(self, name: str) -> parts.BlendedMeasure | None:
        if name not in self._parts:
            try:
                self._parts[name] = _ROLES[name].make(self._weigher)
            except UnsupportedError:
                self._parts[name] = None
        return self._parts[name]

    def _mix(self, texts: ComparedTexts, pairs: I32, encoder: EncoderPart | None) -> list[_Mix]:
        settings, are_equal = _settings_of(texts, pairs), texts.are_equal(pairs)
        mixes: list[_Mix] = [[] for _ in settings]
        wanted: dict[str, list[int]] = {name: [] for name in _NAMES}
        for number, own in enumerate(settings):
            for name in own.measures:
                wanted[name].append(number)
        for name, numbers in wanted.items():
            if name == "encoder" and encoder:
                as_text = np.array([own.as_text for own in settings], np.float64)
                scores = parts.listed(*encoder.compare(texts.texts, pairs, as_text))
            elif numbers and name in _ROLES and (part := self._part(name)):
                scores = part.compare(
                    texts, pairs if len(numbers) == len(pairs) else pairs[numbers]
                )
            else:
                continue
            for number, found in zip(numbers, scores, strict=True):
                if found is not None:
                    weight, power = settings[number].measures[name]
                    score = 1.0 if are_equal[number] else found
                    mixes[number].append((name, score, weight, weight * score**power))
        return mixes

    def _why_zero(self, a: str, b: str) -> str:
        known = self.knows([a, b])
        if known.all():
            return "No measure finds anything that the texts have in common."
        return no_known_word(known)


def _mean(mix: _Mix) -> float:
    total = weights = 0.0
    for _, _, weight, weighted in mix:
        total, weights = total + weighted, weights + weight
    return total / weights if weights else 0.0


def _settings_of(texts: ComparedTexts, pairs: I32) -> list[_Settings]:
    lengths, settings = texts.lengths, []
    for a, b in pairs.tolist():
        shorter, longer = sorted((lengths[a] or 1, lengths[b] or 1))
        # Texts of very unequal length cannot be matched word for word, and so are documents.
        size = min(max(longer**2 // shorter, _DOCUMENT_WORDS[0]), _DOCUMENT_WORDS[1])
        is_entity = longer < SENTENCE_WORDS and texts.is_entity[a] and texts.is_entity[b]
        settings.append(_settings(min(longer, SENTENCE_WORDS), size, is_entity))
    return settings


@functools.cache
def _settings(words: int, size: int, is_entity: bool) -> _Settings:
    as_text = share_as_text(words)
    as_document = as_text * np.interp(np.log(size), np.log(_DOCUMENT_WORDS), (0, 1))
    as_entity = (1 - as_text) * is_entity
    shares = [as_entity, 1 - as_text - as_entity, as_text - as_document, as_document]
    kind = "text" if as_text > 0.5 else "entity" if as_entity else "word"
    rows = zip(_NAMES, (_WEIGHTS @ shares).tolist(), (_POWERS @ shares).tolist(), strict=True)
    return _Settings(
        kind, as_text, {name: (weight, power) for name, weight, power in rows if weight}
    )
