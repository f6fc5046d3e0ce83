"""Finds names, dates, times, money and percentages in text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import F32, F64, I64, U8, Bools, rows_of
from wikisense.ml.linear_crf import LinearCrf, marginals, scores_of, viterbi
from wikisense.ner.spans import WordSpans, byte_spans
from wikisense.ner.tagger.features import Chains, Templates, word_features
from wikisense.ner.tagger.label_consistency import consistent_names
from wikisense.ner.tagger.lexicon import LookedUp, NameLexicon
from wikisense.ner.tagger.quantities import Span, merged
from wikisense.ner.words import COMMA, DASH, ShapedWords, words_in
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.text.doc import Docs

_BATCH_BYTES, _CUT_WITHIN = 1 << 18, 1000
_CUT_BEFORE = [re.compile(pattern) for pattern in (rb" [a-z]+ [a-z]", rb"\s", rb"[^\x80-\xbf]")]
_FORBIDDEN = -1000.0
# For running on over a bracket, a colon or the like, which training has too few examples of.
_PARTING_PENALTY = 5.0
_LEGAL_FORM_BONUS = 15.0


@dataclass(frozen=True, slots=True)
class Entity(Result):
    """A name or a quantity that `tag` found in a text.

    Attributes:
        start: Where it starts, in code points of the caller's string.
        end: Where it ends.
        text: The characters between the two.
        label: PER, ORG, LOC, MISC, DATE, TIME, MONEY or PERCENT, or a label of the build's own.
    """

    start: int
    end: int
    text: str
    label: str


class FoundNames(NamedTuple):
    """The names of many texts, in order: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    bounds: I64
    starts: I64  # in bytes of `Docs.strings.data`
    ends: I64
    codes: I64  # places in `Tagger.labels`, from 1
    probabilities: F32  # that this very span is a name of this type


class Tagger:
    """The CRF of a knowledge base, with the patterns for quantities."""

    def __init__(self, store: Store) -> None:
        part = store.part("tagger")
        self.labels: list[str] = part.facts["labels"]
        self._templates = Templates.parse(part.facts["templates"])
        self._everywhere: bool = part.facts["names_without_capitals"]
        self._crf = part.columns("crf", LinearCrf)
        self._lexicon = NameLexicon(store)
        self._store = store

    def tag_many(self, texts: Iterable[str]) -> list[list[Entity]]:
        """The entities of each text, in order. They do not overlap."""
        return [own for batch in _batches(texts) for own in self.tag_docs(Docs(batch, self._store))]

    def tag_docs(self, docs: Docs) -> list[list[Entity]]:
        """The same, for texts that are analysed already."""
        found = self._find(docs, with_probabilities=False)
        labels = [self.labels[code - 1] for code in found.codes.tolist()]
        starts, ends = docs.to_source(rows_of(found.bounds), found.starts, found.ends)
        names: list[Span] = list(zip(starts.tolist(), ends.tolist(), labels, strict=True))
        tagged = []
        for doc, (first, end) in zip(docs, pairwise(found.bounds.tolist()), strict=True):
            quantities = self._lexicon.quantities.find(doc.text)
            placed = ((*doc.to_source(start, stop), label) for start, stop, label in quantities)
            spans = merged(names[first:end], placed)
            tagged.append([Entity(a, b, doc.source[a:b], label) for a, b, label in spans])
        return tagged

    def find_names(self, docs: Docs) -> FoundNames:
        """The names that `tag_docs` finds, as arrays, with their probabilities."""
        return self._find(docs, with_probabilities=True)

    def _find(self, docs: Docs, with_probabilities: bool) -> FoundNames:
        (data, offsets), transitions = docs.strings, self._crf.transitions
        starts, ends = _shortened(data, docs.sentences.starts, docs.sentences.ends)
        if any("\t" in text for text in docs.texts):
            starts, ends = _cut_at(np.flatnonzero(data == ord("\t")), starts, ends)
        owners = np.searchsorted(offsets, starts, "right") - 1
        found, shares = [np.empty((3, 0), np.int64)], [np.empty(0, np.float32)]
        for piece in _pieces(starts, owners):
            words = words_in(data, starts[piece], ends[piece], self._store.alphabet)
            text = self._lexicon.look_up(words)
            chains, scores = self._scores(text, _in_addresses(words, docs))
            items = WordSpans.from_tags(viterbi(scores.copy(), transitions, chains.bounds))
            if not len(items.firsts):
                continue
            texts = owners[piece][rows_of(words.bounds)]
            items, of_types = consistent_names(
                items, scores, transitions, chains, text, texts, self._lexicon.rules
            )
            names = chains.in_words(items)
            limits = offsets[texts[names.firsts] + 1]
            found.append(
                np.array([*byte_spans(names, words, data, limits, docs.lang), names.codes])
            )
            if with_probabilities:
                of_spans = _span_probabilities(items, marginals(scores, transitions, chains.bounds))
                shares.append((of_spans * of_types).astype(np.float32))
        starts, ends, codes = np.hstack(found)
        bounds = np.searchsorted(starts, offsets)
        return FoundNames(bounds, starts, ends, codes, np.concatenate(shares))

    def _scores(self, text: LookedUp, in_address: Bools | None) -> tuple[Chains, F64]:
        """Each tag's score for each word that may be in a name."""
        words = text.words
        if openers := self._lexicon.plain_openers(text):
            # The title "Dear John" says nothing of the John who is greeted.
            matches = text.matches.where(~np.isin(text.matches.names.firsts, openers))
            text = text._replace(matches=matches)
        chains = Chains.of(text.words, self._everywhere)
        scores = scores_of(self._crf.weights, word_features(text, chains, self._templates))
        is_parted = ~words.joined & (words.before != COMMA) & (words.before != DASH)
        scores[is_parted[chains.words], 2::2] -= _PARTING_PENALTY
        # A function word with a capital after a dateline's dash opens the sentence proper.
        dashed = np.flatnonzero(((words.before & 0xFF == DASH) & words.capitals)[chains.words])
        if len(dashed):
            opens = self._lexicon.are_function_words(text.entries[chains.words[dashed]])
            scores[dashed[opens], 1:] = _FORBIDDEN
        if openers:
            scores[np.searchsorted(chains.words, openers), 1:] = _FORBIDDEN
        # "Acme Co., Ltd." is one name.
        listed = np.flatnonzero(((words.before & 0xFF == COMMA) & words.capitals)[chains.words])
        if len(listed) and len(forms := self._lexicon.legal_forms):
            is_form = (words.hashes[chains.words[listed], None] == forms).any(axis=1)
            scores[listed[is_form], 2 * self._lexicon.rules.code("ORG")] += _LEGAL_FORM_BONUS
        if in_address is not None:
            scores[in_address[chains.words], 1:] = _FORBIDDEN
        return chains, scores


