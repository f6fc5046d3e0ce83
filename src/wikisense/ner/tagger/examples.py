"""Turns sentences with marked names into the features and tags that the CRF is fitted on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I32, I64, U8, offsets_of, rows_of
from wikisense.ml.hashing import together
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.features import Chains, Templates, word_features
from wikisense.ner.tagger.lexicon import LookedUp, NameLexicon
from wikisense.ner.tagger.quantities import Span
from wikisense.ner.words import words_of
from wikisense.text.doc import Docs

# How often even the best-known name is hidden from the gazetteer.
_ALWAYS_HIDDEN = 0.1
# How often a rare word that is no name is taken for one that the wiki lacks.
_UNKNOWN_SHARE, _RARE_BELOW = 0.3, 30


class TaggerExamples(NamedTuple):
    features: I32
    tags: U8
    lengths: I64  # of the chains

    @classmethod
    def joined(cls, parts: Sequence["TaggerExamples"]) -> "TaggerExamples":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class ExampleEncoder(NamedTuple):
    """What all the examples of one tagger share."""

    labels: list[str]
    templates: Templates
    everywhere: bool  # whether names may be far from any capital

    def encode(
        self,
        texts: list[str],
        spans: list[list[Span]],
        lexicon: NameLexicon,
        seed: int | None = None,
    ) -> TaggerExamples:
        """Give a `seed` for the wiki's own sentences, whose names the lexicon knows too well."""
        docs = Docs(texts, lexicon.store, unwrap=False)
        words = words_of(docs.strings, lexicon.store.alphabet)
        flat = [(a, b, self.labels.index(label) + 1) for own in spans for a, b, label in own]
        starts, ends, codes = np.array(flat, np.int64).reshape(-1, 3).T
        owners = rows_of(offsets_of(np.array(list(map(len, spans)), np.int64)))
        firsts, stops = np.searchsorted(words.starts, docs.from_source(owners, starts, ends))
        tags = WordSpans(firsts, stops, codes).tags(words.size)
        text = lexicon.look_up(words)
        if seed is not None:
            text = _as_if_unseen(text, tags, seed)
        chains = Chains.of(text.words, self.everywhere)
        features, tags = word_features(text, chains, self.templates), tags[chains.words]
        # A chain may start inside a name in lower case.
        openers = chains.bounds[:-1]
        tags[openers] -= (tags[openers] > 0) & (tags[openers] % 2 == 0)
        return TaggerExamples(features, tags, np.diff(chains.bounds))


def _as_if_unseen(text: LookedUp, tags: U8, seed: int) -> LookedUp:
    """The wiki knows every name of its own text. Forget those that new text would not share."""
    matches = text.matches
    draws = (together(matches.phrases, matches.names.firsts // 500 + seed) >> 8) % 1000 / 1000
    hidden = _ALWAYS_HIDDEN + np.maximum(matches.supports - 2.0, 1) ** -0.7
    is_rare = text.counts.cases[text.entries].sum(axis=1) < _RARE_BELOW
    is_unknown = is_rare & (np.random.default_rng(seed).random(len(tags)) < _UNKNOWN_SHARE)
    is_unknown &= text.words.firsts | ~text.words.capitals
    return text._replace(
        matches=matches.where(draws > hidden),
        entries=np.where(is_unknown & (tags == 0), np.int32(ABSENT), text.entries),
        own_codes=(tags + 1) // 2,
    )
