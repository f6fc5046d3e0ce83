"""Finds names, dates, times, money and percentages in text."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, F32, F64, I64, U8, Array, rows_of
from wikisense._core.strings import Strings
from wikisense.ml.linear_crf import LinearCrf, marginals, scores_of, viterbi
from wikisense.ner.tagger.features import word_features
from wikisense.ner.tagger.gazetteer import NameLexicon, WordSpans
from wikisense.ner.tagger.label_consistency import add_consistency_bonus
from wikisense.ner.tagger.quantities import Span, merged
from wikisense.ner.words import DOT, INITIAL, STOP, Words, as_lines, words_in
from wikisense.results import Result
from wikisense.store.generation import Store
from wikisense.text.sentences import in_characters, sentence_rules, sentence_spans

_BATCH_BYTES, _CUT_WITHIN = 1 << 18, 1000
# Tabs, and the line ends other than a newline. No entity runs across one.
_BREAKS = re.compile("[\t\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_CUT_BEFORE = [re.compile(pattern) for pattern in (rb" [a-z]+ [a-z]", rb"\s", rb"[^\x80-\xbf]")]


@dataclass(frozen=True, slots=True)
class Entity(Result):
    """Offsets count code points."""

    start: int
    end: int
    text: str
    label: str


class FoundNames(NamedTuple):
    """The names of many texts, in order: text `i` has those from `bounds[i]` to `bounds[i + 1]`."""

    bounds: I64
    starts: I64  # in bytes of the batch's data
    ends: I64
    codes: I64  # places in `Tagger.labels`, from 1
    probabilities: F32  # that this very span is a name of this type


class Tagger:
    def __init__(self, store: Store) -> None:
        part = store.part("tagger")
        self.labels: list[str] = part.facts["labels"]
        self._chain = part.columns("chain", LinearCrf)
        self._lexicon = NameLexicon(store)
        self._store = store

    def tag_many(self, texts: Iterable[str]) -> list[list[Entity]]:
        """The entities of each text, in order. They do not overlap."""
        tagged = []
        for batch in _batches(texts):
            lined = [_BREAKS.sub("\n", text) for text in batch]
            for text, names in zip(lined, self._names(lined), strict=True):
                spans = merged(names, self._lexicon.quantities.find(text))
                tagged.append(
                    [Entity(start, end, text[start:end], label) for start, end, label in spans]
                )
        return tagged

    def find_names(self, texts: Strings) -> FoundNames:
        """The names that `tag_many` finds, as arrays, with their probabilities."""
        lines = as_lines(texts)
        spans, probabilities = self._find(lines, with_probabilities=True)
        bounds = np.searchsorted(spans[0], lines.offsets)
        starts, ends = spans[:2] - rows_of(bounds) - 1 + texts.offsets[0]
        return FoundNames(bounds, starts, ends, spans[2], probabilities)

    def _names(self, texts: list[str]) -> list[list[Span]]:
        lines = as_lines(Strings.from_texts(texts))
        return spans_by_text(lines, self._find(lines, with_probabilities=False)[0], self.labels)

    def _find(self, lines: Strings, with_probabilities: bool) -> tuple[I64, F32]:
        lang = self._store.site.lang
        starts, ends = _shortened(lines.data, *sentence_spans(lines.data, lang))
        owners = np.searchsorted(lines.offsets, starts, "right") - 1
        found, shares = [np.empty((3, 0), np.int64)], [np.empty(0, np.float32)]
        for piece in _pieces(starts, owners):
            words = words_in(lines.data, starts[piece], ends[piece], self._store.alphabet)
            names, scores = self._decoded(words, owners[piece][rows_of(words.bounds)])
            found.append(np.array([*byte_spans(names, words, lines.data, lang), names.codes]))
            if with_probabilities and len(names.firsts):
                shares.append(
                    _probabilities(names, marginals(scores, self._chain.moves, words.bounds))
                )
        return np.hstack(found), np.concatenate(shares)

    def _decoded(self, words: Words, texts: I64) -> tuple[WordSpans, F64]:
        lexicon = self._lexicon
        features = word_features(words, lexicon, lexicon.spot(words), lexicon.word_counts(words))
        scores = scores_of(self._chain.weights, features)
        names = WordSpans.tagged(viterbi(scores.copy(), self._chain.moves, words.bounds))
        if not len(names.firsts):
            return names, scores
        add_consistency_bonus(names, words, texts, scores, lexicon.rules)
        return WordSpans.tagged(viterbi(scores.copy(), self._chain.moves, words.bounds)), scores


def _probabilities(names: WordSpans, by_tag: F64) -> F32:
    """The least of three marginals: that a name starts here, reaches its last word, and stops."""
    inside, lasts = 2 * names.codes, names.ends - 1
    starts = by_tag[names.firsts, inside - 1]
    reaches = by_tag[lasts, inside - (lasts == names.firsts)]
    goes_on = by_tag[np.minimum(names.ends, len(by_tag) - 1), inside] * (names.ends < len(by_tag))
    least: F32 = np.minimum(np.minimum(starts, reaches), 1 - goes_on).astype(np.float32)
    return least


def byte_spans(names: WordSpans, words: Words, data: U8, lang: str) -> tuple[I64, I64]:
    """A name takes in the full stop of its last abbreviation, as "U.S." and "Acme Inc." do."""
    lasts, ends = names.ends - 1, words.ends[names.ends - 1]
    stopped = np.flatnonzero((data.take(ends, mode="clip") == STOP) & (ends < len(data)))
    if not len(stopped):
        return words.starts[names.firsts], ends
    rules, lasts = sentence_rules(lang), lasts[stopped]
    listed = rules.words.find_all(Strings.from_spans(data, words.starts[lasts], words.ends[lasts]))
    is_short = (listed != ABSENT) & (listed < rules.abbreviation_count)
    is_short |= (words.shapes[lasts] == INITIAL) & (words.before[lasts] == DOT)
    # Within a sentence, a stop can only be an abbreviation's, unless it joins as in "Acme.com".
    is_short |= (
        np.append(~words.firsts, False)[lasts + 1]
        & (words.shapes[lasts] != INITIAL)
        & (words.after[lasts] != DOT)
        & (words.folded.lengths[lasts] <= 4)
    )
    ends[stopped] += is_short
    return words.starts[names.firsts], ends


def spans_by_text(lines: Strings, found: Array, labels: list[str]) -> list[list[Span]]:
    """From rows of starts, ends and codes in the bytes of `as_lines`."""
    bounds = np.searchsorted(found[0], lines.offsets)
    places = in_characters(lines.data, np.concatenate([found[0], found[1], lines.offsets]))
    count = found.shape[1]
    starts, ends = places[: 2 * count].reshape(2, -1) - 1 - places[2 * count :][rows_of(bounds)]
    named = [labels[code - 1] for code in found[2].tolist()]
    spans = list(zip(starts.tolist(), ends.tolist(), named, strict=True))
    return [spans[a:b] for a, b in zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)]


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
    within = starts - starts[np.searchsorted(owners, owners)]
    cuts = np.flatnonzero(np.diff(within // _BATCH_BYTES) > 0) + 1
    bounds = [0, *cuts.tolist(), len(starts)]
    return list(map(slice, bounds, bounds[1:]))
