"""Trains the name tagger on the silver corpus, and on the user's CoNLL files."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I32, I64, U8, Bools, offsets_of, rows_of
from wikisense._core.strings import Strings
from wikisense.building.spilling import joined_on_disk
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.files.conll import Sentence, read_conll
from wikisense.ml.hashing import together
from wikisense.ml.linear_crf import Dropout, LinearCrf, fit_linear_crf, scores_of, viterbi
from wikisense.ner.layout import sampled_shards
from wikisense.ner.silver.labelling import silver_of
from wikisense.ner.tagger.features import TEMPLATES, word_features
from wikisense.ner.tagger.gazetteer import NameLexicon, WordSpans
from wikisense.ner.tagger.gazetteer_building import opening_bytes
from wikisense.ner.words import Words, words_in, words_of
from wikisense.store.generation import Store
from wikisense.store.types import labels_of
from wikisense.text.sentences import in_characters

_SAMPLE_BYTES, _TEXT_BYTES, _MOST_TEXT_BYTES = 256 << 20, 36 << 20, 48 << 20
_FEWEST_NAMES = 200
# Sentences without names are the easiest to account for, so the corpus has too many.
_NAMELESS_SHARE = 0.25
# One article in this many is kept back, to score the tagger.
_CHECKED_EVERY = 25
_WORDS_TO_READ, _FEWEST_PASSES, _MOST_PASSES = 3_000_000, 2, 12
_DROPOUT = {
    "form": 0.0,
    "word": 0.35,
    "run": 0.3,
    "context": 0.1,
    "definition": 0.3,
    "lexicon": 0.2,
    "gazetteer": 0.1,
}
_OWN_DATA_REPEATS = 3


class _Examples(NamedTuple):
    features: I32
    tags: U8
    lengths: I64  # of the sentences


def run(work: Workspace) -> None:
    store = work.store
    if not store.has("types"):
        raise UnsupportedError(f"it needs types, and {store.manifest['skipped']['types']}")
    labels = labels_of(store)
    own = [s for path in work.settings.config.ner_data for s in read_conll(Path(path), labels)]
    labels += sorted({name[2] for sentence in own for name in sentence.names} - set(labels))
    own_examples = [_own_examples(own, labels, NameLexicon(store))] if own else []
    checked: list[_Examples] = []
    fitted = itertools.chain(_from_the_wiki(work, checked), own_examples * _OWN_DATA_REPEATS)
    examples = joined_on_disk(work, "examples", fitted)
    repeated = (_OWN_DATA_REPEATS - 1) * sum(map(_count_names, own_examples))
    names = _count_names(examples) - repeated
    if names < _FEWEST_NAMES:
        raise UnsupportedError(
            f"its sentences give only {names} typed names to learn from, and {_FEWEST_NAMES} are "
            "needed; more articles with links would help, as would tagged sentences (--ner-data)"
        )
    views = [(len(TEMPLATES[group]), _DROPOUT[group]) for group in TEMPLATES]
    passes = int(np.clip(_WORDS_TO_READ // len(examples.tags), _FEWEST_PASSES, _MOST_PASSES))
    bounds, allowed = offsets_of(examples.lengths), _allowed_transitions(len(labels))
    chain = fit_linear_crf(
        examples.features, examples.tags, bounds, allowed, Dropout.of(*views), passes, 0.1
    )
    with work.part() as part:
        part.facts["labels"] = labels
        part.write("chain", chain)
    work.summary.update(sentences=len(examples.lengths), words=len(examples.tags), names=names)
    work.summary.update(silver_f1=_f1(chain, _joined(checked)))


def _from_the_wiki(work: Workspace, checked: list[_Examples]) -> Iterator[_Examples]:
    """The examples to fit on. Those to check with are added to `checked`."""
    shards = sampled_shards(work.store, _SAMPLE_BYTES)
    most = opening_bytes(shards, _TEXT_BYTES)
    share = _affordable_share(work.store, shards, most)
    for fitted, kept in work.map("sentences", _silver_examples, shards, work.store, most, share):
        checked.append(kept)
        yield fitted


def _count_names(examples: _Examples) -> int:
    return int((examples.tags & 1).sum())


def _affordable_share(store: Store, shards: list[range], most_bytes: int) -> float:
    """The openings of short articles are most of their text, too much to hold features for."""
    lengths = store.pages.articles.text_lengths
    total = sum(int(np.minimum(lengths[s.start : s.stop], most_bytes).sum()) for s in shards)
    return min(_MOST_TEXT_BYTES / max(total, 1), 1)


def _silver_examples(
    articles: range, store: Store, most_bytes: int, share: float
) -> tuple[_Examples, _Examples]:
    """Those to fit on, and those to check with, from this share of the sentences."""
    lexicon = NameLexicon(store)
    silver = silver_of(articles, lexicon, most_bytes)
    tags, owners = silver.names.tags(silver.words.size), rows_of(silver.words.bounds)
    has_names = np.bincount(owners, tags, len(silver.kept)) > 0
    draws = np.random.default_rng(articles.start).random(len(has_names))
    is_used = silver.kept & (draws < share * np.where(has_names, 1, _NAMELESS_SHARE))
    is_checked = silver.articles % _CHECKED_EVERY == _CHECKED_EVERY - 1

    def examples(chosen: Bools) -> _Examples:
        words = words_in(
            silver.data, silver.spans[0, chosen], silver.spans[1, chosen], store.alphabet
        )
        own_tags, sources = tags[chosen[owners]], silver.articles[owners[chosen[owners]]]
        features = _as_if_unseen(words, own_tags, sources, lexicon)
        return _Examples(features, own_tags, np.diff(words.bounds))

    return examples(is_used & ~is_checked), examples(is_used & is_checked)


def _as_if_unseen(words: Words, tags: U8, articles: I32, lexicon: NameLexicon) -> I32:
    """The wiki knows every name of its own text. Forget those that new text would not share."""
    spotted, counts = lexicon.spot(words), lexicon.word_counts(words)
    draws = (together(articles[spotted.names.firsts], spotted.phrases) >> 8) % 1000 / 1000
    spotted = spotted.where(draws > 0.1 + np.maximum(spotted.supports - 2.0, 1) ** -0.7)
    named = np.flatnonzero(tags)
    codes = (tags[named] + 1) // 2
    counts.in_titles[named, codes] -= counts.in_titles[named, codes] > 0
    counts.cases[:, 1] -= np.minimum(counts.cases[:, 1], 2 * (tags > 0)).astype(np.uint16)
    return word_features(words, lexicon, spotted, counts)


def _own_examples(sentences: list[Sentence], labels: list[str], lexicon: NameLexicon) -> _Examples:
    texts = Strings.from_texts(sentence.text for sentence in sentences)
    words = words_of(texts, lexicon.store.alphabet)
    bases = in_characters(texts.data, texts.offsets[:-1]).tolist()
    spans = [
        (start, end, labels.index(label) + 1)
        for sentence, base in zip(sentences, bases, strict=True)
        for start, end, label in sentence.character_spans(base)
    ]
    columns, starts = np.array(spans).T, in_characters(texts.data, words.starts)
    firsts, ends = np.searchsorted(starts, columns[:2])
    names = WordSpans(firsts, ends, columns[2])
    features = word_features(words, lexicon, lexicon.spot(words), lexicon.word_counts(words))
    return _Examples(features, names.tags(words.size), np.diff(words.bounds))


def _joined(parts: list[_Examples]) -> _Examples:
    return _Examples(*map(np.concatenate, zip(*parts, strict=True)))


def _allowed_transitions(labels: int) -> Bools:
    """A name goes on only from its own beginning."""
    before, after = np.ogrid[: 2 * labels + 2, : 2 * labels + 1]
    allowed: Bools = (after % 2 == 1) | (after == 0) | (before == after) | (before == after - 1)
    return allowed


def _f1(chain: LinearCrf, examples: _Examples) -> float | None:
    scores = scores_of(chain.weights, examples.features)
    found = together(*WordSpans.tagged(viterbi(scores, chain.moves, offsets_of(examples.lengths))))
    right = together(*WordSpans.tagged(examples.tags))
    return (
        round(2 * int(np.isin(found, right).sum()) / (len(found) + len(right)), 3)
        if len(right) >= _FEWEST_NAMES
        else None
    )
