"""Writes the silver corpus as CoNLL, JSON Lines or spaCy's binary format."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import I64, Bools, offsets_of
from wikisense._core.extras import needing_extra
from wikisense._core.parallel.workers import Workers, local_workers
from wikisense._core.progress import Progress, silent
from wikisense._core.strings import Strings
from wikisense.errors import InputError, UnsupportedError
from wikisense.export.columns import Columns, Lists, unless_empty
from wikisense.export.joining import chosen, concatenated
from wikisense.export.json_lines import json_lines
from wikisense.export.outputs import Output
from wikisense.ner.layout import sampled_shards
from wikisense.ner.silver.labelling import sentences_with_names, silver_of
from wikisense.ner.spans import WordSpans
from wikisense.ner.tagger.lexicon import NameLexicon
from wikisense.ner.tagger.quantities import Span, merged
from wikisense.ner.tagger.word_counting import count_words
from wikisense.ner.words import NEWLINE, as_lines, words_of
from wikisense.store.generation import Store
from wikisense.text.sentences import in_characters

FORMATS = ("conll", "jsonl", "spacy")
_SUFFIX = re.compile(r"\.(?:(conll|iob|bio|jsonl|ndjson)(?:\.gz|\.bz2)?|(spacy))\Z", re.I)
_WHITE_SPACE = re.compile(r"\s")
_SPACE = ord(" ")
# spaCy's file is one record, which is held in memory whole.
_MOST_SPACY_SENTENCES = 2_000_000


class TaggedSentences(NamedTuple):
    """Sentences with their entities."""

    articles: list[int]
    texts: list[str]
    spans: list[list[Span]]


class _Tokens(NamedTuple):
    texts: Strings
    tags: Strings
    spaced: Bools  # whether a space follows
    bounds: I64  # of the sentences


def write_corpus(
    store: Store,
    out: str | Path | None,
    format: str | None = None,
    *,
    limit: int | None = None,
    workers: int | None = None,
    progress: Progress = silent,
) -> int:
    """Returns how many sentences were written. Without `format`, the file's name tells."""
    output = Output(None if out in (None, "-") else Path(str(out)).expanduser())
    format = _format_of(output, format)
    with local_workers(workers) as pool:
        batches = _batches(lexicon_of(store, pool), pool, limit, progress)
        count = 0

        def counted() -> Iterator[TaggedSentences]:
            nonlocal count
            for batch in batches:
                count += len(batch.texts)
                yield batch
            if not count:
                raise UnsupportedError(
                    "No sentence of this wiki has all its names typed. "
                    "More articles with links would help."
                )

        if format == "spacy":
            output.write_lines(
                lambda every: _spacy_file(every, store), [counted()], Workers(), store.site.licence
            )
        else:
            lines_of = _conll if format == "conll" else _json
            output.write_lines(
                lambda batch: lines_of(batch, store), counted(), Workers(), store.site.licence
            )
    return count


def lexicon_of(store: Store, pool: Workers) -> NameLexicon:
    """The counts of words are stored with the tagger. Without one, they are made afresh."""
    return NameLexicon(store, None if store.has("tagger") else count_words(store, pool.map).table)


def _format_of(output: Output, asked: str | None) -> str:
    if asked not in (None, *FORMATS):
        raise InputError(f"There is no format {asked!r}. Choose from {', '.join(FORMATS)}.")
    found = _SUFFIX.search(output.path.name) if output.path else None
    suffix = found and (found[1] or found[2]).lower()
    named = suffix and ("jsonl" if "json" in suffix else suffix if suffix == "spacy" else "conll")
    if asked and named and asked != named:
        raise InputError(f"The format is to be {asked}, but {output.path} is named as {named}.")
    if not (asked or named or output.is_stream):
        raise InputError(
            f"Cannot tell the format of {output.path}. End the name with .conll, .jsonl or .spacy."
        )
    return asked or named or "conll"


def _batches(
    lexicon: NameLexicon, pool: Workers, limit: int | None, progress: Progress
) -> Iterator[TaggedSentences]:
    shards = sampled_shards(lexicon.store)
    for done, batch in enumerate(pool.map(tagged_sentences, shards, lexicon), 1):
        progress("corpus", done, len(shards))
        if batch.texts:
            yield TaggedSentences(batch.articles[:limit], batch.texts[:limit], batch.spans[:limit])
        if limit is not None and (limit := limit - len(batch.texts)) <= 0:
            return


