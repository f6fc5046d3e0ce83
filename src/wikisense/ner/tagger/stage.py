"""Trains the name tagger on the silver corpus, and on the user's CoNLL files."""

import functools
import itertools
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import Bools, offsets_of, rows_of
from wikisense.building.spilling import joined_on_disk
from wikisense.building.workspace import Workspace
from wikisense.errors import UnsupportedError
from wikisense.files.conll import TaggedSentence, read_conll
from wikisense.ml.hashing import together
from wikisense.ml.linear_crf import Dropout, LinearCrf, fit_linear_crf
from wikisense.ml.metrics import precision_recall_f1
from wikisense.ner.layout import sampled_shards
from wikisense.ner.silver.augmentation import Augmenter, Stock, stock_of
from wikisense.ner.silver.labelling import sentences_with_names, silver_of
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.decoding import Decoder
from wikisense.ner.tagger.examples import ExampleEncoder, TaggerExamples
from wikisense.ner.tagger.features import TEMPLATES, Templates
from wikisense.ner.tagger.lexicon import NameLexicon
from wikisense.ner.tagger.quantities import Span
from wikisense.ner.tagger.sense_words import sense_keys
from wikisense.ner.tagger.word_counting import count_words, opening_bytes
from wikisense.ner.tagger.word_table import WordTable
from wikisense.store.generation import Store
from wikisense.store.types import labels_of

_SAMPLE_BYTES, _TEXT_BYTES, _MOST_TEXT_BYTES = 256 << 20, 36 << 20, 48 << 20
# A small corpus is used several times, with other changes each time, to give about so many names.
_ENOUGH_NAMES, _MOST_ROUNDS = 50_000, 12
_FEWEST_NAMES = 200
# Sentences without names are the easiest to account for, so the corpus has too many.
_NAMELESS_SHARE = 0.25
# One article in this many is kept back, to score the tagger.
_CHECKED_EVERY = 25
_WORDS_TO_READ, _FEWEST_PASSES, _MOST_PASSES = 1_500_000, 2, 12
_DROPOUT = {
    "form": 0.0,
    "word": 0.35,
    "run": 0.35,
    "context": 0.1,
    "definition": 0.3,
    "lexicon": 0.2,
    "gazetteer": 0.1,
}
_RATE, _MOST_ROWS = 0.1, 1 << 18
_OWN_DATA_REPEATS = 3
_MOST_CHECKED = 10_000


class _Sentences(NamedTuple):
    texts: list[str]
    spans: list[list[Span]]
    seed: int = 0

    @property
    def names(self) -> int:
        return sum(map(len, self.spans))


