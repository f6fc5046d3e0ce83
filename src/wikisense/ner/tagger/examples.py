"""Turns sentences with marked names into the features and tags that the CRF is fitted on."""

from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, offsets_of, rows_of
from wikisense.ml.hashing import together
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.features import Chains, Templates, chains_of
from wikisense.ner.tagger.lexicon import FIRST, PHRASE, SUPPORT, LookedUp, NameLexicon
from wikisense.ner.tagger.quantities import Span
from wikisense.ner.tagger.word_table import UNKNOWN, WordCounts
from wikisense.ner.words import CAPITALISED, words_of
from wikisense.text.doc import Docs

# How often even the best-known name is hidden from the gazetteer.
_ALWAYS_HIDDEN = 0.1
# How often a rare word that is no name is taken for one that the wiki lacks.
_UNKNOWN_SHARE, _RARE_BELOW = 0.3, 30


class TaggerExamples(NamedTuple):
    features: I32
    tags: U8
    lengths: I64  # of the chains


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
        _, chains, tags = self.analyse(texts, spans, lexicon, seed)
        return TaggerExamples(chains.features, tags, np.diff(chains.bounds))

    def analyse(
        self, texts: list[str], spans: list[list[Span]], lexicon: NameLexicon, seed: int | None
    ) -> tuple[LookedUp, Chains, U8]:
        """The sentences as the tagger sees them, and the right tag of each item."""
        docs = Docs(texts, lexicon.store, unwrap=False)
        words = words_of(docs.strings, lexicon.store.alphabet)
        # A change to a sentence may bring in a type of name that the user's labels leave out.
        spans = [[span for span in own if span[2] in self.labels] for own in spans]
        flat = [(a, b, self.labels.index(label) + 1) for own in spans for a, b, label in own]
        starts, ends, codes = np.array(flat, np.int64).reshape(-1, 3).T
        owners = rows_of(offsets_of(np.array(list(map(len, spans)), np.int64)))
        firsts, stops = np.searchsorted(words.starts, docs.from_source(owners, starts, ends))
        tags = WordSpans(firsts, stops, codes).tags(words.size)
        text, counts = lexicon.look_up(words), lexicon.words.counts
        if seed is not None:
            text = _as_if_unseen(text, counts, tags, seed)
        chains = chains_of(text, counts, self.templates, self.everywhere)
        tags = tags[chains.words]
        # A chain may start inside a name in lower case.
        openers = chains.bounds[:-1]
        tags[openers] -= (tags[openers] > 0) & (tags[openers] % 2 == 0)
        return text, chains, tags


def _as_if_unseen(text: LookedUp, counts: WordCounts, tags: U8, seed: int) -> LookedUp:
    """The wiki knows every name of its own text. Forget those that new text would not share."""
    matches = text.matches
    draws = (together(matches[:, PHRASE], matches[:, FIRST] // 500 + seed) >> 8) % 1000 / 1000
    hidden = _ALWAYS_HIDDEN + np.maximum(matches[:, SUPPORT] - 2.0, 1) ** -0.7
    is_rare = (counts.cases.sum(axis=1) < _RARE_BELOW)[text.entries]
    is_unknown = is_rare & (np.random.default_rng(seed).random(len(tags)) < _UNKNOWN_SHARE)
    is_unknown &= text.words.firsts | (text.shapes < CAPITALISED)
    return text._replace(
        matches=matches[draws > hidden],
        entries=np.where(is_unknown & (tags == 0), np.int32(UNKNOWN), text.entries),
        own_codes=(tags + 1) // 2,
    )