def _in_addresses(words: ShapedWords, docs: Docs) -> Bools | None:
    """Whether each word is in a web or mail address; None if the texts cannot have one."""
    if not any("@" in text or "://" in text or "www." in text for text in docs.texts):
        return None
    found: Bools = np.isin(words.starts, docs.token_spans.starts[docs.in_address])
    return found


def _span_probabilities(items: WordSpans, by_tag: F64) -> F64:
    """The least of three marginals: that a name starts here, reaches its last word, and stops."""
    begins, goes_on = by_tag[:, 1::2].sum(axis=1), np.append(by_tag[:, 2::2].sum(axis=1), 0)
    reaches = np.where(items.ends - items.firsts > 1, goes_on[items.ends - 1], 1)
    least: F64 = np.minimum(np.minimum(begins[items.firsts], reaches), 1 - goes_on[items.ends])
    return least.clip(0, 1)


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text) + 1) >= _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _cut_at(places: I64, starts: I64, ends: I64) -> tuple[I64, I64]:
    """Cut sentences at these bytes, so that each cell of a pasted table is read by itself."""
    is_inside = np.searchsorted(starts, places, "right") > np.searchsorted(ends, places, "right")
    places = places[is_inside]
    return np.sort(np.append(starts, places + 1)), np.sort(np.append(ends, places))


def _shortened(data: U8, starts: I64, ends: I64) -> tuple[I64, I64]:
    """Cut endless sentences, where possible before a word in lower case, to bound the memory."""
    cuts = []
    for long in np.flatnonzero(ends - starts > 2 * _BATCH_BYTES):
        for at in range(starts[long] + _BATCH_BYTES, ends[long] - _CUT_WITHIN, _BATCH_BYTES):
            window = data[at : at + _CUT_WITHIN].tobytes()
            found = (pattern.search(window) for pattern in _CUT_BEFORE)
            cuts.append(at + next(match.start() for match in found if match))
    return (
        (np.sort(np.append(starts, cuts)), np.sort(np.append(ends, cuts)))
        if cuts
        else (starts, ends)
    )


def _pieces(starts: I64, owners: I64) -> list[slice]:
    """Runs of sentences. A long text is cut by its own offsets, so its batch does not matter."""
    if not len(starts) or starts[-1] < _BATCH_BYTES:
        return [slice(None)]
    within = starts - starts[np.searchsorted(owners, owners)]
    cuts = np.flatnonzero(np.diff(within // _BATCH_BYTES) > 0) + 1
    bounds = [0, *cuts.tolist(), len(starts)]
    return list(map(slice, bounds, bounds[1:]))