def run(work: Workspace) -> None:
    store = work.store
    if not store.has("types"):
        raise UnsupportedError(f"it needs types, and {store.manifest['skipped']['types']}")
    labels = labels_of(store)
    own = [s for path in work.settings.config.ner_data for s in read_conll(Path(path), labels)]
    labels += sorted({name[2] for sentence in own for name in sentence.names} - set(labels))
    written = [template for group in TEMPLATES.values() for template in group]
    encoder = ExampleEncoder(labels, Templates.parse(written), any(map(_has_small_name, own)))
    counted = count_words(store, functools.partial(work.map, "words"))
    lexicon = NameLexicon(store, counted.table)
    given = _Sentences([s.text for s in own], [s.character_spans(0) for s in own])
    silver, checked = _from_the_wiki(work, lexicon.words)
    names = sum(each.names for each in (given, *silver))
    if names < _FEWEST_NAMES:
        raise UnsupportedError(
            f"its sentences give only {names} typed names to learn from, and "
            f"{_FEWEST_NAMES} are needed; more articles with links would help, as would tagged "
            "sentences (--ner-data)"
        )
    # More of the wiki's sentences would drown the user's own.
    rounds = 1 if own else int(np.clip(_ENOUGH_NAMES // names, 1, _MOST_ROUNDS))
    shared = store, encoder, lexicon.words, stock_of(store, counted), rounds
    batches = itertools.chain(
        work.map("examples", _varied_examples, silver, *shared),
        [encoder.encode(given.texts, given.spans, lexicon)] * _OWN_DATA_REPEATS if own else [],
    )
    examples = joined_on_disk(work, "examples", batches)
    crf = fit(examples, len(labels))
    weights, unit = crf.quantised()
    with work.part() as part:
        part.facts.update(
            labels=labels, templates=written, names_without_capitals=encoder.everywhere, unit=unit
        )
        part.append("crf.weights", weights)
        part.append("crf.transitions", crf.transitions)
        part.append("word_keys", lexicon.words.keys)
        part.write("word_counts", lexicon.words.counts)
        part.append("sense_keys", sense_keys(store, counted.hashes))
    decoder = Decoder(weights, unit, crf.transitions, labels)
    sentences = sum(len(each.texts) for each in (given, *silver))
    work.summary.update(sentences=sentences, names=names, words=len(examples.tags))
    work.summary.update(silver_f1=_f1(decoder, encoder, lexicon, checked))


def fit(examples: TaggerExamples, labels: int) -> LinearCrf:
    """A CRF with the tags of IOB2 for this many labels."""
    views = [(len(Templates.parse(TEMPLATES[group]).salts), _DROPOUT[group]) for group in TEMPLATES]
    passes = int(np.clip(_WORDS_TO_READ // len(examples.tags), _FEWEST_PASSES, _MOST_PASSES))
    bounds, allowed = offsets_of(examples.lengths), _allowed_transitions(labels)
    settings = Dropout.of(*views), passes, _RATE, _MOST_ROWS
    return fit_linear_crf(examples.features, examples.tags, bounds, allowed, *settings)


def _has_small_name(sentence: TaggedSentence) -> bool:
    return any(" ".join(sentence.tokens[first:end]).islower() for first, end, _ in sentence.names)


def _from_the_wiki(work: Workspace, words: WordTable) -> tuple[list[_Sentences], _Sentences]:
    """The sentences to fit on, by shard, and those to check with."""
    store = work.store
    shards = sampled_shards(store, _SAMPLE_BYTES)
    most = opening_bytes(shards, _TEXT_BYTES)
    shared = store, words, most, _affordable_share(store, shards, most)
    fitted, kept = zip(*work.map("sentences", _silver_sentences, shards, *shared), strict=True)
    texts = [text for each in kept for text in each.texts][:_MOST_CHECKED]
    spans = [own for each in kept for own in each.spans][:_MOST_CHECKED]
    return list(fitted), _Sentences(texts, spans)


def _affordable_share(store: Store, shards: list[range], most_bytes: int) -> float:
    """The openings of short articles are most of their text, too much to hold features for."""
    lengths = store.pages.articles.text_lengths
    total = sum(int(np.minimum(lengths[s.start : s.stop], most_bytes).sum()) for s in shards)
    return min(_MOST_TEXT_BYTES / max(total, 1), 1)


def _silver_sentences(
    articles: range, store: Store, words: WordTable, most_bytes: int, share: float
) -> tuple[_Sentences, _Sentences]:
    """Those to fit on, and those to check with."""
    silver = silver_of(articles, NameLexicon(store, words), most_bytes)
    owners = rows_of(silver.words.bounds)[silver.names.firsts]
    has_names = np.bincount(owners, minlength=len(silver.kept)) > 0
    draws = np.random.default_rng(articles.start).random(len(has_names))
    is_used = silver.kept & (draws < share * np.where(has_names, 1, _NAMELESS_SHARE))
    is_checked = silver.articles % _CHECKED_EVERY == _CHECKED_EVERY - 1
    fitted, kept = (
        _Sentences(*sentences_with_names(silver, is_used & chosen, store), articles.start)
        for chosen in (~is_checked, is_checked)
    )
    return fitted, kept


def _varied_examples(
    sentences: _Sentences,
    store: Store,
    encoder: ExampleEncoder,
    words: WordTable,
    stock: Stock,
    rounds: int,
) -> TaggerExamples:
    texts, spans, seed = sentences
    varied = Augmenter(stock, seed).vary_all(texts * rounds, spans * rounds)
    return encoder.encode(*varied, NameLexicon(store, words), seed)


def _allowed_transitions(labels: int) -> Bools:
    """A name goes on only from its own beginning."""
    before, after = np.ogrid[: 2 * labels + 2, : 2 * labels + 1]
    allowed: Bools = (after % 2 == 1) | (after == 0) | (before == after) | (before == after - 1)
    return allowed


def _f1(
    decoder: Decoder, encoder: ExampleEncoder, lexicon: NameLexicon, checked: _Sentences
) -> float | None:
    text, chains, right = encoder.analyse(checked.texts, checked.spans, lexicon, checked.seed)
    tags = decoder.decode(text, chains, with_probabilities=False).tags
    found, wanted = (together(*WordSpans.from_tags(each)) for each in (tags, right))
    f1 = precision_recall_f1(len(wanted), len(found), int(np.isin(found, wanted).sum()))[2]
    return round(f1, 3) if len(wanted) >= _FEWEST_NAMES else None