def tagged_sentences(articles: range, lexicon: NameLexicon) -> TaggedSentences:
    """The kept sentences of these articles, with their names and quantities."""
    silver = silver_of(articles, lexicon)
    texts, spans = sentences_with_names(silver, silver.kept, lexicon.store)
    find = lexicon.quantities.find
    spans = [merged(own, find(text)) for text, own in zip(texts, spans, strict=True)]
    return TaggedSentences(silver.articles[silver.kept].tolist(), texts, spans)


def _json(batch: TaggedSentences, store: Store) -> Strings:
    titles = store.pages.titles.strings.texts_of(np.array(batch.articles))
    urls = {title: store.site.url(title) or "" for title in set(titles)}
    spans = [span for own in batch.spans for span in own]
    entities: Columns = {
        "start": np.array([span[0] for span in spans], np.int64),
        "end": np.array([span[1] for span in spans], np.int64),
        "label": Strings.from_texts(span[2] for span in spans),
    }
    columns: Columns = {
        "title": Strings.from_texts(titles),
        "url": unless_empty(Strings.from_texts(urls[title] for title in titles)),
        "text": Strings.from_texts(batch.texts),
        "entities": Lists(offsets_of(np.array(list(map(len, batch.spans)))), entities),
    }
    return json_lines(columns)


def _conll(batch: TaggedSentences, store: Store) -> Strings:
    tokens = _tokens(batch, store)
    is_last = np.zeros(tokens.texts.size, np.bool_)
    is_last[tokens.bounds[1:] - 1] = True
    return concatenated([tokens.texts, b"\t", tokens.tags, chosen(["\n", "\n\n"], is_last)])


def _spacy_file(batches: Iterator[TaggedSentences], store: Store) -> Strings:
    with needing_extra("spacy", "The .spacy format"):
        from spacy.tokens import Doc, DocBin
        from spacy.vocab import Vocab
    docs, vocabulary = DocBin(attrs=["ENT_IOB", "ENT_TYPE"]), Vocab()
    for batch in batches:
        tokens = _tokens(batch, store)
        words, tags, spaces = tokens.texts.texts(), tokens.tags.texts(), tokens.spaced.tolist()
        for own in map(slice, tokens.bounds[:-1], tokens.bounds[1:]):
            docs.add(Doc(vocabulary, words=words[own], spaces=spaces[own], ents=tags[own]))
        if len(docs) > _MOST_SPACY_SENTENCES:
            raise InputError(
                f"A .spacy file takes {_MOST_SPACY_SENTENCES:,} sentences. Give a --limit."
            )
    return Strings.from_bytes([docs.to_bytes()])


def _tokens(batch: TaggedSentences, store: Store) -> _Tokens:
    """Words and single marks. "1,000" and "well-known" stay whole, unless an entity ends within."""
    lines = as_lines(Strings.from_texts(_WHITE_SPACE.sub(" ", text) for text in batch.texts))
    data, words = lines.data, words_of(lines, store.alphabet)
    leads = np.flatnonzero(data & 0xC0 != 0x80)
    is_space = np.append((data == _SPACE) | (data == NEWLINE), True)
    inside = np.zeros(len(data) + 2, np.int8)
    inside[words.starts + 1] += 1
    inside[words.ends] -= 1
    is_cut = np.zeros(len(data) + 1, np.bool_)
    is_cut[np.append(leads, len(data))] = True
    is_cut &= np.cumsum(inside[:-1]) == 0
    gaps = words.ends[:-1][words.starts[1:] == words.ends[:-1] + 1]
    is_cut[gaps[np.isin(data[gaps], list(b".,-:"))]] = False
    is_cut[gaps[np.isin(data[gaps], list(b".,-:'"))] + 1] = False  # "'s" is a token

    spans = [span for own in batch.spans for span in own]
    labels = sorted({span[2] for span in spans})
    bases = np.repeat(in_characters(data, lines.offsets[:-1]) + 1, list(map(len, batch.spans)))
    places = np.array([span[:2] for span in spans], np.int64).reshape(-1, 2).T + bases
    places = np.append(leads, len(data))[places]
    is_cut[places] = True
    cuts = np.flatnonzero(is_cut)
    starts, ends = cuts[:-1][~is_space[cuts[:-1]]], cuts[1:][~is_space[cuts[:-1]]]
    codes = np.array([labels.index(span[2]) + 1 for span in spans], np.int64)
    firsts, stops = np.searchsorted(starts, places)
    tags = WordSpans(firsts, stops, codes).tags(len(starts))
    written = ["O", *(f"{prefix}-{label}" for label in labels for prefix in "BI")]
    spaced = data.take(ends, mode="clip") == _SPACE
    return _Tokens(
        Strings.from_spans(data, starts, ends),
        chosen(written, tags),
        spaced,
        np.searchsorted(starts, lines.offsets),
    )
