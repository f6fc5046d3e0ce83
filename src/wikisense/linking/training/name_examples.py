"""Examples for the model of names: what `link` finds in restyled pieces of articles."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from wikisense._core.arrays import ABSENT, I64, Bools
from wikisense.linking.deciding import NameInputs
from wikisense.linking.features.context import FeatureContext
from wikisense.linking.features.table import NAME_FEATURES, name_features
from wikisense.linking.mentions.finder import MentionFinder
from wikisense.linking.mentions.name_spans import TaggedNames
from wikisense.linking.mentions.words import COMMA, tokenised
from wikisense.linking.stored import LinkerTables
from wikisense.linking.training.articles import LinkedTexts, leave_one_out
from wikisense.linking.training.examples import are_linked_in_article
from wikisense.linking.training.pieces import PIECE_WORDS, Pieces, cut
from wikisense.linking.training.restyling import Restyler, Stretch
from wikisense.ner.tagger.tagger import Tagger
from wikisense.store.generation import Store
from wikisense.store.senses import is_disambiguation
from wikisense.store.types import first_types, labels_of
from wikisense.text.doc import Docs

_WELL_KNOWN, _IMPLIED_SHARE = 30, 0.4
_BEYOND_MENTION = [NAME_FEATURES.rows[f"name_words_{side}"] for side in ("before", "after")]


class NameExamples(NamedTuple):
    inputs: NameInputs
    labels: Bools  # for each candidate, whether it is the right page
    are_labelled: Bools  # for each mention; nobody knows what an unlinked name means


def name_examples_of(
    articles: list[int], store: Store, tables: LinkerTables
) -> NameExamples | None:
    random = np.random.default_rng(articles)
    linked = LinkedTexts.scattered(store, articles)
    whole = tokenised(linked.texts, store.terms.vocabulary, plain=False)
    pieces = Pieces.of(linked, *cut(whole, PIECE_WORDS, random))
    left_out = leave_one_out(store, tables, linked, whole)
    left_out = left_out._replace(rows=left_out.rows[pieces.sources])

    segmented = list(_segments(store, pieces))
    restyled = list(map(Restyler(store, segmented, random).restyled, segmented))
    docs = Docs(("".join(s.text for s in piece) for piece in restyled), store, unwrap=False)
    doc, tagger = tokenised(docs.strings, docs.vocabulary, tokens=docs.tokens), Tagger(store)
    names = TaggedNames.tagged(doc, tagger.find_names(docs), tagger.labels)
    finder = MentionFinder(store, tables, doc, left_out, names, for_linking=True)
    mentions, groups, _ = finder.found()
    texts, starts, ends, pages = _labels(restyled)
    if not len(groups) or not len(pages):
        return None

    firsts, stops = doc.words_at(*docs.from_source(texts, starts, ends))
    spots = mentions.spots
    links = np.minimum(stops.searchsorted(spots.firsts, "right"), len(stops) - 1)
    is_redirect = (pages != ABSENT) & (pages < len(tables.targets))
    pages[is_redirect] = tables.targets[pages[is_redirect]]
    are_labelled = (firsts[links] < spots.stops) & (spots.firsts < stops[links])
    # A name that is longer than the link, as "Paris, Texas" may be, can be right all the same.
    are_labelled &= (spots.firsts >= firsts[links]) & (spots.stops <= stops[links])
    # The link "Paris, Texas" does not say what its "Texas" means.
    are_labelled &= (spots.firsts == firsts[links]) | (doc.gaps[spots.firsts] != COMMA)
    are_labelled &= ~is_disambiguation(store, pages[links])
    context = FeatureContext(finder, mentions)
    inputs = NameInputs.of(context, groups)
    labels = mentions.candidates.pages == context.for_candidates(pages[links])
    is_unlinked = (firsts[links] >= spots.stops) | (spots.firsts >= stops[links])
    implied = _implied_labels(context) & context.for_candidates(is_unlinked)
    labels = np.where(context.for_candidates(is_unlinked), implied, labels)
    has_one = np.add.reduceat(implied, inputs.offsets[:-1], dtype=np.int64) == 1
    are_labelled |= has_one & (random.random(len(has_one)) < _IMPLIED_SHARE)
    return NameExamples(inputs, labels, are_labelled & inputs.are_names & inputs.votes)


def _implied_labels(context: FeatureContext) -> Bools:
    """Editors seldom link a well-known name. It means the page that its article links elsewhere."""
    is_thing = np.append(~context.names.are("PER"), False)[context.touched]
    is_fit = context.for_candidates(is_thing) & ~name_features(context)[_BEYOND_MENTION].any(0)
    implied: Bools = is_fit & (context.in_links >= _WELL_KNOWN) & are_linked_in_article(context)
    return implied


def _segments(store: Store, pieces: Pieces) -> Iterator[list[Stretch]]:
    data, links = pieces.texts.data.tobytes(), pieces.links
    labels = np.array([None, *labels_of(store)])[first_types(store).codes[links.pages]].tolist()
    bounds = links.starts.searchsorted(pieces.texts.offsets).tolist()
    rows = list(zip(*(column.tolist() for column in links), labels, strict=True))
    offsets = pieces.texts.offsets.tolist()
    for number, at in enumerate(offsets[:-1]):
        piece = []
        for start, end, page, label in rows[bounds[number] : bounds[number + 1]]:
            if start >= at:
                text = data[start:end].decode(errors="replace")
                piece.append(Stretch(data[at:start].decode(errors="replace")))
                piece.append(Stretch(text, page, None if text[0].islower() else label))
                at = end
        yield [*piece, Stretch(data[at : offsets[number + 1]].decode(errors="replace"))]


def _labels(pieces: list[list[Stretch]]) -> I64:
    """Rows of each mention's piece, its start and end in characters, and its page."""
    rows = []
    for number, piece in enumerate(pieces):
        at = 0
        for segment in piece:
            if segment.page is not None:
                rows.append((number, at, at + len(segment.text), segment.page))
            at += len(segment.text)
    return np.array(rows, np.int64).reshape(-1, 4).T
